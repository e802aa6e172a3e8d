#include "geometry/csg/tree.h"
#include "geometry/csg/clip_bounds.h"
#include "geometry/operands.h"
#include "geometry/primitive.h"
#include "geometry/shape_ops.h"

enum { FEW_OPERANDS = 16 };

typedef LUAR_ARRAY(luar_csg_node) node_list;

typedef struct luar_csg_index {
    luar_bvh bvh;
    LUAR_ARRAY(uint32_t) unbounded; /* the operands that no finite box holds */
} luar_csg_index;

luar_placement luar_first_placement(const luar_shape *shape, const luar_placement *outer) {
    luar_placement placement = *outer;
    while (shape) {
        if (shape->material || shape_is_wrapper(shape)) placement = luar_placement_enter(&placement, shape);
        const luar_compound *compound = (const luar_compound *)shape;
        if (shape_is_wrapper(shape))
            shape = ((const luar_wrapper *)shape)->inner;
        else
            shape = shape_is_compound(shape) && compound->count > 0 ? compound->members[0] : NULL;
    }
    return placement;
}

/* Pushes the operands along the left spine of a chain, last first. Later ones inherit the first one's
 * material. */
static bool stack_operands(node_list *stack, luar_csg_node run) {
    const luar_compound *compound = (const luar_compound *)run.shape;
    luar_placement borrowed = run.placement;
    if (run.shape->kind != LUAR_SHAPE_GROUP) {
        luar_placement first = luar_first_placement(run.shape, &run.placement);
        borrowed.material = first.material;
        borrowed.pattern_to_world = first.pattern_to_world;
        /* What is cut from a hidden shape leaves hidden faces. */
        if (run.shape->kind != LUAR_SHAPE_UNION) borrowed.visibility.hidden = first.visibility.hidden;
    }
    for (;; compound = (const luar_compound *)compound->members[0]) {
        for (size_t i = compound->count; i-- > 0;) {
            if (i == 0 && compound_continues_into(compound, 0)) break;
            luar_csg_node operand = {.shape = compound->members[i],
                                     .placement = i ? borrowed : run.placement,
                                     .inverted = run.inverted != compound_inverts(compound, i)};
            if (!LUAR_PUSH(*stack, operand)) return false;
        }
        if (compound->count == 0 || !compound_continues_into(compound, 0)) return true;
    }
}

static bool repeats(const luar_csg_node *operand, const luar_csg_node *last) {
    return operand->shape == last->shape && operand->inverted == last->inverted;
}

static bool list_operands(luar_csg_node *node) {
    luar_shape_kind kind = node->shape->kind;
    bool associates = kind == LUAR_SHAPE_UNION || kind == LUAR_SHAPE_INTERSECTION;
    node_list stack = {0}, listed = {0};
    bool ok = stack_operands(&stack, *node);
    if (ok) { /* an exact fit, since there may be very many short lists */
        listed =
            (node_list){.items = luar_allocate(stack.count, sizeof(luar_csg_node)), .capacity = stack.count};
        ok = listed.items != NULL;
    }
    while (ok && stack.count > 0) {
        luar_csg_node next = stack.items[--stack.count];
        next.parent = node;
        if (listed.count > 0 && repeats(&next, &listed.items[listed.count - 1])) continue;
        ok = associates && next.shape->kind == kind ? stack_operands(&stack, next) : LUAR_PUSH(listed, next);
    }
    luar_free(stack.items);
    node->operands = listed.items;
    node->count = listed.count;
    return ok;
}

static bool add_bounds(void *box, const luar_face *face, luar_error *error) {
    (void)error;
    *(luar_box *)box = box_union(*(luar_box *)box, face->bounds);
    return true;
}

static luar_box with_slack(luar_box box) { return box_grown(box, luar_box_tolerance(box)); }

static luar_box cover_bounds(const luar_region *region, luar_cover cover, luar_box window) {
    if (cover == LUAR_PARTLY) return with_slack(luar_clip_bounds(NULL, region->terms.items, window));
    return cover == LUAR_EVERYWHERE ? box_everything() : box_empty();
}

/* The boxes are valid within the window. */
static bool measure_leaf(luar_csg_node *leaf, luar_box window, luar_error *error) {
    luar_box *solid = leaf->inverted ? &leaf->outside : &leaf->inside;
    luar_box *rest = leaf->inverted ? &leaf->inside : &leaf->outside;
    if (!shape_ops(leaf->shape)->exceeds_faces) {
        luar_box faces = box_empty();
        bool ok = luar_primitive_faces(leaf->shape, &leaf->placement, add_bounds, &faces, error);
        *solid = with_slack(faces);
        *rest = box_everything();
        return ok;
    }
    luar_region region = {0};
    luar_cover cover = luar_write_primitive(&region, leaf->shape, &leaf->placement.to_world, window, NULL);
    *solid = cover_bounds(&region, cover, window);
    *rest = cover_bounds(&region, luar_region_invert(&region, 0, cover), window);
    luar_free(region.terms.items);
    return !region.out_of_memory || luar_out_of_memory(error);
}

static void measure_operator(luar_csg_node *node) {
    bool is_all = node->kind == LUAR_CSG_INTERSECTION || node->kind == LUAR_CSG_CLIPPED;
    luar_box common = box_everything(), hull = box_empty();
    for (const luar_csg_node *operand = node->operands; operand < node->operands + node->count; operand++) {
        common = box_overlap(common, is_all ? operand->inside : operand->outside);
        hull = box_union(hull, is_all ? operand->outside : operand->inside);
    }
    node->inside = is_all ? common : hull;
    node->outside = is_all ? hull : common;
    if (node->kind == LUAR_CSG_GROUP) node->outside = box_everything();
}

static luar_csg_kind operator_kind(const luar_csg_node *node, bool only_faces) {
    luar_shape_kind kind = node->shape->kind;
    if (kind == LUAR_SHAPE_CLIPPED) return LUAR_CSG_CLIPPED;
    if (kind == LUAR_SHAPE_GROUP && only_faces) return LUAR_CSG_GROUP;
    return (kind == LUAR_SHAPE_GROUP || kind == LUAR_SHAPE_UNION) != node->inverted ? LUAR_CSG_UNION
                                                                                    : LUAR_CSG_INTERSECTION;
}

/* The node holds its shape, and the placement around that. */
static bool build(luar_csg_node *node, bool only_faces, luar_error *error) {
    node->placement = luar_placement_enter(&node->placement, node->shape);
    while (shape_is_wrapper(node->shape)) {
        node->shape = ((const luar_wrapper *)node->shape)->inner;
        node->placement = luar_placement_enter(&node->placement, node->shape);
    }
    if (!shape_is_compound(node->shape)) return measure_leaf(node, box_everything(), error);
    node->kind = operator_kind(node, only_faces);
    if (!list_operands(node)) return luar_out_of_memory(error);
    for (size_t i = 0; i < node->count; i++)
        if (!build(node->operands + i,
                   node->kind == LUAR_CSG_GROUP || (node->kind == LUAR_CSG_CLIPPED && i == 0), error))
            return false;
    measure_operator(node);
    return true;
}

bool luar_csg_build(luar_csg_node *root, const luar_shape *shape, const luar_placement *outer,
                    luar_error *error) {
    *root = (luar_csg_node){.shape = shape, .placement = *outer};
    return build(root, false, error);
}

void luar_csg_free(luar_csg_node *root) {
    for (size_t i = 0; i < root->count; i++) luar_csg_free(root->operands + i);
    luar_free(root->operands);
    if (!root->index) return;
    luar_bvh_free(&root->index->bvh);
    luar_free(root->index->unbounded.items);
    luar_free(root->index);
}

/* Outside this box, the operand does not affect its parent. */
static luar_box influence(const luar_csg_node *operand) {
    return operand->parent->kind == LUAR_CSG_UNION ? operand->inside : operand->outside;
}

static bool index_operands(luar_csg_node *node, luar_box window, luar_error *error) {
    luar_csg_index *index = node->index = luar_allocate_zeroed(1, sizeof *index);
    luar_bvh_item *items = luar_allocate(node->count, sizeof *items);
    size_t count = 0;
    bool ok = index && items;
    for (uint32_t i = 0; ok && i < node->count; i++) {
        luar_box box = box_overlap(influence(node->operands + i), window);
        if (box_is_finite(box))
            items[count++] = luar_bvh_item_of(box, i);
        else if (!box_is_empty(box))
            ok = LUAR_PUSH(index->unbounded, i);
    }
    ok = ok ? luar_bvh_build(&index->bvh, items, count, 4, (luar_effort){LUAR_ISA_BASELINE, 1}, error)
            : luar_out_of_memory(error);
    luar_free(items);
    return ok;
}

bool luar_csg_build_index(luar_csg_node *root, luar_box window, luar_error *error) {
    if (shape_ops(root->shape)->bounds_by_window && box_is_finite(window))
        return measure_leaf(root, window, error);
    for (size_t i = 0; i < root->count; i++)
        if (!luar_csg_build_index(root->operands + i, window, error)) return false;
    return root->count <= FEW_OPERANDS || root->kind == LUAR_CSG_GROUP || index_operands(root, window, error);
}

typedef struct query {
    const luar_csg_node *operands;
    luar_box box;
    luar_csg_visitor *visit;
    void *context;
} query;

static bool visit_if_near(void *context, uint32_t number) {
    const query *q = context;
    return !box_touches(influence(q->operands + number), q->box) ||
           q->visit(q->context, q->operands + number);
}

void luar_csg_visit_nearby(const luar_csg_node *node, luar_box box, luar_csg_visitor *visit, void *context) {
    query q = {node->operands, box, visit, context};
    const luar_csg_index *index = node->index;
    size_t count = index ? index->unbounded.count : node->count;
    for (uint32_t i = 0; i < count; i++)
        if (!visit_if_near(&q, index ? index->unbounded.items[i] : i)) return;
    if (index) luar_bvh_query(&index->bvh, box, visit_if_near, &q);
}
