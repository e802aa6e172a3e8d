#include "meshing/remeshing.h"

#include "meshing/triangle.h"
#include "scene/rounding.h"

#include <string.h>

#define NO_SAMPLE UINT32_MAX
#define FLAT_WEIGHT 1e3 /* so that a vertex between a flat face and a curved one stays in the plane */

/* In allowed distances. */
#define SLIVER (1.0 / 64) /* a triangle's height */
#define BORDER_SHIFT 3
#define CLUTTER 3 /* the size of a triangle that need not face the right way */
#define EDGE_SAG 1.05

typedef struct luar_mesh_sample {
    luar_vec3 position;
    float reach;
    float disc[3]; /* along the surface's normal, and as long as the radius of what it stands for */
    luar_appearance appearance;
    uint32_t next; /* in its triangle's list */
    bool is_past_border, would_be_past_border;
    uint8_t owner; /* the place in a ring that it would go to */
} sample;

/* The triangles that a change affects, each by one of its half-edges. Those that it removes come last. */
typedef struct ring {
    int count, removed_count;
    uint32_t edges[LUAR_MAX_RING + 2];
    luar_placed_triangle placed[LUAR_MAX_RING];
} ring;

static luar_draft_vertex *vertex_of(const luar_remesher *s, uint32_t number) {
    return &s->edges->mesh->vertices.items[number];
}
static luar_draft_triangle *triangle_of(const luar_remesher *s, uint32_t number) {
    return &s->edges->mesh->triangles.items[number];
}

static luar_vec3 position_at(const luar_remesher *s, uint32_t edge) {
    return vertex_of(s, edge_from(s->edges, edge))->position;
}

static luar_placed_triangle placed_with(const luar_remesher *s, uint32_t edge, luar_vec3 from) {
    return triangle_placed(from, position_at(s, edge_next(edge)), position_at(s, edge_previous(edge)));
}

/* False if the collapse would change the topology, or leave too many triangles at one vertex. */
static bool find_ring(const luar_remesher *s, uint32_t edge, ring *r) {
    const luar_half_edges *edges = s->edges;
    uint32_t sides[2] = {edge, edges->twins[edge]};
    int first_count = 0;
    r->count = 0;
    r->removed_count = 2;
    for (int i = 0; i < 2; i++) {
        first_count = r->count;
        for (uint32_t e = edge_turn(edges, sides[i]); e != edge_next(sides[1 - i]); e = edge_turn(edges, e)) {
            if (r->count == LUAR_MAX_RING) return false;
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
static double soundness(const luar_remesher *s, const luar_placed_triangle *placed, uint32_t triangle) {
    if (placed->height < SLIVER * s->distance) return -2;
    return vec3_dot(placed->normal, vec3_of(triangle_of(s, triangle)->normal));
}

/* An unsound triangle may get no worse, and a sliver no longer. */
static bool keeps_facing(const luar_remesher *s, uint32_t edge, const luar_placed_triangle *after) {
    double now = soundness(s, after, edge / 3);
    if (now >= LUAR_FACING_COSINE) return true;
    luar_placed_triangle before = placed_with(s, edge, position_at(s, edge));
    double old = soundness(s, &before, edge / 3);
    if (old > -2) return now >= old - 1e-6;
    return now > 0 ||
           vec3_length(vec3_sub(after->corners[0], before.corners[0])) < LUAR_SHORT_EDGE * s->distance;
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

static bool is_beside(const luar_remesher *s, const luar_placed_triangle *triangle, const sample *at) {
    return fabs(vec3_dot(vec3_sub(at->position, triangle->corners[0]), triangle->normal)) <= at->reach &&
           triangle_is_near(triangle, at->position, BORDER_SHIFT * s->distance);
}

/* Contouring leaves a ragged border between appearances, so that may shift farther than the surface. The
 * triangle under a sample that it has passed may be outside the ring. */
static bool find_owner(const luar_remesher *s, const ring *r, int start, sample *at) {
    int near = find_near(r, start, at);
    if (near < 0 && !at->is_past_border) return false;
    for (int step = 0; step < r->count; step++) {
        int i = step + (near < 0 ? 0 : near);
        if (i >= r->count) i -= r->count;
        if (!appearances_match(&at->appearance, &triangle_of(s, r->edges[i] / 3)->appearance) ||
            (i != near && !is_beside(s, &r->placed[i], at)))
            continue;
        at->owner = (uint8_t)i;
        at->would_be_past_border = i != near;
        return true;
    }
    return false;
}

/* Planes can meet far from the surface, as beyond a sharp tip that is cut off. */
static bool is_near_ring(const luar_remesher *s, const ring *r, luar_vec3 p, double reach) {
    for (int i = r->count + r->removed_count; i-- > 0;) {
        luar_placed_triangle before = placed_with(s, r->edges[i], position_at(s, r->edges[i]));
        if (triangle_is_near(&before, p, reach)) return true;
    }
    return false;
}

static bool find_owners(const luar_remesher *s, const ring *r) {
    for (int i = r->count + r->removed_count; i-- > 0;)
        for (uint32_t k = s->first_samples[r->edges[i] / 3]; k != NO_SAMPLE; k = s->samples.items[k].next)
            if (!find_owner(s, r, i, &s->samples.items[k])) return false;
    return true;
}

/* An edge between narrow triangles can sag with no sample above it. This measures its middle from the disc of
 * the nearest sample, if there is one near. */
static bool edges_stay_near(const luar_remesher *s, const ring *r) {
    luar_vec3 middles[LUAR_MAX_RING];
    double squares[LUAR_MAX_RING];
    const sample *nearest[LUAR_MAX_RING];
    for (int i = 0; i < r->count; i++) {
        middles[i] = vec3_scale(vec3_add(r->placed[i].corners[0], r->placed[i].corners[1]), 0.5);
        squares[i] = INFINITY;
        nearest[i] = NULL;
    }
    for (int owner = 0; owner < r->count + r->removed_count; owner++)
        for (uint32_t k = s->first_samples[r->edges[owner] / 3]; k != NO_SAMPLE; k = s->samples.items[k].next)
            for (int i = 0; i < r->count; i++) {
                luar_vec3 offset = vec3_sub(middles[i], s->samples.items[k].position);
                double square = vec3_dot(offset, offset);
                if (square < squares[i]) squares[i] = square, nearest[i] = &s->samples.items[k];
            }
    for (int i = 0; i < r->count; i++) {
        if (!nearest[i]) continue;
        luar_vec3 disc = vec3_of(nearest[i]->disc);
        double radius = vec3_length(disc);
        if (squares[i] < 9 * radius * radius && vec3_dot(disc, r->placed[i].normal) > 0.5 * radius &&
            fabs(vec3_dot(disc, vec3_sub(middles[i], nearest[i]->position))) >
                EDGE_SAG * s->distance * radius)
            return false;
    }
    return true;
}

/* Whether the half-edges of the ring could all start at p. */
static bool fits(const luar_remesher *s, ring *r, luar_vec3 p) {
    for (int i = 0; i < r->count; i++) {
        r->placed[i] = placed_with(s, r->edges[i], p);
        if (!keeps_facing(s, r->edges[i], &r->placed[i])) return false;
    }
    return find_owners(s, r) && is_near_ring(s, r, p, s->distance) && edges_stay_near(s, r);
}

/* Moves the samples of the ring to their owners. */
static void hand_over(luar_remesher *s, const ring *r) {
    int count = r->count + r->removed_count;
    uint32_t lists[LUAR_MAX_RING + 2];
    for (int i = 0; i < count; i++) {
        lists[i] = s->first_samples[r->edges[i] / 3];
        s->first_samples[r->edges[i] / 3] = NO_SAMPLE;
        s->states[edge_to(s->edges, r->edges[i])].has_changed = true;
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

static luar_remeshed_vertex merged_ends(const luar_remesher *s, uint32_t edge) {
    const luar_remeshed_vertex *a = &s->states[edge_from(s->edges, edge)],
                               *b = &s->states[edge_to(s->edges, edge)];
    return (luar_remeshed_vertex){plane_sum_add(a->planes, b->planes), a->area + b->area, true};
}

static void collapse(luar_remesher *s, const ring *r, uint32_t edge, const luar_remeshed_vertex *merged,
                     luar_vec3 p) {
    uint32_t kept = edge_from(s->edges, edge);
    hand_over(s, r);
    s->states[kept] = *merged;
    vertex_of(s, kept)->position = p;
    luar_collapse_edge(s->edges, edge);
}

/* On a flat face either end is as good as the best place, and may keep a border or avoid a fold. */
bool luar_try_collapse(luar_remesher *s, uint32_t edge) {
    ring r;
    if (!find_ring(s, edge, &r)) return false;
    luar_remeshed_vertex merged = merged_ends(s, edge);
    luar_vec3 from = position_at(s, edge), to = position_at(s, edge_next(edge));
    luar_vec3 middle =
        vec3_along(from, vec3_sub(to, from), s->states[edge_to(s->edges, edge)].area / merged.area);
    luar_vec3 choices[3] = {plane_sum_minimum(&merged.planes, middle, 1e-3 * merged.area), from, to};
    double most = plane_sum_at(&merged.planes, choices[0]) + 1e-3 * s->distance * s->distance * merged.area;
    for (int i = 0; i < 3; i++) {
        if ((i > 0 && plane_sum_at(&merged.planes, choices[i]) > most) || !fits(s, &r, choices[i])) continue;
        collapse(s, &r, edge, &merged, choices[i]);
        return true;
    }
    return false;
}

/* Flips an edge of an unsound triangle, if both would then be sound parts of the face beyond that edge. */
static bool try_flip(luar_remesher *s, uint32_t edge) {
    uint32_t twin = s->edges->twins[edge], own = edge_previous(edge), beyond = edge_previous(twin);
    FOR_EACH_EDGE_AROUND (other, s->edges, own)
        if (edge_to(s->edges, other) == edge_from(s->edges, beyond)) return false;
    ring r;
    r.count = 2, r.removed_count = 0;
    for (int i = 0; i < 2; i++) {
        r.edges[i] = i ? twin : edge;
        r.placed[i] = triangle_placed(position_at(s, i ? beyond : own), position_at(s, i ? own : beyond),
                                      position_at(s, i ? edge : twin));
        if (soundness(s, &r.placed[i], twin / 3) < LUAR_FACING_COSINE) return false;
    }
    luar_draft_triangle *triangle = triangle_of(s, edge / 3);
    if (!appearances_match(&triangle->appearance, &triangle_of(s, twin / 3)->appearance) ||
        !find_owners(s, &r))
        return false;
    memcpy(triangle->normal, triangle_of(s, twin / 3)->normal, sizeof triangle->normal);
    hand_over(s, &r);
    luar_flip_edge(s->edges, edge);
    for (int i = 0; i < 2; i++) s->states[edge_from(s->edges, r.edges[i])].has_changed = true;
    return true;
}

/* Where the grid could not resolve a knife edge, tiny triangles face any way, and keep each other from being
 * collapsed. This disregards the facing of those. */
static bool collapse_clutter(luar_remesher *s, uint32_t edge) {
    luar_vec3 p = position_at(s, edge);
    ring r;
    if (vec3_length(vec3_sub(position_at(s, edge_next(edge)), p)) > s->distance || !find_ring(s, edge, &r))
        return false;
    for (int i = 0; i < r.count; i++) {
        r.placed[i] = placed_with(s, r.edges[i], p);
        bool is_tiny = true;
        for (int k = 0; k < 3; k++)
            is_tiny &= vec3_length(vec3_sub(r.placed[i].corners[k], p)) < CLUTTER * s->distance;
        if (!is_tiny && !keeps_facing(s, r.edges[i], &r.placed[i])) return false;
    }
    if (!find_owners(s, &r)) return false;
    luar_remeshed_vertex merged = merged_ends(s, edge);
    collapse(s, &r, edge, &merged, p);
    return true;
}

bool luar_mend_triangle(luar_remesher *s, uint32_t triangle) {
    uint32_t first = 3 * triangle;
    luar_placed_triangle placed = placed_with(s, first, position_at(s, first));
    double sound = soundness(s, &placed, triangle);
    for (uint32_t edge = first; sound < LUAR_FACING_COSINE && edge < first + 3; edge++)
        if (try_flip(s, edge)) return true;
    for (uint32_t edge = first; sound < 0 && edge < first + 3; edge++)
        if (collapse_clutter(s, edge) || collapse_clutter(s, s->edges->twins[edge])) return true;
    return false;
}

void luar_settle_vertex(luar_remesher *s, uint32_t vertex) {
    ring r;
    r.count = r.removed_count = 0;
    FOR_EACH_EDGE_AROUND (edge, s->edges, s->edges->leaving[vertex]) {
        if (r.count == LUAR_MAX_RING) return;
        r.edges[r.count++] = edge;
    }
    const luar_remeshed_vertex *state = &s->states[vertex];
    luar_vec3 p = vertex_of(s, vertex)->position;
    for (int step = 0; step < 4; step++) p = plane_sum_minimum(&state->planes, p, 1e-4 * state->area);
    if (r.count == 0 || !fits(s, &r, p)) return;
    hand_over(s, &r);
    vertex_of(s, vertex)->position = p;
}

static bool is_crossing(const luar_draft_vertex *vertex) {
    return vec3_dot(vertex->normal, vertex->normal) > 0;
}

/* The first vertex of the triangle, from this edge on, whose tangent plane is known. */
static const luar_draft_vertex *crossing_at(const luar_remesher *s, uint32_t edge) {
    const luar_draft_vertex *vertex = vertex_of(s, edge_from(s->edges, edge));
    return is_crossing(vertex) ? vertex : crossing_at(s, edge_next(edge));
}

static double disc_radius(const luar_remesher *s, uint32_t vertex) {
    double longest = 0;
    FOR_EACH_EDGE_AROUND (edge, s->edges, s->edges->leaving[vertex]) {
        luar_vec3 along = vec3_sub(position_at(s, edge_next(edge)), vertex_of(s, vertex)->position);
        if (vec3_dot(along, along) > longest) longest = vec3_dot(along, along);
    }
    return 0.3 * sqrt(longest);
}

/* Gives the vertex the planes of its triangles, and a sample for each appearance among them. */
static bool start_vertex(luar_remesher *s, uint32_t number) {
    const luar_draft_vertex *vertex = vertex_of(s, number);
    luar_remeshed_vertex *state = &s->states[number];
    luar_vec3 disc = vec3_scale(vertex->normal, disc_radius(s, number));
    /* A vertex that is not a crossing may be a little off the surface already. */
    double reach = s->distance * vertex->share * (is_crossing(vertex) ? 1 : 0.8);
    const luar_appearance *sampled = NULL;
    FOR_EACH_EDGE_AROUND (edge, s->edges, s->edges->leaving[number]) {
        const luar_draft_triangle *triangle = triangle_of(s, edge / 3);
        double area =
            vec3_length(draft_area_vector(s->edges->mesh, triangle)) + 1e-4 * s->distance * s->distance;
        const luar_draft_vertex *known = crossing_at(s, edge);
        state->planes =
            plane_sum_add(state->planes, plane_sum_of(known->position, known->normal,
                                                      triangle->is_flat ? FLAT_WEIGHT * area : area));
        state->area += area;
        if (sampled && appearances_match(sampled, &triangle->appearance)) continue;
        sampled = &triangle->appearance;
        sample at = {vertex->position, (float)reach, .appearance = *sampled,
                     .next = s->first_samples[edge / 3]};
        round_vec3(at.disc, disc);
        s->first_samples[edge / 3] = (uint32_t)s->samples.count;
        if (!LUAR_PUSH(s->samples, at)) return false;
    }
    return true;
}

bool luar_remesher_begin(luar_remesher *s) {
    const luar_draft *mesh = s->edges->mesh;
    s->states = luar_allocate_zeroed(mesh->vertices.count, sizeof *s->states);
    s->first_samples = luar_allocate(mesh->triangles.count, sizeof *s->first_samples);
    bool ok = s->states && s->first_samples && LUAR_RESERVE(s->samples, mesh->vertices.count);
    for (size_t i = 0; ok && i < mesh->triangles.count; i++) s->first_samples[i] = NO_SAMPLE;
    for (uint32_t i = 0; ok && i < mesh->vertices.count; i++) ok = start_vertex(s, i);
    return ok;
}

void luar_remesher_end(luar_remesher *s) {
    luar_free(s->states);
    luar_free(s->first_samples);
    luar_free(s->samples.items);
}
