/* Error quadrics of the solid's tangent planes order the collapses and place the vertices, which so land on
 * its edges and corners. The bound comes from samples: each triangle lists the old vertices that are near it.
 * In place of a priority queue, passes over the vertices take the edges that cost less than a rising limit.
 */
#include "meshing/simplify.h"

#include "meshing/plane_sum.h"
#include "meshing/triangle.h"
#include "scene/rounding.h"

#include <float.h>
#include <string.h>

enum { MAX_RING = 48, LEVELS = 9, VERTICES_PER_REPORT = 1 << 14 };

#define NO_SAMPLE UINT32_MAX
#define FLAT_WEIGHT 1e3   /* so that a vertex between a flat face and a curved one stays in the plane */
#define SLIVER (1.0 / 64) /* a triangle's height, as a share of the allowed distance */
#define SHORT_EDGE 0.25   /* likewise */
#define BORDER_SHIFT 3    /* likewise */
#define FACING_COSINE 0.8 /* between a triangle's normal and the surface's */

typedef struct sample {
    luar_vec3 position;
    float reach;
    float disc[3]; /* along the surface's normal, and as long as the radius of what it stands for */
    luar_appearance appearance;
    uint32_t next; /* in its triangle's list */
    bool is_past_border, would_be_past_border;
    uint8_t owner; /* the place in a ring that it would go to */
} sample;

typedef struct vertex_state {
    luar_plane_sum planes;
    double area;
    float least_untried; /* the cost of its cheapest edge that has not been refused */
    uint32_t last_pass;  /* in which it moved */
    bool has_refusals;
} vertex_state;

typedef struct simplifier {
    luar_half_edges *edges;
    luar_draft_vertex *vertices;
    luar_draft_triangle *triangles;
    vertex_state *states;
    LUAR_ARRAY(sample) samples;
    uint32_t *first_samples; /* of each triangle */
    double distance, size;
    uint32_t pass;
} simplifier;

/* The triangles that a change affects, each by one of its half-edges. Those that it removes come last. */
typedef struct ring {
    int count, removed_count;
    uint32_t edges[MAX_RING + 2];
    luar_placed_triangle placed[MAX_RING];
} ring;

typedef struct collapse {
    uint32_t edge;
    float cost;
    luar_vec3 position;
} collapse;

static luar_vec3 position_at(const simplifier *s, uint32_t edge) {
    return s->vertices[edge_from(s->edges, edge)].position;
}

static luar_placed_triangle placed_with(const simplifier *s, uint32_t edge, luar_vec3 from) {
    return triangle_placed(from, position_at(s, edge_next(edge)), position_at(s, edge_previous(edge)));
}

/* False if the collapse would change the topology, or leave too many triangles at one vertex. */
static bool find_ring(const simplifier *s, uint32_t edge, ring *r) {
    const luar_half_edges *edges = s->edges;
    uint32_t sides[2] = {edge, edges->twins[edge]};
    int first_count = 0;
    r->count = 0;
    r->removed_count = 2;
    for (int i = 0; i < 2; i++) {
        first_count = r->count;
        for (uint32_t e = edge_turn(edges, sides[i]); e != edge_next(sides[1 - i]); e = edge_turn(edges, e)) {
            if (r->count == MAX_RING) return false;
            for (int k = 0; k < first_count; k++)
                if (edge_to(edges, r->edges[k]) == edge_to(edges, e)) return false;
            r->edges[r->count++] = e;
        }
    }
    r->edges[r->count] = sides[0];
    r->edges[r->count + 1] = sides[1];
    return r->count >= 3;
}

/* From 1 for a triangle that faces the same way as the surface, down to -2 for one with next to no area. */
static double soundness(const simplifier *s, const luar_placed_triangle *placed, uint32_t triangle) {
    if (placed->height < SLIVER * s->distance) return -2;
    return vec3_dot(placed->normal, vec3_of(s->triangles[triangle].normal));
}

/* An unsound triangle may get no worse, and a sliver no longer. */
static bool keeps_facing(const simplifier *s, uint32_t edge, const luar_placed_triangle *after) {
    double new = soundness(s, after, edge / 3);
    if (new >= FACING_COSINE) return true;
    luar_placed_triangle before = placed_with(s, edge, position_at(s, edge));
    double old = soundness(s, &before, edge / 3);
    if (old > -2) return new >= old - 1e-6;
    return new > 0 || vec3_length(vec3_sub(after->corners[0], before.corners[0])) < SHORT_EDGE * s->distance;
}

/* The sample stands for a disc of the surface, whose rim is farther from a triangle that slants. */
static double reach_for(const sample *at, const luar_placed_triangle *triangle) {
    return at->reach - vec3_length(vec3_cross(vec3_of(at->disc), triangle->normal));
}

/* The place in the ring of a triangle that is near enough, or -1. The search spreads out from `start`. */
static int find_near(const ring *r, int start, const sample *at) {
    for (int pass = 0; pass < 2; pass++)
        for (int step = 0; step < r->count; step++) {
            int i = start + (step % 2 ? r->count - (step + 1) / 2 : step / 2);
            while (i >= r->count) i -= r->count;
            const luar_placed_triangle *placed = &r->placed[i];
            if (pass == 0 ? triangle_is_under(placed, at->position, at->reach) &&
                                triangle_is_under(placed, at->position, reach_for(at, placed))
                          : triangle_is_near(placed, at->position, reach_for(at, placed)))
                return i;
        }
    return -1;
}

/* Contouring leaves a ragged border between appearances, so that may shift farther than the surface. The
 * triangle under a sample that it has passed may be outside the ring. */
static bool find_owner(const simplifier *s, const ring *r, int start, sample *at) {
    int near = find_near(r, start, at);
    if (near < 0 && !at->is_past_border) return false;
    for (int step = 0; step < r->count; step++) {
        int i = step + (near < 0 ? 0 : near);
        if (i >= r->count) i -= r->count;
        if (!appearances_match(&at->appearance, &s->triangles[r->edges[i] / 3].appearance) ||
            (i != near && !triangle_is_near(&r->placed[i], at->position, BORDER_SHIFT * s->distance)))
            continue;
        at->owner = (uint8_t)i;
        at->would_be_past_border = i != near;
        return true;
    }
    return false;
}

/* Planes can meet far from the surface, as beyond a sharp tip that is cut off. */
static bool is_near_ring(const simplifier *s, const ring *r, luar_vec3 p, double reach) {
    for (int i = r->count + r->removed_count; i-- > 0;) {
        luar_placed_triangle before = placed_with(s, r->edges[i], position_at(s, r->edges[i]));
        if (triangle_is_near(&before, p, reach)) return true;
    }
    return false;
}

static bool find_owners(const simplifier *s, const ring *r) {
    for (int i = r->count + r->removed_count; i-- > 0;)
        for (uint32_t k = s->first_samples[r->edges[i] / 3]; k != NO_SAMPLE; k = s->samples.items[k].next)
            if (!find_owner(s, r, i, &s->samples.items[k])) return false;
    return true;
}

/* Whether the half-edges of the ring could all start at p. */
static bool fits(const simplifier *s, ring *r, luar_vec3 p) {
    for (int i = 0; i < r->count; i++) {
        r->placed[i] = placed_with(s, r->edges[i], p);
        if (!keeps_facing(s, r->edges[i], &r->placed[i])) return false;
    }
    return find_owners(s, r) && is_near_ring(s, r, p, s->distance);
}

/* Moves the samples of the ring to their owners, and lets the vertices try again. */
static void hand_over(simplifier *s, const ring *r) {
    int count = r->count + r->removed_count;
    uint32_t lists[MAX_RING + 2];
    for (int i = 0; i < count; i++) {
        lists[i] = s->first_samples[r->edges[i] / 3];
        s->first_samples[r->edges[i] / 3] = NO_SAMPLE;
        vertex_state *neighbour = &s->states[edge_to(s->edges, r->edges[i])];
        if (neighbour->has_refusals) neighbour->least_untried = 0, neighbour->has_refusals = false;
    }
    for (int i = 0; i < count; i++)
        for (uint32_t k = lists[i], next = 0; k != NO_SAMPLE; k = next) {
            sample *at = &s->samples.items[k];
            uint32_t *first = &s->first_samples[r->edges[at->owner] / 3];
            next = at->next;
            at->is_past_border = at->would_be_past_border;
            at->next = *first;
            *first = k;
        }
}

static void apply(simplifier *s, const ring *r, uint32_t edge, luar_vec3 p) {
    hand_over(s, r);
    uint32_t kept = edge_from(s->edges, edge);
    const vertex_state *a = &s->states[kept], *b = &s->states[edge_to(s->edges, edge)];
    s->states[kept] =
        (vertex_state){plane_sum_add(a->planes, b->planes), a->area + b->area, 0, s->pass, false};
    s->vertices[kept].position = p;
    luar_collapse_edge(s->edges, edge);
}

static collapse plan(const simplifier *s, uint32_t edge) {
    const vertex_state *a = &s->states[edge_from(s->edges, edge)], *b = &s->states[edge_to(s->edges, edge)];
    luar_plane_sum planes = plane_sum_add(a->planes, b->planes);
    luar_vec3 start = position_at(s, edge), along = vec3_sub(position_at(s, edge_next(edge)), start);
    double area = a->area + b->area;
    luar_vec3 p = plane_sum_minimum(&planes, vec3_along(start, along, b->area / area), 1e-3 * area);
    /* As if nothing were quite flat, so that short edges go first there too. */
    double sag = vec3_dot(along, along) / (20 * s->size);
    return (collapse){
        edge, (float)((plane_sum_at(&planes, p) / area + sag * sag) / (s->distance * s->distance)), p};
}

/* On a flat face either end is as good as the middle, and may keep a border or avoid a fold. */
static bool try_collapse(simplifier *s, const collapse *c) {
    ring r;
    if (!find_ring(s, c->edge, &r)) return false;
    const vertex_state *a = &s->states[edge_from(s->edges, c->edge)],
                       *b = &s->states[edge_to(s->edges, c->edge)];
    luar_plane_sum planes = plane_sum_add(a->planes, b->planes);
    double most = plane_sum_at(&planes, c->position) + 0.01 * s->distance * s->distance * (a->area + b->area);
    luar_vec3 choices[3] = {c->position, position_at(s, c->edge), position_at(s, edge_next(c->edge))};
    for (int i = 0; i < 3; i++) {
        if (plane_sum_at(&planes, choices[i]) > most || !fits(s, &r, choices[i])) continue;
        apply(s, &r, c->edge, choices[i]);
        return true;
    }
    return false;
}

/* Tries the vertex's edges that cost up to the limit, cheapest first. */
static bool collapse_at(simplifier *s, uint32_t vertex, float limit) {
    vertex_state *state = &s->states[vertex];
    collapse choices[MAX_RING];
    int count = 0;
    float least_left = INFINITY;
    FOR_EACH_EDGE_AROUND (edge, s->edges, s->edges->leaving[vertex]) {
        collapse c = plan(s, edge);
        if (c.cost < state->least_untried) continue;
        if (c.cost > limit || s->states[edge_to(s->edges, edge)].last_pass == s->pass) {
            if (c.cost < least_left) least_left = c.cost;
        } else if (count < MAX_RING) {
            int place = count++;
            for (; place > 0 && choices[place - 1].cost > c.cost; place--)
                choices[place] = choices[place - 1];
            choices[place] = c;
        }
    }
    for (int i = 0; i < count; i++)
        if (try_collapse(s, &choices[i])) return true;
    state->least_untried = least_left;
    state->has_refusals |= count > 0;
    return false;
}

/* Flips an edge of an unsound triangle, if both would then be sound parts of the face beyond that edge. */
static bool try_flip(simplifier *s, uint32_t edge) {
    uint32_t twin = s->edges->twins[edge], own = edge_previous(edge), beyond = edge_previous(twin);
    FOR_EACH_EDGE_AROUND (other, s->edges, own)
        if (edge_to(s->edges, other) == edge_from(s->edges, beyond)) return false;
    ring r;
    r.count = 2, r.removed_count = 0;
    for (int i = 0; i < 2; i++) {
        r.edges[i] = i ? twin : edge;
        r.placed[i] = triangle_placed(position_at(s, i ? beyond : own), position_at(s, i ? own : beyond),
                                      position_at(s, i ? edge : twin));
        if (soundness(s, &r.placed[i], twin / 3) < FACING_COSINE) return false;
    }
    luar_draft_triangle *triangle = &s->triangles[edge / 3];
    if (!appearances_match(&triangle->appearance, &s->triangles[twin / 3].appearance) || !find_owners(s, &r))
        return false;
    memcpy(triangle->normal, s->triangles[twin / 3].normal, sizeof triangle->normal);
    hand_over(s, &r);
    luar_flip_edge(s->edges, edge);
    for (int i = 0; i < 2; i++) s->states[edge_from(s->edges, r.edges[i])].least_untried = 0;
    return true;
}

static size_t flip_unsound_triangles(simplifier *s) {
    size_t flips = 0;
    for (uint32_t edge = 0; edge < 3 * s->edges->mesh->triangles.count; edge += 3) {
        if (s->triangles[edge / 3].is_removed) continue;
        luar_placed_triangle placed = placed_with(s, edge, position_at(s, edge));
        if (soundness(s, &placed, edge / 3) < FACING_COSINE)
            flips += try_flip(s, edge) || try_flip(s, edge + 1) || try_flip(s, edge + 2);
    }
    return flips;
}

/* Crossings near a corner of a cell are very close together. */
static void collapse_short_edges(simplifier *s) {
    for (uint32_t edge = 0; edge < 3 * s->edges->mesh->triangles.count; edge++) {
        if (s->triangles[edge / 3].is_removed || s->edges->twins[edge] < edge) continue;
        luar_vec3 along = vec3_sub(position_at(s, edge_next(edge)), position_at(s, edge));
        if (vec3_length(along) >= SHORT_EDGE * s->distance) continue;
        collapse c = plan(s, edge);
        try_collapse(s, &c);
    }
}

/* A vertex may have stayed at one end of an edge, or been held back by damping. This puts corners exactly. */
static void settle_vertex(simplifier *s, uint32_t vertex) {
    ring r;
    r.count = r.removed_count = 0;
    FOR_EACH_EDGE_AROUND (edge, s->edges, s->edges->leaving[vertex]) {
        if (r.count == MAX_RING) return;
        r.edges[r.count++] = edge;
    }
    const vertex_state *state = &s->states[vertex];
    luar_vec3 p = s->vertices[vertex].position;
    for (int step = 0; step < 4; step++) p = plane_sum_minimum(&state->planes, p, 1e-4 * state->area);
    if (r.count == 0 || !fits(s, &r, p)) return;
    hand_over(s, &r);
    s->vertices[vertex].position = p;
}

/* The first vertex of the triangle, from this edge on, whose tangent plane is known. */
static const luar_draft_vertex *crossing_at(const simplifier *s, uint32_t edge) {
    const luar_draft_vertex *vertex = &s->vertices[edge_from(s->edges, edge)];
    return vec3_dot(vertex->normal, vertex->normal) > 0 ? vertex : crossing_at(s, edge_next(edge));
}

static double disc_radius(const simplifier *s, uint32_t vertex) {
    double longest = 0;
    FOR_EACH_EDGE_AROUND (edge, s->edges, s->edges->leaving[vertex]) {
        luar_vec3 along = vec3_sub(position_at(s, edge_next(edge)), s->vertices[vertex].position);
        if (vec3_dot(along, along) > longest) longest = vec3_dot(along, along);
    }
    return 0.3 * sqrt(longest);
}

/* Gives the vertex the planes of its triangles, and a sample for each appearance among them. */
static bool start_vertex(simplifier *s, uint32_t number) {
    const luar_draft_vertex *vertex = &s->vertices[number];
    vertex_state *state = &s->states[number];
    luar_vec3 disc = vec3_scale(vertex->normal, disc_radius(s, number));
    const luar_appearance *sampled = NULL;
    FOR_EACH_EDGE_AROUND (edge, s->edges, s->edges->leaving[number]) {
        const luar_draft_triangle *triangle = &s->triangles[edge / 3];
        double area =
            vec3_length(draft_area_vector(s->edges->mesh, triangle)) + 1e-4 * s->distance * s->distance;
        const luar_draft_vertex *known = crossing_at(s, edge);
        state->planes =
            plane_sum_add(state->planes, plane_sum_of(known->position, known->normal,
                                                      triangle->is_flat ? FLAT_WEIGHT * area : area));
        state->area += area;
        if (sampled && appearances_match(sampled, &triangle->appearance)) continue;
        sampled = &triangle->appearance;
        sample at = {vertex->position, (float)(s->distance * vertex->share), .appearance = *sampled,
                     .next = s->first_samples[edge / 3]};
        round_vec3(at.disc, disc);
        s->first_samples[edge / 3] = (uint32_t)s->samples.count;
        if (!LUAR_PUSH(s->samples, at)) return false;
    }
    return true;
}

/* Passes at one level go on while they do much. The last level has no limit, and goes on to the end. */
static bool run_level(simplifier *s, int level, uint32_t *live, size_t *live_count, luar_meshing_stage stage,
                      luar_error *error) {
    float limit = level == LEVELS - 1 ? FLT_MAX : ldexpf(1, 2 * (level - LEVELS + 3));
    for (size_t collapses = SIZE_MAX; collapses > (level == LEVELS - 1 ? 0 : *live_count / 16);) {
        size_t kept = 0;
        collapses = 0;
        s->pass++;
        for (size_t i = 0; i < *live_count; i++) {
            if (i % VERTICES_PER_REPORT == 0 &&
                !stage_report(stage, 1 - (double)*live_count / (double)s->edges->mesh->vertices.count, error))
                return false;
            if (s->edges->leaving[live[i]] == LUAR_NO_EDGE) continue;
            uint32_t vertex = live[kept++] = live[i];
            if (s->states[vertex].least_untried <= limit) collapses += collapse_at(s, vertex, limit);
        }
        *live_count = kept;
    }
    return true;
}

bool luar_simplify(luar_half_edges *edges, double distance, double size, luar_meshing_stage stage,
                   luar_error *error) {
    const luar_draft *mesh = edges->mesh;
    simplifier s = {.edges = edges,
                    .vertices = mesh->vertices.items,
                    .triangles = mesh->triangles.items,
                    .states = luar_allocate_zeroed(mesh->vertices.count, sizeof *s.states),
                    .first_samples = luar_allocate(mesh->triangles.count, sizeof *s.first_samples),
                    .distance = distance,
                    .size = size};
    size_t live_count = mesh->vertices.count;
    uint32_t *live = luar_allocate(live_count, sizeof *live);
    bool ok = (s.states && s.first_samples && live && LUAR_RESERVE(s.samples, live_count)) ||
              luar_out_of_memory(error);
    for (size_t i = 0; ok && i < mesh->triangles.count; i++) s.first_samples[i] = NO_SAMPLE;
    for (uint32_t i = 0; ok && i < live_count; i++)
        ok = start_vertex(&s, live[i] = i) || luar_out_of_memory(error);
    if (ok) collapse_short_edges(&s);
    for (int level = 0; ok && level < LEVELS; level++) {
        flip_unsound_triangles(&s);
        ok = run_level(&s, level, live, &live_count, stage, error);
    }
    while (ok && flip_unsound_triangles(&s) > 0)
        ok = run_level(&s, LEVELS - 1, live, &live_count, stage, error);
    for (size_t i = 0; ok && i < live_count; i++) settle_vertex(&s, live[i]);
    luar_free(s.states);
    luar_free(s.first_samples);
    luar_free(s.samples.items);
    luar_free(live);
    return ok;
}
