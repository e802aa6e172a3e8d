/* Checks a mesh, measures it, and lays it out for the kernels. */
#include "geometry/mesh/mesh.h"

#include "base/memory.h"
#include "base/workers.h"

#include <string.h>

enum { TRIANGLES_A_JOB = 1 << 15, NODES_A_JOB = 1 << 10 };

static bool check_attribute(const void *values, size_t vertex_count, size_t width, const char *name,
                            luar_error *error) {
    const float *numbers = values;
    for (size_t i = 0; numbers && i < vertex_count * width; i++)
        if (!isfinite(numbers[i]))
            return luar_fail(error, "the %s of vertex %zu is not finite", name, i / width + 1);
    return true;
}

static bool check_vertices(const luar_mesh *mesh, luar_error *error) {
    for (size_t i = 0; i < mesh->vertex_count; i++)
        if (!luar_is_in_range(mesh->positions[i]))
            return luar_fail(error, "the position of vertex %zu must be finite, and within %g of the origin",
                             i + 1, LUAR_MAX_COORDINATE);
    return check_attribute(mesh->normals, mesh->vertex_count, 3, "normal", error) &&
           check_attribute(mesh->uvs, mesh->vertex_count, 2, "uv", error) &&
           check_attribute(mesh->colors, mesh->vertex_count, 3, "colour", error) &&
           check_attribute(mesh->tangents, mesh->vertex_count, 4, "tangent", error) &&
           check_attribute(mesh->second_uvs, mesh->vertex_count, 2, "second uv", error) &&
           check_attribute(mesh->alphas, mesh->vertex_count, 1, "alpha", error);
}

bool luar_mesh_finish(luar_mesh *mesh, luar_error *error) {
    if (mesh->triangle_count > LUAR_MAX_TRIANGLES || mesh->vertex_count > LUAR_MAX_VERTICES)
        return luar_fail(error, "a mesh may have %d triangles and %d vertices at most", LUAR_MAX_TRIANGLES,
                         LUAR_MAX_VERTICES);
    if (!check_vertices(mesh, error)) return false;
    if (!mesh->parts) mesh->part_count = 1;
    luar_box bounds = box_empty();
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        if (mesh->parts && mesh->parts[i] >= mesh->part_count)
            return luar_fail(error, "triangle %zu belongs to a part that the mesh does not have", i + 1);
        for (int corner = 0; corner < 3; corner++) {
            uint32_t vertex = mesh->triangles[i][corner];
            if (vertex >= mesh->vertex_count)
                return luar_fail(error,
                                 "triangle %zu has the index %u, but the vertices are numbered 1 to %zu",
                                 i + 1, vertex + 1, mesh->vertex_count);
            bounds = box_with_point(bounds, mesh->positions[vertex]);
        }
    }
    mesh->bounds = bounds;
    return true;
}

typedef struct preparation {
    luar_mesh *mesh;
    luar_vec3 center;
    luar_bvh_item *items;
} preparation;

static inline luar_vec3 centered_corner(const preparation *job, size_t triangle, int corner) {
    return vec3_sub(job->mesh->positions[job->mesh->triangles[triangle][corner]], job->center);
}

static bool box_triangles(void *context, size_t index, int worker) {
    (void)worker;
    const preparation *job = context;
    size_t first = index * TRIANGLES_A_JOB;
    for (size_t i = first; i < first + TRIANGLES_A_JOB && i < job->mesh->triangle_count; i++) {
        luar_vec3 a = centered_corner(job, i, 0), b = centered_corner(job, i, 1),
                  c = centered_corner(job, i, 2);
        job->items[i] = luar_bvh_item_of(box_with_point(box_with_point((luar_box){a, a}, b), c), (uint32_t)i);
    }
    return true;
}

static void fill_leaf(const preparation *job, size_t first, size_t size) {
    for (size_t i = 0; i < size; i++) {
        float *column = job->mesh->corners + 9 * first + i;
#pragma GCC unroll 3
        for (int corner = 0; corner < 3; corner++, column += 3 * size) {
            luar_vec3 p = centered_corner(job, job->mesh->bvh.order[first + i], corner);
            column[0] = (float)p.x, column[size] = (float)p.y, column[2 * size] = (float)p.z;
        }
    }
}

static bool fill_leaves(void *context, size_t index, int worker) {
    (void)worker;
    const preparation *job = context;
    const luar_bvh *bvh = &job->mesh->bvh;
    for (size_t i = index * NODES_A_JOB; i < (index + 1) * NODES_A_JOB && i < bvh->node_count; i++)
        for (uint32_t slot = 0; slot < bvh->nodes[i].count; slot++)
            fill_leaf(job, bvh->nodes[i].child[slot], bvh->nodes[i].leaf_size[slot]);
    return true;
}

bool luar_mesh_build_bvh(luar_mesh *mesh, luar_bvh_item *items, size_t count, luar_effort effort,
                         luar_error *error) {
    /* A small mesh is traced a triangle at a time, and can spare the memory for smaller leaves. */
    int max_leaf = count < 50000 ? LUAR_BVH_MAX_LEAF / 2 : LUAR_BVH_MAX_LEAF;
    if (!luar_bvh_build(&mesh->bvh, items, count, max_leaf, effort, error)) {
        luar_free(items);
        return false;
    }
    /* The corners take over the items' block, which saves faulting in as much memory again. */
    _Static_assert(sizeof(luar_bvh_item) <= sizeof(float[9]), "an item fits where its corners will be");
    mesh->corners = (float *)items;
    memset(mesh->corners + 9 * count, 0, LUAR_ALIGNMENT); /* the last leaf's loads run on into this */
    preparation job = {mesh, box_center(mesh->bounds), NULL};
    return luar_run_jobs(fill_leaves, &job, mesh->bvh.node_count / NODES_A_JOB + 1, effort.threads);
}

bool luar_mesh_prepare(luar_mesh *mesh, luar_effort effort, luar_error *error) {
    if (mesh->corners) return true;
    size_t count = mesh->triangle_count;
    preparation job = {mesh, box_center(mesh->bounds), luar_allocate(count, sizeof(float[9]))};
    if (!job.items) return luar_out_of_memory(error);
    luar_run_jobs(box_triangles, &job, count / TRIANGLES_A_JOB + 1, effort.threads);
    return luar_mesh_build_bvh(mesh, job.items, count, effort, error);
}

/* Whether each coordinate comes from just one other, so that a box stays tight. */
static bool keeps_axes(const luar_affine *a) {
    for (int row = 0; row < 3; row++)
        if ((a->m[row][0] != 0) + (a->m[row][1] != 0) + (a->m[row][2] != 0) > 1) return false;
    return true;
}

luar_box luar_mesh_bounds(const luar_mesh *mesh, const luar_affine *to) {
    if (keeps_axes(to)) return luar_affine_box(to, mesh->bounds);
    luar_box bounds = box_empty();
    for (size_t i = 0; i < mesh->triangle_count; i++)
        for (int corner = 0; corner < 3; corner++)
            bounds = box_with_point(bounds, affine_point(to, mesh->positions[mesh->triangles[i][corner]]));
    return bounds;
}

void luar_mesh_areas(const luar_mesh *mesh, double (*areas)[2]) {
    memset(areas, 0, mesh->part_count * sizeof *areas);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = mesh->triangles[i];
        luar_vec3 a = mesh->positions[corners[0]], b = mesh->positions[corners[1]],
                  c = mesh->positions[corners[2]];
        const float *p = mesh->uvs[corners[0]], *q = mesh->uvs[corners[1]], *r = mesh->uvs[corners[2]];
        double *sums = areas[mesh->parts ? mesh->parts[i] : 0];
        sums[0] += vec3_length(vec3_cross(vec3_sub(b, a), vec3_sub(c, a))) / 2;
        sums[1] += fabsf((q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])) / 2;
    }
}

void luar_mesh_free_bvh(luar_mesh *mesh) {
    luar_free(mesh->corners);
    mesh->corners = NULL;
    luar_bvh_free(&mesh->bvh);
}

void luar_mesh_free(luar_mesh *mesh) {
    if (mesh->presplit) luar_mesh_free_bvh(mesh->presplit);
    luar_free(mesh->presplit);
    luar_free(mesh->positions);
    luar_free(mesh->normals);
    luar_free(mesh->uvs);
    luar_free(mesh->colors);
    luar_free(mesh->tangents);
    luar_free(mesh->second_uvs);
    luar_free(mesh->alphas);
    luar_free(mesh->triangles);
    luar_free(mesh->parts);
    luar_free(mesh->originals);
    luar_free(mesh->welds);
    luar_mesh_free_bvh(mesh);
    *mesh = (luar_mesh){0};
}
