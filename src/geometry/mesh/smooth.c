/* Makes normals. Vertices at one position are a point. The triangles round a point form fans, which end at
 * sharp edges, and each fan has one normal: the mean of its triangles', weighted by their angles there. */
#include "geometry/mesh/smooth.h"

#include "base/memory.h"
#include "base/stop.h"
#include "base/workers.h"

#include <stdlib.h>
#include <string.h>

enum {
    POINTS_A_JOB = 1 << 14,
    WELD_BITS = 30,   /* positions are rounded to this many bits of the size, which closes computed seams */
    SMALL_STAR = 16,  /* up to this many triangles round a point are paired without sorting */
    RECENT_COPIES = 8 /* of a vertex, among which a normal is looked for */
};
#define NONE UINT32_MAX

/* Corner 3t + i is corner i of triangle t. */
typedef struct smoother {
    luar_mesh *mesh;
    double least_cosine;
    uint32_t *point_of; /* for each vertex, the first at its position */
    uint32_t *starts;   /* where each point's corners begin in `corners`, and then the end */
    uint32_t *corners;
    float (*normals)[3]; /* for each corner */
} smoother;

/* One triangle round a point. */
typedef struct wedge {
    uint32_t from, to; /* the points at the far ends of its two edges, anticlockwise */
    uint32_t corner, leader;
    luar_vec3 normal, sum;
} wedge;

typedef LUAR_ARRAY(wedge) star;

typedef struct weld_key {
    int32_t axis[3];
} weld_key;

static weld_key key_of(const luar_mesh *mesh, size_t vertex, double scale) {
    luar_vec3 p = vec3_sub(box_nearest(mesh->bounds, mesh->positions[vertex]), mesh->bounds.min);
    return (weld_key){
        {(int32_t)(p.x * scale + 0.5), (int32_t)(p.y * scale + 0.5), (int32_t)(p.z * scale + 0.5)}};
}

bool luar_mesh_find_points(const luar_mesh *mesh, uint32_t *point_of) {
    int exponent = 0, bits = 64 - __builtin_clzll(2 * mesh->vertex_count + 1);
    (void)frexp(vec3_magnitude(vec3_sub(mesh->bounds.max, mesh->bounds.min)) + 1e-100, &exponent);
    double scale = ldexp(1, WELD_BITS - exponent);
    size_t slot_count = (size_t)1 << bits;
    uint32_t *slots = luar_allocate(slot_count, sizeof *slots);
    if (!slots) return false;
    memset(slots, 0xFF, slot_count * sizeof *slots);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        weld_key key = key_of(mesh, vertex, scale);
        uint64_t hash = 0;
        for (int i = 0; i < 3; i++)
            hash = ((hash ^ hash >> 32) + (uint64_t)key.axis[i]) * 0x9E3779B97F4A7C15U;
        size_t slot = hash >> (64 - bits);
        for (; slots[slot] != NONE; slot = (slot + 1) & (slot_count - 1)) {
            weld_key other = key_of(mesh, slots[slot], scale);
            if (memcmp(&key, &other, sizeof key) == 0) break;
        }
        if (slots[slot] == NONE) slots[slot] = vertex;
        point_of[vertex] = slots[slot];
    }
    luar_free(slots);
    return true;
}

/* The vertex that is so many places further round the corner's triangle. */
static uint32_t vertex_after(const luar_mesh *mesh, uint32_t corner, uint32_t places) {
    return mesh->triangles[corner / 3][(corner + places) % 3];
}

/* A counting sort. `starts` begins as zeros. */
static void list_corners(const smoother *s) {
    const uint32_t *vertices = (const uint32_t *)s->mesh->triangles;
    uint32_t count = 3 * (uint32_t)s->mesh->triangle_count;
    for (uint32_t corner = 0; corner < count; corner++) s->starts[s->point_of[vertices[corner]]]++;
    for (size_t point = 1; point <= s->mesh->vertex_count; point++) s->starts[point] += s->starts[point - 1];
    for (uint32_t corner = count; corner-- > 0;)
        s->corners[--s->starts[s->point_of[vertices[corner]]]] = corner;
}

static double rough_angle(double sine, double cosine) {
    double ratio = (fabs(cosine) - sine) / (fabs(cosine) + sine);
    double acute = ROUGH_ACUTE_ANGLE(ratio);
    return cosine < 0 ? LUAR_PI - acute : acute;
}

/* False for a triangle with no area, which has no part in any fan. */
static bool make_wedge(const smoother *s, uint32_t corner, wedge *made) {
    const luar_mesh *mesh = s->mesh;
    uint32_t at = vertex_after(mesh, corner, 0), from = vertex_after(mesh, corner, 1),
             to = vertex_after(mesh, corner, 2);
    made->from = s->point_of[from], made->to = s->point_of[to], made->corner = corner;
    luar_vec3 a = vec3_sub(mesh->positions[from], mesh->positions[at]),
              b = vec3_sub(mesh->positions[to], mesh->positions[at]), across = vec3_cross(a, b);
    double area = vec3_length(across);
    if (area == 0 || made->from == made->to || made->from == s->point_of[at] || made->to == s->point_of[at])
        return false;
    made->normal = vec3_scale(across, 1 / area);
    made->sum = vec3_scale(made->normal, fmax(rough_angle(area, vec3_dot(a, b)), 1e-6));
    return true;
}

static int compare_wedges(const void *first, const void *second) {
    const wedge *a = first, *b = second;
    if (a->from != b->from) return a->from < b->from ? -1 : 1;
    return (a->corner > b->corner) - (a->corner < b->corner);
}

/* The first wedge that begins at the edge to a point, or the count. A large star is sorted. */
static size_t find_wedge(const star *around, uint32_t from) {
    size_t low = 0;
    for (size_t high = around->count; high - low > SMALL_STAR;) {
        size_t middle = (low + high) / 2;
        *(around->items[middle].from < from ? &low : &high) = middle;
    }
    for (size_t i = low; i < around->count && i <= low + SMALL_STAR; i++)
        if (around->items[i].from == from) return i;
    return around->count;
}

static uint32_t leader_of(wedge *wedges, uint32_t index) {
    while (wedges[index].leader != index) index = wedges[index].leader = wedges[wedges[index].leader].leader;
    return index;
}

static void join_fans(const smoother *s, star *around) {
    wedge *wedges = around->items;
    if (around->count > SMALL_STAR) qsort(wedges, around->count, sizeof *wedges, compare_wedges);
    for (uint32_t i = 0; i < around->count; i++) wedges[i].leader = i;
    for (uint32_t i = 0; i < around->count; i++) {
        size_t next = find_wedge(around, wedges[i].to);
        if (next == around->count || vec3_dot(wedges[i].normal, wedges[next].normal) < s->least_cosine)
            continue;
        uint32_t a = leader_of(wedges, i), b = leader_of(wedges, (uint32_t)next);
        if (a == b) continue;
        wedges[b].leader = a;
        wedges[a].sum = vec3_add(wedges[a].sum, wedges[b].sum);
    }
}

static bool smooth_point(const smoother *s, size_t point, star *around) {
    around->count = 0;
    for (uint32_t i = s->starts[point]; i < s->starts[point + 1]; i++) {
        wedge made;
        if (make_wedge(s, s->corners[i], &made) && !LUAR_PUSH(*around, made)) return false;
    }
    join_fans(s, around);
    for (uint32_t i = 0; i < around->count; i++) {
        luar_vec3 sum = around->items[leader_of(around->items, i)].sum;
        double length = vec3_length(sum);
        luar_vec3 normal = length > 1e-9 ? vec3_scale(sum, 1 / length) : around->items[i].normal;
        for (int axis = 0; axis < 3; axis++)
            s->normals[around->items[i].corner][axis] = (float)normal.axis[axis];
    }
    return true;
}

static bool smooth_points(void *context, size_t job, int worker) {
    (void)worker;
    const smoother *s = context;
    star around = {0};
    bool ok = !luar_is_stopping();
    for (size_t i = job * POINTS_A_JOB; ok && i < (job + 1) * POINTS_A_JOB && i < s->mesh->vertex_count; i++)
        ok = smooth_point(s, i, &around);
    luar_free(around.items);
    return ok;
}

/* A vertex of the new mesh. */
typedef struct copy {
    float normal[3];
    uint32_t earlier; /* copy of the same vertex */
} copy;

static bool is_same_normal(const float a[3], const float b[3]) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

/* Gives each vertex a copy for each of its normals. `newest` has room for an index a vertex. */
static bool split_vertices(const smoother *s, uint32_t *newest) {
    luar_mesh *mesh = s->mesh, made = {0};
    LUAR_ARRAY(copy) copies = {0};
    /* The corners' list is spent, so it takes the copies' originals. */
    uint32_t *originals = s->corners,
             *vertices = luar_allocate(mesh->triangle_count, sizeof *mesh->triangles);
    memset(newest, 0xFF, mesh->vertex_count * sizeof *newest);
    bool ok = vertices && LUAR_RESERVE(copies, mesh->vertex_count);
    for (uint32_t corner = 0; ok && corner < 3 * mesh->triangle_count; corner++) {
        const float *normal = s->normals[corner];
        uint32_t vertex = vertex_after(mesh, corner, 0), found = newest[vertex];
        for (int tried = 1; found != NONE && !is_same_normal(copies.items[found].normal, normal); tried++)
            found = tried < RECENT_COPIES ? copies.items[found].earlier : NONE;
        if (found == NONE) {
            ok = LUAR_PUSH(copies, ((copy){{normal[0], normal[1], normal[2]}, newest[vertex]}));
            found = newest[vertex] = (uint32_t)copies.count - 1;
            if (ok) originals[found] = vertex;
        }
        vertices[corner] = found;
    }
    ok = ok && luar_mesh_pick_vertices(&made, mesh, originals, copies.count);
    if (ok && !made.normals) ok = (made.normals = luar_allocate(copies.count, sizeof *made.normals)) != NULL;
    for (size_t i = 0; ok && i < copies.count; i++)
        memcpy(made.normals[i], copies.items[i].normal, sizeof(float[3]));
    if (ok) ok = (made.originals = luar_allocate(copies.count, sizeof *originals)) != NULL;
    for (size_t i = 0; ok && i < copies.count; i++)
        made.originals[i] = mesh->originals ? mesh->originals[originals[i]] : originals[i];
    made.original_count = luar_mesh_given_vertex_count(mesh);
    luar_free(copies.items);
    made.triangles = (uint32_t(*)[3])vertices;
    if (ok) {
        made.triangle_count = mesh->triangle_count, made.bounds = mesh->bounds;
        made.parts = mesh->parts, made.part_count = mesh->part_count;
        made.facing = mesh->facing, made.facing_known = mesh->facing_known;
        made.overlooks_holes = mesh->overlooks_holes;
        mesh->parts = NULL;
    }
    luar_mesh_free(ok ? mesh : &made);
    if (ok) *mesh = made;
    return ok;
}

bool luar_mesh_smooth(luar_mesh *mesh, double degrees, int threads, luar_error *error) {
    if (mesh->triangle_count == 0) return true;
    size_t corner_count = 3 * mesh->triangle_count;
    /* An edge of exactly that angle is smooth, whatever the rounding. */
    smoother s = {mesh,
                  cos(degrees * LUAR_PI / 180) - 1e-9,
                  luar_allocate(mesh->vertex_count, sizeof *s.point_of),
                  luar_allocate_zeroed(mesh->vertex_count + 1, sizeof *s.starts),
                  luar_allocate(corner_count, sizeof *s.corners),
                  luar_allocate_zeroed(corner_count, sizeof *s.normals)};
    bool ok = s.point_of && s.starts && s.corners && s.normals && luar_mesh_find_points(mesh, s.point_of);
    if (ok) list_corners(&s);
    ok = ok && luar_run_jobs(smooth_points, &s, mesh->vertex_count / POINTS_A_JOB + 1, threads) &&
         split_vertices(&s, s.starts);
    luar_free(s.point_of);
    luar_free(s.starts);
    luar_free(s.corners);
    luar_free(s.normals);
    return ok || (luar_check_stop(error) && luar_out_of_memory(error));
}
