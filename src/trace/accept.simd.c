#include "trace/accept.h"

float item_passes(const walk *w, const luar_primitive *primitive, int32_t item) {
    if (w->solids_block && primitive->solid != LUAR_NONE) return 0;
    return w->tracer->world->tables.finishes.items[element_material(primitive, (size_t)item)].passes;
}

/* An opaque surface outranks glass that rests on it. Otherwise the later one shows, as a label on a wall. */
static bool outranks(const walk *w, int32_t item, int32_t other) {
    if (w->tree->kind != LUAR_TREE_PRIMITIVES) return item > other;
    const luar_primitive *a = &w->primitives[item], *b = &w->primitives[other];
    if ((a->solid == LUAR_NONE) != (b->solid == LUAR_NONE)) return a->solid == LUAR_NONE;
    return a->object != b->object ? a->object > b->object : item > other;
}

unsigned ties_lost(const walk *w, const ray *r, unsigned lanes, int32_t item) {
    unsigned lost = 0;
    for (vmask rest = vmask_of(lanes); vany(rest);) {
        int32_t other = 0;
        vmask alike = take_alike(&rest, r->primitive, &other);
        if (other != LUAR_NONE && !outranks(w, item, other)) lost |= vbits(alike);
    }
    return lost;
}
