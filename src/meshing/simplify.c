/* In place of a priority queue, passes over the vertices collapse the edges that cost less than a rising
 * limit. Regions of the mesh first do that each on their own, within one thread's cache, and leave their
 * borders. */
#include "meshing/simplify.h"

#include "base/workers.h"
#include "meshing/remeshing.h"

#include <float.h>

enum { LEVELS = 9, REGION_VERTICES = 8192, REGIONS_PER_ROUND = 64 };

typedef struct vertex_schedule {
    float least_untried; /* the cost of its cheapest edge that has not been refused */
    uint32_t last_pass;  /* in which it moved */
    bool has_refusals;
    bool is_locked; /* it has a neighbour in another region */
} vertex_schedule;

typedef struct region {
    uint32_t *vertices;
    size_t count;
    uint32_t pass;
} region;

typedef struct simplifier {
    luar_remesher mesh;
    double size;
    vertex_schedule *schedules;
    uint32_t *vertices; /* region by region */
    LUAR_ARRAY(region) regions;
    size_t first_region; /* of this round */
} simplifier;

static luar_vec3 position_of(const simplifier *s, uint32_t vertex) {
    return s->mesh.edges->mesh->vertices.items[vertex].position;
}

/* The mean square error at the better end, in allowed distances. */
static float cost_of(const simplifier *s, uint32_t from, uint32_t to) {
    const luar_remeshed_vertex *a = &s->mesh.states[from], *b = &s->mesh.states[to];
    luar_plane_sum planes = plane_sum_add(a->planes, b->planes);
    luar_vec3 p = position_of(s, from), q = position_of(s, to), along = vec3_sub(q, p);
    double at_p = plane_sum_at(&planes, p), at_q = plane_sum_at(&planes, q);
    /* As if nothing were quite flat, so that short edges go first there too. */
    double sag = vec3_dot(along, along) / (20 * s->size);
    return (float)(((at_p < at_q ? at_p : at_q) / (a->area + b->area) + sag * sag) /
                   (s->mesh.distance * s->mesh.distance));
}

/* Tries the vertex's edges that cost up to the limit, cheapest first. */
static bool collapse_at(simplifier *s, uint32_t vertex, float limit, uint32_t pass) {
    const luar_half_edges *edges = s->mesh.edges;
    vertex_schedule *own = &s->schedules[vertex];
    if (own->has_refusals && s->mesh.states[vertex].has_changed) *own = (vertex_schedule){0};
    if (own->is_locked || own->least_untried > limit) return false;
    struct {
        uint32_t edge;
        float cost;
    } choices[LUAR_MAX_RING];
    int count = 0;
    float least_left = INFINITY;
    FOR_EACH_EDGE_AROUND (edge, edges, edges->leaving[vertex]) {
        const vertex_schedule *other = &s->schedules[edge_to(edges, edge)];
        float cost = other->is_locked ? INFINITY : cost_of(s, vertex, edge_to(edges, edge));
        if (cost < own->least_untried) continue;
        if (cost > limit || other->last_pass == pass) {
            if (cost < least_left) least_left = cost;
        } else if (count < LUAR_MAX_RING) {
            int place = count++;
            for (; place > 0 && choices[place - 1].cost > cost; place--) choices[place] = choices[place - 1];
            choices[place].edge = edge;
            choices[place].cost = cost;
        }
    }
    for (int i = 0; i < count; i++) {
        if (!luar_try_collapse(&s->mesh, choices[i].edge)) continue;
        *own = (vertex_schedule){.last_pass = pass};
        return true;
    }
    own->least_untried = least_left;
    own->has_refusals |= count > 0;
    s->mesh.states[vertex].has_changed = false;
    return false;
}

/* Passes at one level go on while they do much. The last level has no limit, and goes on to the end. */
static void run_level(simplifier *s, region *r, int level) {
    bool is_last = level == LEVELS - 1;
    float limit = is_last ? FLT_MAX : ldexpf(1, 2 * (level - LEVELS + 3));
    for (size_t collapses = SIZE_MAX; collapses > (is_last ? 0 : r->count / 16);) {
        size_t kept = 0;
        collapses = 0;
        r->pass++;
        for (size_t i = 0; i < r->count; i++) {
            if (i % REGION_VERTICES == 0 && luar_is_stopping()) return;
            if (s->mesh.edges->leaving[r->vertices[i]] == LUAR_NO_EDGE) continue;
            r->vertices[kept++] = r->vertices[i];
            collapses += collapse_at(s, r->vertices[i], limit, r->pass);
        }
        r->count = kept;
    }
}

static bool is_free(const simplifier *s, uint32_t edge) {
    return !s->schedules[edge_from(s->mesh.edges, edge)].is_locked;
}

static uint32_t free_edge_of(const simplifier *s, uint32_t vertex) {
    return s->schedules[vertex].is_locked ? LUAR_NO_EDGE : s->mesh.edges->leaving[vertex];
}

/* Crossings near a corner of a cell are very close together. */
static void collapse_short_edges(simplifier *s, const region *r) {
    const luar_half_edges *edges = s->mesh.edges;
    double longest = LUAR_SHORT_EDGE * s->mesh.distance;
    for (size_t i = 0; i < r->count; i++)
        FOR_EACH_EDGE_AROUND (edge, edges, free_edge_of(s, r->vertices[i])) {
            luar_vec3 along = vec3_sub(position_of(s, edge_to(edges, edge)), position_of(s, r->vertices[i]));
            if (vec3_dot(along, along) < longest * longest && is_free(s, edge_next(edge)) &&
                luar_try_collapse(&s->mesh, edge))
                break;
        }
}

/* Takes each triangle once, from its first corner. */
static size_t mend_triangles(simplifier *s, const region *r) {
    const luar_half_edges *edges = s->mesh.edges;
    size_t mended = 0;
    for (size_t i = 0; i < r->count; i++)
        FOR_EACH_EDGE_AROUND (edge, edges, free_edge_of(s, r->vertices[i])) {
            if (edge % 3 > 0 || !is_free(s, edge + 1) || !is_free(s, edge + 2) ||
                !luar_mend_triangle(&s->mesh, edge / 3))
                continue;
            mended++;
            break;
        }
    return mended;
}

static void simplify_region(simplifier *s, region *r) {
    collapse_short_edges(s, r);
    for (int level = 0; level < LEVELS - 1; level++) {
        if (level % 3 == 0) mend_triangles(s, r);
        run_level(s, r, level);
    }
}

static bool region_job(void *context, size_t index, int worker) {
    (void)worker;
    simplifier *s = context;
    simplify_region(s, &s->regions.items[s->first_region + index]);
    return true;
}

/* Halves the vertices' box until each part has few enough. */
static bool add_regions(simplifier *s, uint32_t *vertices, size_t count) {
    luar_box box = box_empty();
    for (size_t i = 0; i < count; i++) box = box_with_point(box, position_of(s, vertices[i]));
    luar_vec3 size = vec3_sub(box.max, box.min);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    size_t lower = 0;
    for (size_t i = 0; count > REGION_VERTICES && i < count; i++) {
        uint32_t vertex = vertices[i];
        if (position_of(s, vertex).axis[axis] >= box_center(box).axis[axis]) continue;
        vertices[i] = vertices[lower];
        vertices[lower++] = vertex;
    }
    if (lower == 0) return LUAR_PUSH(s->regions, ((region){vertices, count, 0}));
    return add_regions(s, vertices, lower) && add_regions(s, vertices + lower, count - lower);
}

static bool divide(simplifier *s) {
    const luar_draft *mesh = s->mesh.edges->mesh;
    for (uint32_t i = 0; i < mesh->vertices.count; i++) s->vertices[i] = i;
    uint32_t *region_of = luar_allocate(mesh->vertices.count, sizeof *region_of);
    bool ok = region_of && add_regions(s, s->vertices, mesh->vertices.count);
    for (uint32_t r = 0; ok && r < s->regions.count; r++)
        for (size_t i = 0; i < s->regions.items[r].count; i++) region_of[s->regions.items[r].vertices[i]] = r;
    for (uint32_t edge = 0; ok && edge < 3 * mesh->triangles.count; edge++) {
        uint32_t from = edge_from(s->mesh.edges, edge);
        s->schedules[from].is_locked |= region_of[from] != region_of[edge_to(s->mesh.edges, edge)];
    }
    luar_free(region_of);
    return ok;
}

/* Unlocks the borders, and has the vertices on and beside them start again. */
static region join_regions(simplifier *s) {
    const luar_half_edges *edges = s->mesh.edges;
    region whole = {s->vertices, 0, 0};
    for (uint32_t vertex = 0; vertex < edges->mesh->vertices.count; vertex++) {
        if (edges->leaving[vertex] == LUAR_NO_EDGE) continue;
        whole.vertices[whole.count++] = vertex;
        s->schedules[vertex].last_pass = 0;
        if (!s->schedules[vertex].is_locked) continue;
        s->schedules[vertex].is_locked = false;
        FOR_EACH_EDGE_AROUND (edge, edges, edges->leaving[vertex])
            s->schedules[edge_to(edges, edge)].least_untried = 0;
    }
    return whole;
}

static bool simplify(simplifier *s, luar_meshing_stage stage, luar_error *error) {
    for (; s->first_region < s->regions.count; s->first_region += REGIONS_PER_ROUND) {
        if (!stage_report(stage, 0.7 * (double)s->first_region / (double)s->regions.count, error))
            return false;
        size_t left = s->regions.count - s->first_region;
        luar_run_jobs(region_job, s, left < REGIONS_PER_ROUND ? left : REGIONS_PER_ROUND,
                      stage.job->effort.threads);
    }
    if (!stage_report(stage, 0.7, error)) return false;
    region whole = join_regions(s);
    simplify_region(s, &whole);
    do {
        if (!stage_report(stage, 0.85, error)) return false;
        run_level(s, &whole, LEVELS - 1);
    } while (mend_triangles(s, &whole) > 0);
    if (!stage_report(stage, 0.95, error)) return false;
    for (size_t i = 0; i < whole.count; i++) luar_settle_vertex(&s->mesh, whole.vertices[i]);
    return true;
}

bool luar_simplify(luar_half_edges *edges, double distance, double size, luar_meshing_stage stage,
                   luar_error *error) {
    size_t count = edges->mesh->vertices.count;
    simplifier s = {.mesh = {.edges = edges, .distance = distance},
                    .size = size,
                    .schedules = luar_allocate_zeroed(count, sizeof *s.schedules),
                    .vertices = luar_allocate(count, sizeof *s.vertices)};
    bool ok = s.schedules && s.vertices && luar_remesher_begin(&s.mesh) && divide(&s)
                  ? simplify(&s, stage, error)
                  : luar_out_of_memory(error);
    luar_remesher_end(&s.mesh);
    luar_free(s.schedules);
    luar_free(s.vertices);
    luar_free(s.regions.items);
    return ok;
}
