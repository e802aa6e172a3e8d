/* The normals of a mesh whose vertices have moved. Vertices that shared a position and a normal, as they do
 * along a seam of the uvs, go on sharing one. So seams stay smooth, and sharp edges stay sharp. */
#include "base/memory.h"
#include "geometry/bvh/box4.h"
#include "geometry/mesh/deform.h"

#include <string.h>

#define NO_VERTEX UINT32_MAX /* also the weld of a vertex with no normal, which keeps its triangles flat */

/* How finely positions, as shares of the mesh's size, and normals are compared. */
enum { POSITION_STEPS = 1 << 20, NORMAL_STEPS = 1 << 8 };

typedef struct vertex_key {
    int64_t position[3], normal[3];
} vertex_key;

static vertex_key key_of(const luar_mesh *mesh, size_t vertex, double scale) {
    const float *n = mesh->normals[vertex];
    luar_vec3 normal = vec3_unit(vec3(n[0], n[1], n[2])),
              p = vec3_sub(mesh->positions[vertex], mesh->bounds.min);
    vertex_key key;
    for (int i = 0; i < 3; i++) {
        key.position[i] = llrint(fmin(fabs(p.axis[i]) * scale, 0x1p62)); /* it may be in no triangle */
        key.normal[i] = llrint(normal.axis[i] * NORMAL_STEPS);
    }
    return key;
}

static size_t hash_of(const vertex_key *key) {
    uint64_t hash = 0;
    for (int i = 0; i < 3; i++)
        hash = ((hash ^ hash >> 29) + (uint64_t)key->position[i] + ((uint64_t)key->normal[i] << 32)) *
               UINT64_C(0x9E3779B97F4A7C15);
    return hash >> 32;
}

bool luar_mesh_find_welds(luar_mesh *mesh, luar_error *error) {
    if (mesh->welds) return true;
    size_t size = 2 * mesh->vertex_count + 1;
    uint32_t *firsts =
        luar_allocate(size, sizeof *firsts); /* a hash table of the first vertex with each key */
    mesh->welds = firsts ? luar_allocate(mesh->vertex_count, sizeof *mesh->welds) : NULL;
    if (mesh->welds) memset(firsts, 0xFF, size * sizeof *firsts);
    double scale = POSITION_STEPS / vec3_magnitude(vec3_sub(mesh->bounds.max, mesh->bounds.min));
    for (uint32_t vertex = 0; mesh->welds && vertex < mesh->vertex_count; vertex++) {
        const float *normal = mesh->normals[vertex];
        mesh->welds[vertex] = NO_VERTEX;
        if (normal[0] == 0 && normal[1] == 0 && normal[2] == 0) continue;
        vertex_key key = key_of(mesh, vertex, scale);
        size_t place = hash_of(&key) % size;
        for (; firsts[place] != NO_VERTEX; place = (place + 1) % size) {
            vertex_key other = key_of(mesh, firsts[place], scale);
            if (memcmp(&key, &other, sizeof key) == 0) break;
        }
        if (firsts[place] == NO_VERTEX) firsts[place] = vertex;
        mesh->welds[vertex] = firsts[place];
    }
    luar_free(firsts);
    return mesh->welds || luar_out_of_memory(error);
}

static inline luar_float4 turned(luar_float4 v) { return SHUFFLE(v, v, 1, 2, 0, 3); }

/* Each triangle counts by its area. */
bool luar_mesh_derive_normals(luar_mesh *mesh, const float (*vertices)[4], luar_error *error) {
    /* A sum's place is its weld plus one, so the first is for vertices with no normal. */
    luar_float4 *sums = luar_allocate_zeroed(mesh->vertex_count + 1, sizeof *sums);
    mesh->normals = sums ? luar_allocate(mesh->vertex_count, sizeof *mesh->normals) : NULL;
    if (!mesh->normals) return luar_free(sums), luar_out_of_memory(error);
    const luar_float4 *points = (const luar_float4 *)vertices;
    const uint32_t *welds = mesh->welds, *corners = mesh->triangles[0];
    for (const uint32_t *end = corners + 3 * mesh->triangle_count; corners < end; corners += 3) {
        luar_float4 u = points[corners[1]] - points[corners[0]], v = points[corners[2]] - points[corners[0]];
        luar_float4 normal = turned(u * turned(v) - turned(u) * v);
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) sums[welds[corners[i]] + 1] += normal;
    }
    sums[0] = (luar_float4){0};
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        luar_float4 sum = sums[welds[vertex] + 1];
        luar_vec3 normal = vec3(sum[0], sum[1], sum[2]);
        double length = vec3_length(normal), scale = length > 0 ? 1 / length : 0;
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) mesh->normals[vertex][i] = (float)(normal.axis[i] * scale);
    }
    luar_free(sums);
    return true;
}
