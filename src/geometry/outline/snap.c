/* Hobby, "Practical segment intersection with finite precision output" (1999). A cell is hot if it holds an
 * end of an edge or a crossing, and each edge is led through the centres of the hot cells that it meets.
 *
 * Rounding the ends first would part a corner from the slanting edge that it lies on, and leave a sliver.
 * So an earlier pass of the same steps splits the edges where they meet in doubles, within a tolerance. */
#include "geometry/outline/snap.h"

#include "base/stop.h"
#include "geometry/bvh/of_boxes.h"

#include <stdlib.h>

enum { CELL_BITS = 23, MAX_CROSSINGS = 2000000 };

typedef struct hot_cell {
    uint64_t key;
    uint32_t rank; /* of those in one cell, the lowest gives the vertex its position */
    luar_graph_vertex vertex;
} hot_cell;

typedef struct segment {
    luar_lattice_cell from, to;
    uint32_t edge; /* that it is part of */
} segment;

typedef struct waypoint {
    int64_t progress;
    uint32_t vertex;
} waypoint;

typedef struct snapper {
    luar_planar_graph *graph;
    const luar_edges *edges;
    const luar_lattice *lattice;
    luar_error *error;
    bool has_split; /* some edge */
    bool is_exact;  /* in the second pass */
    LUAR_ARRAY(segment) segments;
    LUAR_ARRAY(hot_cell) hot;
    LUAR_ARRAY(waypoint) route;
    uint32_t current; /* the segment that a query is for */
    size_t crossings;
} snapper;

luar_lattice luar_lattice_around(luar_box box) {
    int exponent = 0;
    (void)frexp(xy_box_size(box), &exponent);
    /* With a power of two, and an origin on the lattice, round numbers fall on the centres of cells. */
    double spacing = ldexp(1, exponent - CELL_BITS);
    luar_vec3 center = box_center(box);
    return (luar_lattice){xy(round(center.x / spacing) * spacing, round(center.y / spacing) * spacing),
                          spacing};
}

static luar_lattice_cell cell_of(const luar_lattice *lattice, luar_xy p) {
    luar_xy scaled = lattice_coordinates(lattice, p);
    return (luar_lattice_cell){(int32_t)floor(scaled.x + 0.5), (int32_t)floor(scaled.y + 0.5)};
}

static luar_box box_of(segment s) { return xy_box(xy(s.from.x, s.from.y), xy(s.to.x, s.to.y)); }

static uint64_t spread_bits(int32_t coordinate) {
    uint64_t bits = (uint32_t)(coordinate + (1 << LUAR_LATTICE_BITS));
    bits = (bits | bits << 16) & 0x0000FFFF0000FFFFU;
    bits = (bits | bits << 8) & 0x00FF00FF00FF00FFU;
    bits = (bits | bits << 4) & 0x0F0F0F0F0F0F0F0FU;
    bits = (bits | bits << 2) & 0x3333333333333333U;
    return (bits | bits << 1) & 0x5555555555555555U;
}

/* A biased randomized insertion order: rounds that double in size, each along a Morton curve. */
static uint64_t key_of(luar_lattice_cell cell) {
    uint64_t morton = spread_bits(cell.x) | spread_bits(cell.y) << 1;
    uint64_t hash = morton * 0x9E3779B97F4A7C15U;
    hash = (hash ^ hash >> 32) * 0xBF58476D1CE4E5B9U;
    return (uint64_t)(63 - __builtin_clzll(hash | 1)) << 2 * (LUAR_LATTICE_BITS + 1) | morton;
}

static bool add_hot_cell(snapper *s, luar_lattice_cell cell, luar_xy position, bool is_of_outline) {
    hot_cell hot = {key_of(cell), (uint32_t)s->hot.count | (uint32_t)!is_of_outline << 31, {cell, position}};
    return LUAR_PUSH(s->hot, hot) || luar_out_of_memory(s->error);
}

static bool add_ends(snapper *s) {
    for (size_t i = 0; i < s->edges->count; i++) {
        const luar_edge *edge = &s->edges->items[i];
        segment ends = {cell_of(s->lattice, edge->from), cell_of(s->lattice, edge->to), (uint32_t)i};
        if (!LUAR_PUSH(s->segments, ends)) return luar_out_of_memory(s->error);
        /* Contours are closed, so there every end is also a start. */
        if (!add_hot_cell(s, ends.from, edge->from, !edge->is_crease)) return false;
        if (edge->is_crease && !add_hot_cell(s, ends.to, edge->to, false)) return false;
    }
    return true;
}

/* from + (to - from) * part / whole, with halves rounded up. `whole` is positive. */
static int32_t rounded_between(int32_t from, int32_t to, int64_t part, int64_t whole) {
    __int128_t numerator = (__int128_t)2 * (to - from) * part + whole, denominator = (__int128_t)2 * whole;
    return from + (int32_t)(numerator / denominator - (numerator % denominator < 0));
}

static bool add_crossing_of_edges(snapper *s, const luar_edge *a, const luar_edge *b) {
    luar_xy along_a = xy_sub(a->to, a->from), along_b = xy_sub(b->to, b->from);
    double share = xy_cross(xy_sub(b->from, a->from), along_b) / xy_cross(along_a, along_b);
    if (!(share > 0 && share < 1)) return true;
    luar_xy crossing = xy_along(a->from, along_a, share);
    if (along_b.x == 0) crossing.x = b->from.x;
    if (along_b.y == 0) crossing.y = b->from.y;
    return add_hot_cell(s, cell_of(s->lattice, crossing), crossing, !b->is_crease);
}

static bool differ_in_sign(int64_t a, int64_t b) { return (a < 0 && b > 0) || (a > 0 && b < 0); }

static bool add_crossing(void *context, uint32_t other) {
    snapper *s = context;
    if (other <= s->current) return true;
    segment a = s->segments.items[s->current], b = s->segments.items[other];
    int64_t before = cell_orientation(b.from, b.to, a.from), after = cell_orientation(b.from, b.to, a.to);
    if (!differ_in_sign(before, after) ||
        !differ_in_sign(cell_orientation(a.from, a.to, b.from), cell_orientation(a.from, a.to, b.to)))
        return true;
    if (++s->crossings > MAX_CROSSINGS)
        return luar_fail(s->error, "an outline may cross itself %d times at most", MAX_CROSSINGS);
    if (!s->is_exact) return add_crossing_of_edges(s, &s->edges->items[a.edge], &s->edges->items[b.edge]);
    int64_t part = llabs(before), whole = part + llabs(after);
    luar_lattice_cell cell = {rounded_between(a.from.x, a.to.x, part, whole),
                              rounded_between(a.from.y, a.to.y, part, whole)};
    return add_hot_cell(s, cell, xy_along(s->lattice->origin, xy(cell.x, cell.y), s->lattice->spacing),
                        false);
}

static int compare_hot_cells(const void *first, const void *second) {
    const hot_cell *a = first, *b = second;
    if (a->key != b->key) return a->key < b->key ? -1 : 1;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

static bool make_vertices(snapper *s) {
    s->graph->vertices.count = 0;
    qsort(s->hot.items, s->hot.count, sizeof *s->hot.items, compare_hot_cells);
    for (size_t i = 0; i < s->hot.count; i++) {
        if (i > 0 && s->hot.items[i].key == s->hot.items[i - 1].key) continue;
        if (!LUAR_PUSH(s->graph->vertices, s->hot.items[i].vertex)) return luar_out_of_memory(s->error);
    }
    return true;
}

static bool is_between(int32_t value, int32_t a, int32_t b) {
    return a < b ? a <= value && value <= b : b <= value && value <= a;
}

/* Of its four corners, a cell has only the lower left. */
static bool meets_cell(segment line, luar_lattice_cell cell) {
    if (!is_between(cell.x, line.from.x, line.to.x) || !is_between(cell.y, line.from.y, line.to.y))
        return false;
    int64_t dx = line.to.x - line.from.x, dy = line.to.y - line.from.y;
    int64_t aside = 2 * cell_orientation(line.from, line.to, cell);
    return llabs(aside) < llabs(dx) + llabs(dy) || aside == dx - dy;
}

static bool is_on_edge(const snapper *s, segment line, const luar_graph_vertex *vertex) {
    int64_t progress = cell_progress(line.from, line.to, vertex->cell);
    if (progress <= 0 || progress >= cell_progress(line.from, line.to, line.to))
        return meets_cell(line, vertex->cell);
    const luar_edge *edge = &s->edges->items[line.edge];
    return fabs(xy_dot(xy_sub(vertex->position, edge->from), edge_left(edge))) < 1.5 * s->lattice->spacing;
}

static bool add_waypoint(void *context, uint32_t index) {
    snapper *s = context;
    segment line = s->segments.items[s->current];
    const luar_graph_vertex *vertex = &s->graph->vertices.items[index];
    if (!(s->is_exact ? meets_cell(line, vertex->cell) : is_on_edge(s, line, vertex))) return true;
    waypoint point = {cell_progress(line.from, line.to, vertex->cell), index};
    return LUAR_PUSH(s->route, point) || luar_out_of_memory(s->error);
}

static int compare_waypoints(const void *first, const void *second) {
    const waypoint *a = first, *b = second;
    if (a->progress != b->progress) return a->progress < b->progress ? -1 : 1;
    return (a->vertex > b->vertex) - (a->vertex < b->vertex);
}

static bool link_route(snapper *s) {
    qsort(s->route.items, s->route.count, sizeof *s->route.items, compare_waypoints);
    for (size_t i = 1; i < s->route.count; i++) {
        luar_graph_link link = {s->route.items[i - 1].vertex, s->route.items[i].vertex,
                                s->segments.items[s->current].edge};
        if (!LUAR_PUSH(s->graph->links, link)) return luar_out_of_memory(s->error);
    }
    s->has_split |= s->route.count > 2;
    s->route.count = 0;
    return true;
}

static luar_box segment_box(const void *context, size_t i) {
    return box_of(((const snapper *)context)->segments.items[i]);
}

static luar_box vertex_box(const void *context, size_t i) {
    luar_lattice_cell cell = ((const snapper *)context)->graph->vertices.items[i].cell;
    return box_of((segment){.from = cell, .to = cell});
}

static bool add_crossings(snapper *s) {
    luar_bvh bvh = {0};
    bool ok = luar_bvh_of_boxes(&bvh, segment_box, s, s->segments.count, s->error);
    for (s->current = 0; ok && s->current < s->segments.count; s->current++)
        ok = luar_check_stop(s->error) && luar_bvh_query(&bvh, segment_box(s, s->current), add_crossing, s);
    luar_bvh_free(&bvh);
    return ok;
}

static bool make_links(snapper *s) {
    luar_bvh bvh = {0};
    bool ok = luar_bvh_of_boxes(&bvh, vertex_box, s, s->graph->vertices.count, s->error);
    for (s->current = 0; ok && s->current < s->segments.count; s->current++)
        ok = luar_check_stop(s->error) && luar_bvh_query(&bvh, segment_box(s, s->current), add_waypoint, s) &&
             link_route(s);
    luar_bvh_free(&bvh);
    return ok;
}

static bool run_pass(snapper *s) { return add_crossings(s) && make_vertices(s) && make_links(s); }

/* The links of the first pass are the segments of the second. */
static bool begin_exact_pass(snapper *s) {
    luar_planar_graph *graph = s->graph;
    s->segments.count = s->crossings = 0;
    s->is_exact = true;
    if (!LUAR_RESERVE(s->segments, graph->links.count)) return luar_out_of_memory(s->error);
    for (size_t i = 0; i < graph->links.count; i++) {
        luar_graph_link link = graph->links.items[i];
        s->segments.items[s->segments.count++] =
            (segment){graph->vertices.items[link.from].cell, graph->vertices.items[link.to].cell, link.edge};
    }
    graph->links.count = 0;
    return true;
}

bool luar_snap_round(luar_planar_graph *graph, const luar_edges *edges, const luar_lattice *lattice,
                     luar_error *error) {
    if (edges->count == 0) return true;
    snapper s = {.graph = graph, .edges = edges, .lattice = lattice, .error = error};
    bool ok = add_ends(&s) && run_pass(&s);
    /* Edges that neither crossed nor were split are a planar graph already. */
    if (ok && (s.crossings > 0 || s.has_split)) ok = begin_exact_pass(&s) && run_pass(&s);
    luar_free(s.segments.items);
    luar_free(s.hot.items);
    luar_free(s.route.items);
    return ok;
}

void luar_planar_graph_free(luar_planar_graph *graph) {
    luar_free(graph->vertices.items);
    luar_free(graph->links.items);
}
