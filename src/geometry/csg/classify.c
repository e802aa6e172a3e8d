/* A face of one operand survives an intersection where the others are inside just behind it, and a union
 * where they are outside just in front. Where two operands have the same face, the earlier keeps it. So
 * coincident surfaces are settled here, and the tracer needs no tolerance, except where only part of a body
 * coincides: see `side` in luar_term. */
#include "geometry/csg/classify.h"
#include "geometry/primitive.h"
#include "geometry/shape_ops.h"

typedef struct operand_search {
    luar_classifier *g;
    luar_operator *op;
    const luar_csg_node *owner; /* the operand that the face is from */
} operand_search;

static luar_cover classify_leaf(luar_classifier *g, const luar_csg_node *leaf) {
    luar_region *own = g->probe.surface ? g->scratch : g->out;
    g->scratch->terms.count = 0;
    size_t start = own->terms.count;
    luar_cover cover =
        luar_write_primitive(own, leaf->shape, &leaf->placement.to_world, g->probe.box, g->face);
    if (leaf->inverted) cover = luar_region_invert(own, start, cover);
    if (cover == LUAR_PARTLY && g->probe.surface)
        cover = luar_write_on_surface(g->out, own->terms.items, &g->probe);
    luar_box box = box_overlap(leaf->inside, leaf->outside);
    if (cover == LUAR_PARTLY && box_is_finite(box)) g->operand_bounds = box_union(g->operand_bounds, box);
    return cover;
}

static bool add_solid(void *context, const luar_csg_node *operand) {
    operand_search *s = context;
    luar_operator_add(s->op, luar_classify_solid(s->g, operand));
    return !s->op->settled;
}

luar_cover luar_classify_solid(luar_classifier *g, const luar_csg_node *node) {
    if (node->kind == LUAR_CSG_CLIPPED || !box_touches(node->inside, g->probe.box)) return LUAR_NOWHERE;
    if (node->kind == LUAR_CSG_LEAF) return classify_leaf(g, node);
    luar_operator op =
        luar_operator_open(g->out, node->kind == LUAR_CSG_INTERSECTION ? LUAR_TERM_ALL : LUAR_TERM_ANY);
    luar_csg_visit_nearby(node, g->probe.box, add_solid, &(operand_search){g, &op, NULL});
    return luar_operator_close(&op);
}

static luar_cover classify_side(luar_classifier *g, const luar_csg_node *node, bool in_front) {
    g->probe.in_front = in_front;
    g->probe.met_surface = false;
    return luar_classify_solid(g, node);
}

/* Joins what the node is on one side of the face with what it is on the other, where they differ. */
static luar_cover classify_both_sides(luar_classifier *g, const luar_csg_node *node, luar_term_kind join) {
    luar_operator op = luar_operator_open(g->out, join);
    luar_operator_add(&op, classify_side(g, node, false));
    if (g->probe.met_surface && !op.settled) luar_operator_add(&op, classify_side(g, node, true));
    return luar_operator_close(&op);
}

static luar_cover boundary_condition(luar_classifier *g, const luar_csg_node *other, bool is_earlier) {
    luar_csg_kind kind = other->parent->kind;
    if (kind == LUAR_CSG_CLIPPED)
        return classify_both_sides(g, other, LUAR_TERM_ANY); /* keeps a flush face */
    if (kind == LUAR_CSG_INTERSECTION)
        return is_earlier ? classify_both_sides(g, other, LUAR_TERM_ALL) : classify_side(g, other, false);
    size_t start = g->out->terms.count;
    luar_cover hidden =
        is_earlier ? classify_both_sides(g, other, LUAR_TERM_ANY) : classify_side(g, other, true);
    return luar_region_invert(g->out, start, hidden);
}

static void add_condition(const operand_search *s, const luar_csg_node *other) {
    luar_operator_add(s->op, boundary_condition(s->g, other, other < s->owner));
}

static bool add_further_condition(void *context, const luar_csg_node *other) {
    const operand_search *s = context;
    if (other != s->owner && other + 1 != s->owner) add_condition(s, other);
    return !s->op->settled;
}

void luar_classify_face(luar_classifier *g, const luar_csg_node *leaf, luar_operator *all) {
    for (const luar_csg_node *node = leaf; node->parent && !all->settled; node = node->parent) {
        if (node->parent->kind == LUAR_CSG_GROUP || shape_ops(node->shape)->fillet_radius) continue;
        operand_search s = {g, all, node};
        if (node > node->parent->operands) add_condition(&s, node - 1); /* the likeliest to hide it all */
        if (!all->settled) luar_csg_visit_nearby(node->parent, g->probe.box, add_further_condition, &s);
    }
}
