/* A face of one operand survives an intersection where the others are inside just behind it, and a union
 * where they are outside just in front. Where two operands have the same face, the earlier keeps it. So
 * coincident surfaces are settled here, and the tracer needs no tolerance. */
#include "geometry/gather.h"
#include "geometry/primitive.h"
#include "geometry/revolution.h"

typedef struct gathering {
    luar_gatherer *g;
    luar_operator *op;
    const luar_node *owner; /* the operand that the face is from */
} gathering;

static luar_cover write_leaf(luar_region *out, const luar_gatherer *g, const luar_node *leaf) {
    const luar_affine *to_world = &leaf->placement.to_world;
    if (leaf->shape->kind == LUAR_SHAPE_LATHE && g->face && g->face->band.outer > 0)
        return luar_write_lathe_beside(out, leaf->shape, to_world, g->probe.box, g->face);
    return luar_write_primitive(out, leaf->shape, to_world, g->probe.box);
}

static luar_cover gather_leaf(luar_gatherer *g, const luar_node *leaf) {
    luar_region *own = g->probe.surface ? g->scratch : g->out;
    g->scratch->terms.count = 0;
    size_t start = own->terms.count;
    luar_cover cover = write_leaf(own, g, leaf);
    if (leaf->inverted) cover = luar_region_invert(own, start, cover);
    if (cover == LUAR_PARTLY && g->probe.surface)
        cover = luar_write_on_surface(g->out, own->terms.items, &g->probe);
    luar_box box = box_overlap(leaf->inside, leaf->outside);
    if (cover == LUAR_PARTLY && box_is_finite(box)) g->busy = box_union(g->busy, box);
    return cover;
}

static bool add_solid(void *context, const luar_node *operand) {
    gathering *s = context;
    luar_operator_add(s->op, luar_gather_solid(s->g, operand));
    return !s->op->settled;
}

luar_cover luar_gather_solid(luar_gatherer *g, const luar_node *node) {
    if (node->kind == LUAR_NODE_CLIPPED || !box_touches(node->inside, g->probe.box)) return LUAR_NOWHERE;
    if (node->kind == LUAR_NODE_LEAF) return gather_leaf(g, node);
    luar_operator op =
        luar_operator_open(g->out, node->kind == LUAR_NODE_ALL ? LUAR_TERM_ALL : LUAR_TERM_ANY);
    luar_node_nearby(node, g->probe.box, add_solid, &(gathering){g, &op, NULL});
    return luar_operator_close(&op);
}

static luar_cover gather_beside(luar_gatherer *g, const luar_node *node, bool in_front) {
    g->probe.in_front = in_front;
    g->probe.met_surface = false;
    return luar_gather_solid(g, node);
}

/* Joins what the node is on one side of the face with what it is on the other, where they differ. */
static luar_cover gather_both_sides(luar_gatherer *g, const luar_node *node, luar_term_kind join) {
    luar_operator op = luar_operator_open(g->out, join);
    luar_operator_add(&op, gather_beside(g, node, false));
    if (g->probe.met_surface && !op.settled) luar_operator_add(&op, gather_beside(g, node, true));
    return luar_operator_close(&op);
}

static luar_cover gather_condition(luar_gatherer *g, const luar_node *other, bool is_earlier) {
    luar_node_kind kind = other->parent->kind;
    if (kind == LUAR_NODE_CLIPPED) return gather_both_sides(g, other, LUAR_TERM_ANY); /* keeps a flush face */
    if (kind == LUAR_NODE_ALL)
        return is_earlier ? gather_both_sides(g, other, LUAR_TERM_ALL) : gather_beside(g, other, false);
    size_t start = g->out->terms.count;
    luar_cover hidden =
        is_earlier ? gather_both_sides(g, other, LUAR_TERM_ANY) : gather_beside(g, other, true);
    return luar_region_invert(g->out, start, hidden);
}

static void add_condition(const gathering *s, const luar_node *other) {
    luar_operator_add(s->op, gather_condition(s->g, other, other < s->owner));
}

static bool add_further_condition(void *context, const luar_node *other) {
    const gathering *s = context;
    if (other != s->owner && other + 1 != s->owner) add_condition(s, other);
    return !s->op->settled;
}

void luar_gather_survival(luar_gatherer *g, const luar_node *leaf, luar_operator *all) {
    for (const luar_node *node = leaf; node->parent && !all->settled; node = node->parent) {
        if (node->parent->kind == LUAR_NODE_GROUP) continue;
        gathering s = {g, all, node};
        if (node > node->parent->operands) add_condition(&s, node - 1); /* the likeliest to hide it all */
        if (!all->settled) luar_node_nearby(node->parent, g->probe.box, add_further_condition, &s);
    }
}
