/* Builds the clip region of a face from the nearby operands. The clip then tightens the
 * face's box, and the box prunes the clip, in turn. If the clip is still long, the face is split in two and
 * each piece is evaluated again. */
#include "geometry/csg/clip_face.h"
#include "geometry/csg/classify.h"
#include "geometry/csg/clip_bounds.h"
#include "geometry/csg/prune.h"

enum {
    LONG_CLIP = 16, /* terms */
    MAX_ROUNDS = 5, /* of shrinking and pruning */
    MAX_CUTS = 48,  /* that one piece comes from */
    MAX_USELESS_CUTS = 4,
};

typedef struct evaluator {
    luar_face_visitor *visit;
    void *context;
    luar_region clip, spare, scratch; /* borrowed from the luar_clip_buffers */
    const luar_csg_node *leaf;
    luar_face whole; /* the face being evaluated */
    double tolerance;
    luar_quadric *cuts; /* room for MAX_CUTS */
} evaluator;

typedef struct piece {
    luar_box bounds;
    luar_box around; /* the clip need only be valid in this box */
    luar_box operand_bounds;
    int cuts, useless_cuts;
    size_t parent_terms;
} piece;

static const luar_term *clip_of(const evaluator *c) {
    return c->clip.terms.count ? c->clip.terms.items : NULL;
}

static luar_box with_margin(const evaluator *c, luar_box box) {
    return box_grown(box, LUAR_CLIP_MARGIN * luar_box_size(box) + 100 * c->tolerance);
}

static luar_cover build_clip(evaluator *c, piece *p) {
    p->around = with_margin(c, p->bounds);
    luar_classifier g = {&c->clip,
                         &c->scratch,
                         {.surface = &c->whole.surface, .box = p->around, .tolerance = c->tolerance},
                         box_empty(),
                         &c->whole};
    c->clip.terms.count = 0;
    luar_operator all = luar_operator_open(&c->clip, LUAR_TERM_ALL);
    for (int i = p->cuts; i-- > 0;) luar_operator_add(&all, luar_region_write_quadric(&c->clip, c->cuts[i]));
    if (c->whole.clip) luar_operator_add(&all, luar_write_on_surface(&c->clip, c->whole.clip, &g.probe));
    luar_classify_face(&g, c->leaf, &all);
    p->operand_bounds = g.operand_bounds;
    return luar_operator_close(&all);
}

static void swap_clips(evaluator *c) {
    luar_region old = c->clip;
    c->clip = c->spare;
    c->spare = old;
    c->spare.terms.count = 0;
}

/* False when nothing is left. */
static bool prune(evaluator *c, const piece *p) {
    if (!clip_of(c)) return true;
    luar_cover cover = luar_write_pruned(&c->spare, clip_of(c), p->bounds, p->around, c->tolerance);
    swap_clips(c);
    return cover != LUAR_NOWHERE;
}

static bool shrink(evaluator *c, piece *p) {
    for (int round = 0; round < MAX_ROUNDS; round++) {
        piece before = *p;
        size_t terms = c->clip.terms.count;
        p->bounds = luar_clip_bounds(&c->whole.surface, clip_of(c), p->bounds);
        if (box_is_empty(p->bounds)) return false;
        p->around = box_overlap(p->around, with_margin(c, p->bounds));
        if (!prune(c, p)) return false;
        if (c->clip.terms.count < terms) continue;
        bool has_converged = box_holds(p->around, before.bounds);
        p->around = before.around; /* the clip is unchanged, and so is where it is valid */
        if (has_converged) break;
    }
    return true;
}

static luar_quadric axis_plane(luar_vec3 near, int axis, double position, double sign) {
    near.axis[axis] = position;
    return luar_quadric_plane(near, vec3(axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0));
}

static luar_vec3 point_near(const evaluator *c, luar_box box) {
    if (box_is_finite(box)) return box_center(box);
    return box_nearest(box, c->whole.surface.quadric.center);
}

static void add_to_clip(evaluator *c, luar_quadric plane) {
    luar_operator all = luar_operator_open(&c->spare, LUAR_TERM_ALL);
    luar_operator_add(&all, luar_region_write_quadric(&c->spare, plane));
    if (clip_of(c)) luar_operator_add(&all, luar_region_write(&c->spare, clip_of(c)));
    luar_operator_close(&all);
    swap_clips(c);
}

/* Adds bounding planes where pruning has let a distant part of the surface back in, such as the other half of
 * a cone. */
static void add_bounding_planes(evaluator *c, const piece *p) {
    luar_box reach = luar_clip_bounds(&c->whole.surface, clip_of(c), box_everything());
    for (int side = 0; side < 6; side++) {
        int axis = side / 2;
        double limit = (side % 2 ? p->around.max : p->around.min).axis[axis];
        if (side % 2 ? reach.max.axis[axis] <= limit : reach.min.axis[axis] >= limit) continue;
        add_to_clip(c, axis_plane(point_near(c, p->bounds), axis, limit, side % 2 ? 1 : -1));
        reach = luar_clip_bounds(&c->whole.surface, clip_of(c), box_everything());
    }
}

static bool check_memory(const evaluator *c, luar_error *error) {
    return !(c->clip.out_of_memory || c->spare.out_of_memory || c->scratch.out_of_memory) ||
           luar_out_of_memory(error);
}

static bool emit_piece(evaluator *c, const piece *p, luar_error *error) {
    add_bounding_planes(c, p);
    luar_face face = c->whole;
    face.clip = clip_of(c);
    face.bounds = box_clamped(p->bounds, c->whole.bounds);
    face.is_parallelogram = false;
    luar_quadric *surface = &face.surface.quadric;
    if (face.surface.kind == LUAR_TERM_QUADRIC && !luar_quadric_is_sphere(surface) &&
        !box_holds(box_grown(p->bounds, luar_box_size(p->bounds)),
                   (luar_box){surface->center, surface->center}))
        *surface = luar_quadric_about(surface, point_near(c, p->bounds));
    return check_memory(c, error) && c->visit(c->context, &face, error);
}

/* Splits off the unbounded parts first, and then halves the box of the operands that matter. */
static bool choose_cut(const piece *p, int *axis, double *position) {
    luar_box operand_bounds =
        box_is_empty(p->operand_bounds) ? p->bounds : box_overlap(p->operand_bounds, p->bounds);
    if (!box_is_finite(operand_bounds)) return false;
    luar_box clear = box_grown(operand_bounds, luar_box_size(operand_bounds));
    luar_vec3 size = vec3_sub(operand_bounds.max, operand_bounds.min);
    for (*axis = 0; *axis < 3; ++*axis) {
        if (isinf(p->bounds.min.axis[*axis])) return *position = clear.min.axis[*axis], true;
        if (isinf(p->bounds.max.axis[*axis])) return *position = clear.max.axis[*axis], true;
    }
    *axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    /* Off the middle, where rays of a symmetrical view would run exactly along the seam. */
    *position = operand_bounds.min.axis[*axis] + 0.4871 * size.axis[*axis];
    return true;
}

/* Whether the clip removes nothing: it is absent, or only planes that keep all of a parallelogram's
 * corners. */
static bool is_uncut(const evaluator *c) {
    const luar_term *clip = clip_of(c);
    if (!clip || !c->whole.is_parallelogram || clip->kind != LUAR_TERM_ALL) return !clip;
    luar_affine from_chart = luar_affine_inverse(&c->whole.to_chart);
    FOR_EACH_OPERAND (operand, clip) {
        if (!term_is_plane(operand)) return false;
        for (int corner = 0; corner < 4; corner++)
            if (luar_quadric_value(&operand->quadric, affine_point(&from_chart, vec3(corner & 1, corner >> 1,
                                                                                     0))) > c->tolerance)
                return false;
    }
    return true;
}

static bool evaluate_piece(evaluator *c, piece p, luar_error *error);

static bool evaluate_halves(evaluator *c, const piece *p, int axis, double position, luar_error *error) {
    size_t terms = c->clip.terms.count;
    for (int sign = 1; sign >= -1; sign -= 2) {
        piece half = {.bounds = p->bounds,
                      .cuts = p->cuts + 1,
                      .useless_cuts = p->useless_cuts,
                      .parent_terms = box_is_finite(p->bounds) ? terms : SIZE_MAX};
        (sign > 0 ? &half.bounds.max : &half.bounds.min)->axis[axis] = position;
        c->cuts[p->cuts] = axis_plane(point_near(c, half.bounds), axis, position, sign);
        if (!evaluate_piece(c, half, error)) return false;
    }
    return true;
}

static bool evaluate_piece(evaluator *c, piece p, luar_error *error) {
    if (build_clip(c, &p) == LUAR_NOWHERE || !prune(c, &p)) return check_memory(c, error);
    if (p.cuts == 0 && box_holds(p.bounds, c->whole.bounds) && is_uncut(c))
        return check_memory(c, error) && c->visit(c->context, &c->whole, error);
    if (!shrink(c, &p)) return check_memory(c, error);
    size_t terms = c->clip.terms.count;
    if (terms > p.parent_terms - p.parent_terms / 5) p.useless_cuts++;
    int axis = 0;
    double position = 0;
    /* A body's pieces would each cost as much to intersect as all of it. */
    bool may_cut = p.cuts < MAX_CUTS && p.useless_cuts < MAX_USELESS_CUTS &&
                   (c->whole.surface.kind != LUAR_TERM_BODY || terms > 4 * (size_t)LONG_CLIP);
    if (terms > LONG_CLIP && may_cut && choose_cut(&p, &axis, &position))
        return evaluate_halves(c, &p, axis, position, error);
    if (p.cuts == 0) {
        luar_box before = p.bounds;
        p.bounds = luar_clip_bounds_tightened(&c->whole.surface, clip_of(c), before);
        if (!box_holds(p.bounds, before) && !shrink(c, &p)) return check_memory(c, error);
    }
    return emit_piece(c, &p, error);
}

bool luar_clip_face(luar_clip_buffers *buffers, const luar_face *face, luar_face_origin origin,
                    luar_face_visitor *visit, void *context, luar_error *error) {
    luar_box bounds =
        box_overlap(box_grown(face->bounds, 2 * luar_box_tolerance(face->bounds)), origin.window);
    if (box_is_empty(bounds)) return true;
    luar_quadric cuts[MAX_CUTS];
    evaluator c = {visit,       context, buffers->clip, buffers->spare, buffers->scratch,
                   origin.leaf, *face,   .cuts = cuts};
    c.whole.encloses = origin.encloses;
    const luar_csg_node *parent = c.leaf->parent;
    c.whole.is_operand = !parent || parent->kind == LUAR_CSG_INTERSECTION || parent->kind == LUAR_CSG_UNION;
    if (c.leaf->inverted) luar_term_invert(&c.whole.surface);
    c.tolerance =
        luar_box_tolerance(box_is_finite(face->bounds) || box_is_finite(bounds) ? bounds : face->bounds);
    bool ok = evaluate_piece(&c, (piece){.bounds = bounds, .parent_terms = SIZE_MAX}, error);
    *buffers = (luar_clip_buffers){c.clip, c.spare, c.scratch};
    return ok;
}

void luar_clip_buffers_free(luar_clip_buffers *buffers) {
    luar_free(buffers->clip.terms.items);
    luar_free(buffers->spare.terms.items);
    luar_free(buffers->scratch.terms.items);
}
