/* Vertices are inserted one by one into a triangle around them all, with Lawson's flips. Links are then
 * forced in by more flips: Sloan, "A fast algorithm for generating constrained Delaunay triangulations"
 * (1993). Every test is in integers, and exact. */
#include "geometry/outline/triangulation.h"

#include "base/stop.h"

typedef struct vertex_pair {
    uint32_t from, to;
} vertex_pair;

typedef struct triangulator {
    luar_triangulation *made;
    luar_half_edge *halves;
    uint32_t *leaving;               /* a half-edge from each vertex */
    LUAR_ARRAY(uint32_t) unchecked;  /* half-edges that may not be Delaunay */
    LUAR_ARRAY(vertex_pair) crossed; /* by the link that is being inserted */
    luar_error *error;
} triangulator;

static luar_lattice_cell cell_at(const triangulator *t, uint32_t vertex) {
    return t->made->graph.vertices.items[vertex].cell;
}
static luar_lattice_cell start_of(const triangulator *t, uint32_t half) {
    return cell_at(t, t->halves[half].origin);
}
static uint32_t head_of(const triangulator *t, uint32_t half) { return t->halves[half_next(half)].origin; }
static luar_lattice_cell apex_of(const triangulator *t, uint32_t half) {
    return start_of(t, half_previous(half));
}
/* The next half-edge anticlockwise from the same vertex. */
static uint32_t turn(const triangulator *t, uint32_t half) { return t->halves[half_previous(half)].twin; }

/* Whether d is inside the circle through a, b and c, which run anticlockwise. */
static bool is_in_circle(luar_lattice_cell a, luar_lattice_cell b, luar_lattice_cell c, luar_lattice_cell d) {
    return (__int128_t)cell_progress(d, a, a) * cell_orientation(d, b, c) +
               (__int128_t)cell_progress(d, b, b) * cell_orientation(d, c, a) +
               (__int128_t)cell_progress(d, c, c) * cell_orientation(d, a, b) >
           0;
}

static void place(triangulator *t, uint32_t at, luar_half_edge half) {
    t->halves[at] = half;
    t->leaving[half.origin] = at;
    if (half.twin != LUAR_NO_INDEX) t->halves[half.twin].twin = at;
}

static luar_half_edge free_half(uint32_t origin, uint32_t twin) {
    return (luar_half_edge){origin, twin, .edge = LUAR_NO_INDEX};
}

static bool check_later(triangulator *t, uint32_t half) {
    return LUAR_PUSH(t->unchecked, half) || luar_out_of_memory(t->error);
}

/* Swaps the diagonal of the two triangles at a half-edge. The new one is at half_previous(half). */
static bool flip(triangulator *t, uint32_t half) {
    uint32_t twin = t->halves[half].twin, before = half_previous(half), before_twin = half_previous(twin);
    luar_half_edge from_apex = t->halves[before], from_other_apex = t->halves[before_twin];
    place(t, half, from_other_apex);
    place(t, twin, from_apex);
    t->halves[before] = free_half(from_apex.origin, before_twin);
    t->halves[before_twin] = free_half(from_other_apex.origin, before);
    t->leaving[t->halves[half_next(half)].origin] = half_next(half);
    t->leaving[t->halves[half_next(twin)].origin] = half_next(twin);
    return check_later(t, half) && check_later(t, half_next(half)) && check_later(t, twin) &&
           check_later(t, half_next(twin));
}

static bool restore_delaunay(triangulator *t) {
    while (t->unchecked.count > 0) {
        uint32_t half = t->unchecked.items[--t->unchecked.count], twin = t->halves[half].twin;
        if (twin == LUAR_NO_INDEX || t->halves[half].is_constrained) continue;
        if (is_in_circle(start_of(t, half), start_of(t, twin), apex_of(t, half), apex_of(t, twin)) &&
            !flip(t, half))
            return false;
    }
    return true;
}

/* Walks from the newest triangle to the one that holds the cell, and gives its first half-edge. */
static uint32_t locate(const triangulator *t, luar_lattice_cell cell) {
    uint32_t half = t->made->half_count - 1;
    for (int passed = 0; passed < 3; passed++, half = half_next(half)) {
        if (cell_orientation(start_of(t, half), start_of(t, half_next(half)), cell) >= 0) continue;
        half = t->halves[half].twin;
        passed = 0;
    }
    return half - half % 3;
}

/* A vertex on an edge makes a triangle with no area, which the first flip removes. */
static bool insert_vertex(triangulator *t, uint32_t vertex) {
    uint32_t old = locate(t, cell_at(t, vertex)), count = t->made->half_count;
    uint32_t firsts[3] = {old, count, count + 3};
    luar_half_edge sides[3] = {t->halves[old], t->halves[old + 1], t->halves[old + 2]};
    t->made->half_count += 6;
    for (int i = 0; i < 3; i++) {
        place(t, firsts[i], sides[i]);
        t->halves[firsts[i] + 1] = free_half(sides[(i + 1) % 3].origin, firsts[(i + 1) % 3] + 2);
        t->halves[firsts[i] + 2] = free_half(vertex, firsts[(i + 2) % 3] + 1);
        if (!check_later(t, firsts[i])) return false;
    }
    t->leaving[vertex] = old + 2;
    return restore_delaunay(t);
}

/* Either way round. The search turns about the lower vertex, which is never of the outer triangle. */
static uint32_t half_between(const triangulator *t, vertex_pair ends) {
    uint32_t low = ends.from < ends.to ? ends.from : ends.to, half = t->leaving[low];
    while (head_of(t, half) != ends.from + ends.to - low) half = turn(t, half);
    return low == ends.from ? half : t->halves[half].twin;
}

/* Lists the edges that the line between two vertices crosses, up to the first vertex that is on it. */
static bool find_crossed(triangulator *t, vertex_pair link, uint32_t *reached) {
    luar_lattice_cell a = cell_at(t, link.from), b = cell_at(t, link.to);
    uint32_t half = t->leaving[link.from];
    for (;; half = turn(t, half)) {
        *reached = head_of(t, half);
        int64_t side = cell_orientation(a, b, cell_at(t, *reached));
        if (side == 0 && cell_progress(a, b, cell_at(t, *reached)) > 0) return true;
        if (side < 0 && cell_orientation(a, b, apex_of(t, half)) > 0) break;
    }
    for (half = half_next(half);;) {
        if (t->halves[half].is_constrained) return luar_fail(t->error, "the outline cannot be triangulated");
        vertex_pair ends = {t->halves[half].origin, head_of(t, half)};
        if (!LUAR_PUSH(t->crossed, ends)) return luar_out_of_memory(t->error);
        half = t->halves[half].twin;
        *reached = t->halves[half_previous(half)].origin;
        int64_t side = cell_orientation(a, b, cell_at(t, *reached));
        if (side == 0) return true;
        half = side > 0 ? half_next(half) : half_previous(half);
    }
}

static bool separates(luar_lattice_cell a, luar_lattice_cell b, luar_lattice_cell c, luar_lattice_cell d) {
    return (__int128_t)cell_orientation(a, b, c) * cell_orientation(a, b, d) < 0;
}

/* Goes round the crossed edges until none is left. One of them can always be flipped. */
static bool flip_crossed(triangulator *t, luar_lattice_cell a, luar_lattice_cell b) {
    while (t->crossed.count > 0) {
        size_t kept = 0;
        for (size_t i = 0; i < t->crossed.count; i++) {
            vertex_pair ends = t->crossed.items[i];
            uint32_t half = half_between(t, ends), twin = t->halves[half].twin;
            if (separates(apex_of(t, half), apex_of(t, twin), start_of(t, half), start_of(t, twin))) {
                uint32_t diagonal = half_previous(half);
                if (!flip(t, half) || !check_later(t, diagonal)) return false;
                ends = (vertex_pair){t->halves[diagonal].origin, head_of(t, diagonal)};
            }
            if (separates(a, b, cell_at(t, ends.from), cell_at(t, ends.to))) t->crossed.items[kept++] = ends;
        }
        t->crossed.count = kept;
        if (!luar_check_stop(t->error)) return false;
    }
    return true;
}

static void constrain(luar_half_edge *half, uint32_t edge, int winding) {
    half->is_constrained = true;
    half->winding += winding;
    if (winding != 0) half->edge = edge;
}

static bool insert_link(triangulator *t, luar_graph_link link, int winding) {
    for (uint32_t from = link.from, reached = 0; from != link.to; from = reached) {
        if (!find_crossed(t, (vertex_pair){from, link.to}, &reached) ||
            !flip_crossed(t, cell_at(t, from), cell_at(t, reached)))
            return false;
        luar_half_edge *half = &t->halves[half_between(t, (vertex_pair){from, reached})];
        constrain(half, link.edge, winding);
        constrain(&t->halves[half->twin], link.edge, -winding);
        if (!restore_delaunay(t)) return false;
    }
    return true;
}

/* Spreads winding numbers from a triangle at the outer corner, where it is zero. */
static bool fill(triangulator *t, luar_fill_rule rule) {
    enum { UNKNOWN = INT32_MIN };
    uint32_t count = t->made->half_count / 3, first = t->leaving[t->made->graph.vertices.count - 1] / 3;
    int32_t *windings = luar_allocate(count, sizeof *windings);
    uint32_t *queue = luar_allocate(count, sizeof *queue), queued = 0;
    t->made->is_filled = luar_allocate(count, sizeof(bool));
    bool ok = windings && queue && t->made->is_filled;
    if (ok) {
        for (uint32_t i = 0; i < count; i++) windings[i] = i == first ? 0 : UNKNOWN;
        queue[queued++] = first;
    }
    for (uint32_t done = 0; done < queued; done++) {
        uint32_t triangle = queue[done];
        t->made->is_filled[triangle] =
            (rule == LUAR_EVEN_ODD ? windings[triangle] % 2 : windings[triangle]) != 0;
        for (uint32_t half = 3 * triangle; half < 3 * triangle + 3; half++) {
            uint32_t twin = t->halves[half].twin;
            if (twin == LUAR_NO_INDEX || windings[twin / 3] != UNKNOWN) continue;
            windings[twin / 3] = windings[triangle] - t->halves[half].winding;
            queue[queued++] = twin / 3;
        }
    }
    luar_free(windings);
    luar_free(queue);
    return ok || luar_out_of_memory(t->error);
}

static bool begin(triangulator *t) {
    enum { FAR = 4 << LUAR_LATTICE_BITS };
    static const luar_lattice_cell corners[3] = {{-FAR, -FAR}, {FAR, -FAR}, {0, FAR}};
    luar_planar_graph *graph = &t->made->graph;
    t->halves = t->made->halves = luar_allocate(3 + 6 * graph->vertices.count, sizeof *t->halves);
    t->leaving = luar_allocate(graph->vertices.count + 3, sizeof *t->leaving);
    if (!t->halves || !t->leaving || !LUAR_RESERVE(graph->vertices, 3)) return luar_out_of_memory(t->error);
    for (uint32_t i = 0; i < 3; i++) {
        place(t, t->made->half_count++, free_half((uint32_t)graph->vertices.count, LUAR_NO_INDEX));
        graph->vertices.items[graph->vertices.count++] = (luar_graph_vertex){.cell = corners[i]};
    }
    return true;
}

bool luar_triangulate_edges(luar_triangulation *made, const luar_edges *edges, const luar_lattice *lattice,
                            luar_fill_rule rule, luar_error *error) {
    triangulator t = {.made = made, .error = error};
    const luar_planar_graph *graph = &made->graph;
    bool ok = luar_snap_round(&made->graph, edges, lattice, error) && begin(&t);
    for (uint32_t i = 0; ok && i + 3 < graph->vertices.count; i++)
        ok = luar_check_stop(error) && insert_vertex(&t, i);
    for (size_t i = 0; ok && i < graph->links.count; i++)
        ok = insert_link(&t, graph->links.items[i], !edges->items[graph->links.items[i].edge].is_crease);
    ok = ok && fill(&t, rule);
    luar_free(t.leaving);
    luar_free(t.unchecked.items);
    luar_free(t.crossed.items);
    return ok;
}

void luar_triangulation_free(luar_triangulation *triangulation) {
    luar_planar_graph_free(&triangulation->graph);
    luar_free(triangulation->halves);
    luar_free(triangulation->is_filled);
    *triangulation = (luar_triangulation){0};
}

luar_edge luar_boundary_edge(const luar_triangulation *t, const luar_edges *edges, uint32_t half) {
    const luar_edge *whole = &edges->items[t->halves[half].edge];
    luar_edge part = {.from = half_start(t, half), .to = half_start(t, half_next(half))};
    double sign = copysign(1, xy_dot(xy_sub(part.to, part.from), xy_sub(whole->to, whole->from)));
    for (int i = 0; i < 2; i++) {
        double along = xy_nearest(whole->from, whole->to, i ? part.to : part.from);
        part.normals[i] = xy_scale(edge_normal_at(whole, along), sign);
        part.around[i] = whole->around[0] + along * (whole->around[1] - whole->around[0]);
    }
    return part;
}
