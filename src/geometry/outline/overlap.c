#include "geometry/outline/overlap.h"

enum { MAX_PAIRS = 1 << 22 }; /* of edges; beyond that it is quicker to assume that they touch */

static bool overlap(double a0, double a1, double b0, double b1, double margin) {
    return (a0 < a1 ? a0 : a1) <= (b0 > b1 ? b0 : b1) + margin &&
           (b0 < b1 ? b0 : b1) <= (a0 > a1 ? a0 : a1) + margin;
}

/* Whether a segment starts inside an outline, or its box touches that of an edge. */
static bool may_meet(const luar_edges *outline, luar_xy from, luar_xy to, double margin) {
    int winding = 0;
    for (const luar_edge *edge = outline->items; edge < outline->items + outline->count; edge++) {
        if (!overlap(from.y, to.y, edge->from.y, edge->to.y, margin)) continue;
        if (overlap(from.x, to.x, edge->from.x, edge->to.x, margin)) return true;
        /* The edge is now wholly to one side, so a ray along +x needs no more than this. */
        if (edge->from.x > from.x) winding += (edge->to.y > from.y) - (edge->from.y > from.y);
    }
    return winding != 0;
}

static bool may_enter(const luar_edges *outline, const luar_edges *visitor, luar_xy offset, double margin) {
    luar_box box = luar_edges_bounds(outline);
    for (size_t i = 0; i < visitor->count; i++) {
        luar_xy from = xy_add(visitor->items[i].from, offset), to = xy_add(visitor->items[i].to, offset);
        if (overlap(from.x, to.x, box.min.x, box.max.x, margin) &&
            overlap(from.y, to.y, box.min.y, box.max.y, margin) && may_meet(outline, from, to, margin))
            return true;
    }
    return false;
}

bool luar_outlines_may_touch(const luar_edges *first, const luar_edges *second, luar_xy offset,
                             double margin) {
    return first->count * second->count > MAX_PAIRS || may_enter(first, second, offset, margin) ||
           may_enter(second, first, xy_scale(offset, -1), margin);
}
