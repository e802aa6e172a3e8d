/* Queries on a shape: its bounds, and whether it contains a point. */
#include "geometry/csg/tree.h"
#include "geometry/operands.h"
#include "geometry/primitive.h"
#include "geometry/simple_shape.h"

static bool add_face(void *context, const luar_face *face, luar_error *error) {
    (void)error;
    luar_box *bounds = context, box = face->bounds;
    if (face->surface.kind == LUAR_TERM_BODY && !box_holds(*bounds, box)) {
        luar_affine to_world = luar_affine_inverse(&face->surface.body.to_local);
        box = box_overlap(box, luar_body_bounds(face->surface.body.shape, &to_world));
    }
    *bounds = box_union(*bounds, box);
    return true;
}

typedef struct query {
    luar_effort effort;
    luar_region region;
    luar_error *error;
    bool failed;
} query;

static bool region_contains(query *in, const luar_term *term, luar_vec3 p) {
    if (term->kind == LUAR_TERM_QUADRIC) return luar_quadric_value(&term->quadric, p) <= 0;
    if (term->kind == LUAR_TERM_BODY) {
        bool inside = false;
        p = affine_point(&term->body.to_local, p);
        in->failed = in->failed || !luar_body_contains(term->body.shape, p, in->effort, &inside, in->error);
        return inside;
    }
    size_t count = 0, containing = 0;
    FOR_EACH_OPERAND (operand, term) {
        count++;
        containing += region_contains(in, operand, p);
    }
    return term->kind == LUAR_TERM_ALL   ? containing == count
           : term->kind == LUAR_TERM_ANY ? containing > 0
                                         : containing % 2;
}

static bool leaf_contains(query *in, const luar_shape *shape, luar_vec3 p) {
    luar_affine in_place = affine_identity();
    in->region.terms.count = 0;
    luar_cover cover = luar_write_primitive(&in->region, shape, &in_place, (luar_box){p, p}, NULL);
    return cover == LUAR_PARTLY ? region_contains(in, in->region.terms.items, p) : cover == LUAR_EVERYWHERE;
}

static bool shape_contains(query *in, const luar_shape *shape, luar_vec3 p) {
    while (shape_is_wrapper(shape) || shape_is_compound(shape)) {
        if (shape_is_wrapper(shape)) {
            luar_affine to_inner = luar_affine_inverse(&((const luar_wrapper *)shape)->to_parent);
            p = affine_point(&to_inner, p);
            shape = ((const luar_wrapper *)shape)->inner;
            continue;
        }
        const luar_compound *compound = (const luar_compound *)shape;
        if (shape->kind == LUAR_SHAPE_CLIPPED || compound->count == 0) return false;
        if (shape->kind == LUAR_SHAPE_COMPLEMENT) return !shape_contains(in, compound->members[0], p);
        bool is_union = shape->kind == LUAR_SHAPE_GROUP || shape->kind == LUAR_SHAPE_UNION;
        size_t last = compound_largest_member(compound);
        for (size_t i = 0; i < compound->count; i++)
            if (i != last &&
                (shape_contains(in, compound->members[i], p) != compound_inverts(compound, i)) == is_union)
                return is_union;
        shape = compound->members[last];
    }
    return leaf_contains(in, shape, p);
}

static bool finish_query(query *in) {
    luar_free(in->region.terms.items);
    return in->region.out_of_memory ? luar_out_of_memory(in->error) : !in->failed;
}

bool luar_shape_contains(const luar_shape *shape, luar_vec3 p, luar_effort effort, bool *inside,
                         luar_error *error) {
    query in = {.effort = effort, .error = error};
    *inside = shape_contains(&in, shape, p);
    return finish_query(&in);
}

/* A search for an operand that decides the result. */
typedef struct search {
    query *in;
    luar_vec3 p;
    bool sought, found;
} search;

static bool node_contains(query *in, const luar_csg_node *node, luar_vec3 p);

static bool is_undecided(void *context, const luar_csg_node *operand) {
    search *s = context;
    s->found = node_contains(s->in, operand, s->p) == s->sought;
    return !s->found;
}

static bool node_contains(query *in, const luar_csg_node *node, luar_vec3 p) {
    if (node->kind == LUAR_CSG_CLIPPED) return false;
    if (node->kind == LUAR_CSG_LEAF) {
        luar_affine to_leaf = luar_affine_inverse(&node->placement.to_world);
        return shape_contains(in, node->shape, affine_point(&to_leaf, p)) != node->inverted;
    }
    search s = {in, p, .sought = node->kind != LUAR_CSG_INTERSECTION};
    luar_box at = {p, p};
    luar_csg_visit_nearby(node, box_grown(at, luar_box_tolerance(at)), is_undecided, &s);
    return s.found == s.sought;
}

bool luar_csg_contains(const luar_csg_node *root, luar_vec3 p, luar_effort effort, bool *inside,
                       luar_error *error) {
    query in = {.effort = effort, .error = error};
    *inside = node_contains(&in, root, p);
    return finish_query(&in);
}

/* A solid may extend beyond its last face. There is no boundary out there, so one point decides each side. */
static bool add_unbounded_sides(const luar_shape *shape, luar_box *bounds, luar_error *error) {
    luar_effort effort = {LUAR_ISA_BASELINE, 1};
    luar_box faces = *bounds;
    bool inside = false;
    if (box_is_empty(faces)) {
        /* Any point will do that is not on a face that has cancelled out. */
        if (!luar_shape_contains(shape, vec3(1.1e40, 1.3e40, 1.7e40), effort, &inside, error)) return false;
        if (inside) *bounds = box_everything();
        return true;
    }
    double step =
        1e4 * luar_box_size(faces) + 1e6 * luar_box_tolerance(faces); /* clear of any field or mesh */
    luar_vec3 near = box_nearest(faces, vec3_all(0));
    for (int side = 0; side < 6; side++) {
        int axis = side / 2;
        luar_box beyond = box_everything();
        double limit = (side % 2 ? faces.max : faces.min).axis[axis];
        if (isinf(limit)) continue;
        luar_vec3 p = vec3_along(near, vec3(0.31, 0.57, 0.83), step);
        p.axis[axis] = limit + (side % 2 ? 1.37 : -1.37) * step;
        (side % 2 ? &beyond.min : &beyond.max)->axis[axis] = limit;
        if (!luar_shape_contains(shape, p, effort, &inside, error)) return false;
        if (inside) *bounds = box_union(*bounds, beyond);
    }
    return true;
}

bool luar_shape_bounds(const luar_shape *shape, luar_box *bounds, luar_error *error) {
    luar_affine in_place = affine_identity();
    luar_placement placement = luar_placement_at(&in_place);
    *bounds = box_empty();
    return luar_shape_faces(shape, &placement, add_face, bounds, error) &&
           (luar_simple_size(shape) > 0 || add_unbounded_sides(shape, bounds, error));
}
