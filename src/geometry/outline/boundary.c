#include "geometry/outline/boundary.h"

/* Where parts of a region touch at a point, each draws back by this many cells, so that no edge of the solid
 * has four faces. */
static const double PARTING = 6;

typedef struct tracer {
    luar_triangulation *triangulation;
    const luar_edges *edges;
    double spacing;
    bool has_altered;
    bool *is_traced;  /* for each half-edge */
    uint32_t *visits; /* how often the boundary passes each vertex */
} tracer;

/* Turns through filled triangles, so that parts which touch at a point get a corner each. */
static uint32_t next_on_boundary(const luar_triangulation *t, uint32_t half) {
    half = half_next(half);
    while (!half_is_boundary(t, half)) half = half_next(t->halves[half].twin);
    return half;
}

static void draw_back(luar_edge *before, luar_edge *after, double distance) {
    luar_xy inward = xy_unit(xy_add(edge_left(before), edge_left(after)));
    before->to = after->from = xy_along(after->from, inward, distance);
}

/* Returns its mean width. */
static double measure_contour(luar_edge *edges, size_t count) {
    double length = 0, area = 0;
    for (size_t i = 0; i < count; i++) {
        edges[i].around[0] = length;
        length += xy_distance(edges[i].from, edges[i].to);
        edges[i].around[1] = length;
        area += xy_cross(xy_sub(edges[i].from, edges[0].from), xy_sub(edges[i].to, edges[0].from)) / 2;
    }
    for (size_t i = 0; i < 2 * count && length > 0; i++) edges[i / 2].around[i % 2] /= length;
    return length > 0 ? 2 * fabs(area) / length : 0;
}

/* The contour's lowest corner, or the leftmost of those. */
static uint32_t lowest_of(const luar_triangulation *t, uint32_t first) {
    uint32_t lowest = first;
    for (uint32_t half = next_on_boundary(t, first); half != first; half = next_on_boundary(t, half)) {
        luar_xy p = half_start(t, half), best = half_start(t, lowest);
        if (p.y < best.y || (p.y == best.y && p.x < best.x)) lowest = half;
    }
    return lowest;
}

static bool trace_contour(tracer *c, uint32_t half, luar_edges *boundary) {
    luar_triangulation *t = c->triangulation;
    size_t first = boundary->count;
    for (; !c->is_traced[half]; half = next_on_boundary(t, half)) {
        c->is_traced[half] = true;
        if (!LUAR_PUSH(*boundary, luar_boundary_edge(t, c->edges, half))) return false;
        t->halves[half].edge = (uint32_t)boundary->count - 1;
    }
    luar_edge *edges = boundary->items + first;
    size_t count = boundary->count - first;
    for (size_t i = 0; i < count; i++, half = next_on_boundary(t, half)) {
        if (c->visits[t->halves[half].origin] == 1) continue;
        draw_back(&edges[(i + count - 1) % count], &edges[i], PARTING * c->spacing);
        c->has_altered = true;
    }
    /* Rounding alone made so thin a hole or island, and a bevel would open it up. */
    if (measure_contour(edges, count) < 2 * c->spacing) {
        boundary->count = first;
        c->has_altered = true;
    }
    return true;
}

bool luar_trace_boundary(luar_edges *boundary, luar_triangulation *plan, const luar_edges *edges,
                         double spacing, bool *is_of_plan, luar_error *error) {
    const luar_triangulation *t = plan;
    tracer c = {plan, edges, spacing, .is_traced = luar_allocate_zeroed(t->half_count, sizeof(bool)),
                .visits = luar_allocate_zeroed(t->graph.vertices.count, sizeof(uint32_t))};
    bool ok = c.is_traced && c.visits;
    for (uint32_t half = 0; ok && half < t->half_count; half++)
        c.visits[t->halves[half].origin] += half_is_boundary(t, half);
    for (uint32_t half = 0; ok && half < t->half_count; half++)
        if (half_is_boundary(t, half) && !c.is_traced[half])
            ok = trace_contour(&c, lowest_of(t, half), boundary);
    luar_free(c.is_traced);
    luar_free(c.visits);
    *is_of_plan = !c.has_altered;
    return ok || luar_out_of_memory(error);
}

size_t luar_contour_end(const luar_edges *boundary, size_t first) {
    size_t end = first + 1;
    while (end < boundary->count && boundary->items[end].around[0] > 0) end++;
    return end;
}

void luar_smooth_corners(luar_edges *boundary, double degrees) {
    double least_cosine = cos(degrees * LUAR_PI / 180);
    for (size_t first = 0, end = 0; degrees > 0 && first < boundary->count; first = end) {
        end = luar_contour_end(boundary, first);
        for (size_t i = first; i < end; i++) {
            luar_xy *before = &boundary->items[i > first ? i - 1 : end - 1].normals[1];
            luar_xy *after = &boundary->items[i].normals[0];
            if (xy_dot(*before, *after) > least_cosine) *before = *after = xy_unit(xy_add(*before, *after));
        }
    }
}
