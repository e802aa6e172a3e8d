/* The normals of a mesh whose vertices have moved. Vertices that shared a position and a normal, as they do
 * along a seam of the uvs, go on sharing one. So seams stay smooth, and sharp edges stay sharp. */
#include "base/memory.h"
#include "geometry/bvh/box4.h"
#include "geometry/mesh/deform.h"
#include "geometry/mesh/smooth.h"

#include <string.h>

#define NO_VERTEX UINT32_MAX /* also the weld of a vertex with no normal, which keeps its triangles flat */
#define LEAST_COSINE 0.9999  /* between normals that count as one */

enum { RECENT_NORMALS = 8 }; /* at a point, among which a vertex's own is looked for */

static luar_vec3 normal_at(const luar_mesh *mesh, uint32_t vertex) {
    return vec3(mesh->normals[vertex][0], mesh->normals[vertex][1], mesh->normals[vertex][2]);
}

/* `next` links the vertices that lead a weld, in a list for each point, from its first vertex on. */
static uint32_t find_weld(const luar_mesh *mesh, uint32_t vertex, uint32_t point, uint32_t *next) {
    luar_vec3 own = normal_at(mesh, vertex);
    next[vertex] = NO_VERTEX;
    if (vec3_length(own) == 0) return NO_VERTEX;
    for (uint32_t other = point, tried = 0; other != NO_VERTEX && tried < RECENT_NORMALS;
         other = next[other], tried++) {
        luar_vec3 normal = normal_at(mesh, other);
        if (vec3_dot(own, normal) > LEAST_COSINE * vec3_length(own) * vec3_length(normal)) return other;
    }
    next[vertex] = next[point];
    next[point] = vertex;
    return vertex;
}

bool luar_mesh_find_welds(luar_mesh *mesh, luar_error *error) {
    if (mesh->welds) return true;
    uint32_t *welds = luar_allocate(mesh->vertex_count, sizeof *welds),
             *next = luar_allocate(mesh->vertex_count, sizeof *next);
    bool ok = welds && next && luar_mesh_find_points(mesh, welds);
    for (uint32_t vertex = 0; ok && vertex < mesh->vertex_count; vertex++)
        welds[vertex] = find_weld(mesh, vertex, welds[vertex], next);
    luar_free(next);
    if (!ok) return luar_free(welds), luar_out_of_memory(error);
    mesh->welds = welds;
    return true;
}

static inline luar_float4 turned(luar_float4 v) { return SHUFFLE(v, v, 1, 2, 0, 3); }
static inline float dot(luar_float4 a, luar_float4 b) {
    return (a * b + turned(a * b) + turned(turned(a * b)))[0];
}

/* Adds its normal to each corner's sum, weighted by the angle there, as luar_mesh_smooth does. */
static inline void add_triangle(const luar_float4 *points, const uint32_t *corners, const uint32_t *welds,
                                float scale, luar_float4 *sums) {
    luar_float4 a = points[corners[0]], u = (points[corners[1]] - a) * scale,
                v = (points[corners[2]] - a) * scale;
    luar_float4 across = turned(u * turned(v) - turned(u) * v);
    float sine = sqrtf(dot(across, across));
    if (sine == 0) return;
    luar_float4 cosines = {dot(u, v), dot(u, u - v), dot(v, v - u)}, sizes = max4(cosines, -cosines);
    luar_float4 ratios = (sizes - sine) / (sizes + sine), acute = ROUGH_ACUTE_ANGLE(ratios);
    luar_float4 weights = (acute + (luar_float4)((cosines < 0) & (int4)((float)LUAR_PI - 2 * acute))) / sine;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) sums[welds[corners[i]] + 1] += across * weights[i];
}

bool luar_mesh_derive_normals(luar_mesh *mesh, const float (*vertices)[4], luar_error *error) {
    /* A sum's place is its weld plus one, so the first is for vertices with no normal. */
    luar_float4 *sums = luar_allocate_zeroed(mesh->vertex_count + 1, sizeof *sums);
    mesh->normals = sums ? luar_allocate(mesh->vertex_count, sizeof *mesh->normals) : NULL;
    if (!mesh->normals) return luar_free(sums), luar_out_of_memory(error);
    /* A square of an area would not fit a float in a mesh that is very large or small. */
    float scale = (float)(1 / fmax(vec3_magnitude(vec3_sub(mesh->bounds.max, mesh->bounds.min)), 1e-30));
    for (size_t i = 0; i < mesh->triangle_count; i++)
        add_triangle((const luar_float4 *)vertices, mesh->triangles[i], mesh->welds, scale, sums);
    sums[0] = (luar_float4){0};
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        luar_float4 sum = sums[mesh->welds[vertex] + 1];
        float length = sqrtf(dot(sum, sum));
        if (length > 0) sum /= length;
        memcpy(mesh->normals[vertex], &sum, sizeof *mesh->normals);
    }
    luar_free(sums);
    return true;
}
