#include "geometry/mesh/deform.h"

#include "base/memory.h"
#include "base/workers.h"
#include "geometry/bvh/refit.h"
#include "math/lerp.h"

#include <string.h>

enum { VERTICES_A_JOB = 1 << 15, PREFETCH_DISTANCE = 32 };

/* Also notes that in `mesh`, for its later versions. */
static bool find_unused_vertices(luar_mesh *mesh, luar_error *error) {
    if (mesh->vertex_use != LUAR_VERTEX_USE_UNKNOWN) return true;
    bool *is_used = luar_allocate_zeroed(mesh->vertex_count, sizeof *is_used);
    if (!is_used) return luar_out_of_memory(error);
    for (size_t i = 0; i < mesh->triangle_count; i++)
        for (int corner = 0; corner < 3; corner++) is_used[mesh->triangles[i][corner]] = true;
    mesh->vertex_use = memchr(is_used, false, mesh->vertex_count) ? LUAR_SOME_UNUSED : LUAR_ALL_USED;
    luar_free(is_used);
    return true;
}

static bool find_bounds(luar_mesh *mesh, luar_error *error) {
    luar_box bounds = box_empty();
    for (size_t i = 0; i < mesh->vertex_count; i++) bounds = box_with_point(bounds, mesh->positions[i]);
    mesh->bounds = bounds;
    bool is_usual =
        mesh->vertex_use == LUAR_ALL_USED && luar_is_in_range(bounds.min) && luar_is_in_range(bounds.max);
    return is_usual || luar_mesh_finish(mesh, error);
}

typedef struct deformation {
    const luar_mesh *mesh;
    const uint32_t *order;
    luar_float4 *vertices; /* from the centre of the bounds */
} deformation;

static bool round_vertices(void *context, size_t index, int worker) {
    (void)worker;
    const deformation job = *(const deformation *)context;
    const luar_vec3 center = box_center(job.mesh->bounds), *positions = job.mesh->positions;
    size_t end = (index + 1) * VERTICES_A_JOB;
    end = end < job.mesh->vertex_count ? end : job.mesh->vertex_count;
    for (size_t i = index * VERTICES_A_JOB; i < end; i++) {
        luar_vec3 p = vec3_sub(positions[i], center);
        job.vertices[i] = (luar_float4){(float)p.x, (float)p.y, (float)p.z};
    }
    return true;
}

static void fit_leaves(const void *context, const luar_bvh_leaf *leaves, size_t count) {
    const deformation job = *(const deformation *)context;
    const uint32_t *triangles = job.mesh->triangles[0];
    size_t triangle_count = job.mesh->triangle_count;
    float *rows = job.mesh->corners;
    for (const luar_bvh_leaf *leaf = leaves; leaf < leaves + count; leaf++) {
        luar_box4 box = EMPTY_BOX;
        size_t first = leaf->first, size = leaf->size;
        for (size_t i = first; i < first + size; i++) {
            size_t later = i + PREFETCH_DISTANCE < triangle_count ? i + PREFETCH_DISTANCE : i;
            __builtin_prefetch(triangles + 3 * (size_t)job.order[later]);
            const uint32_t *corners = triangles + 3 * (size_t)job.order[i];
            float *column = rows + 8 * first + i;
#pragma GCC unroll 3
            for (int corner = 0; corner < 3; corner++, column += 3 * size) {
                luar_float4 p = job.vertices[corners[corner]];
                box = box4_union(box, (luar_box4){p, p});
                column[0] = p[0], column[size] = p[1], column[2 * size] = p[2];
            }
        }
        luar_fit_leaf(leaf, box);
    }
}

/* A mesh whose BVH is worn is left unprepared. */
static bool refit(luar_mesh *mesh, const luar_mesh *from, const deformation *job, int threads,
                  luar_error *error) {
    mesh->corners = luar_allocate(mesh->triangle_count, sizeof(float[9]));
    if (!mesh->corners) return luar_out_of_memory(error);
    memset(mesh->corners + 9 * mesh->triangle_count, 0, LUAR_ALIGNMENT); /* the last leaf's loads run on */
    if (!luar_bvh_refit(&mesh->bvh, &from->bvh, fit_leaves, job, threads, error)) return false;
    if (luar_bvh_is_worn(&mesh->bvh, luar_bvh_build_price(mesh->triangle_count))) luar_mesh_free_bvh(mesh);
    return true;
}

static bool move_vertices(luar_mesh *mesh, luar_mesh *from, luar_effort effort, luar_error *error) {
    if (!find_unused_vertices(from, error)) return false;
    mesh->vertex_use = from->vertex_use;
    mesh->needs_no_presplit = true; /* pieces of triangles cannot be refitted */
    bool lacks_normals = from->normals && !mesh->normals;
    if (!find_bounds(mesh, error) || !luar_mesh_prepare(from, effort, error) ||
        (lacks_normals && !luar_mesh_find_welds(from, error)))
        return false;
    if (lacks_normals) mesh->welds = luar_share(from->welds);
    deformation job = {mesh, from->bvh.order, luar_allocate(mesh->vertex_count, sizeof *job.vertices)};
    if (!job.vertices) return luar_out_of_memory(error);
    luar_run_jobs(round_vertices, &job, mesh->vertex_count / VERTICES_A_JOB + 1, effort.threads);
    bool ok = (!lacks_normals || luar_mesh_derive_normals(mesh, (const float(*)[4])job.vertices, error)) &&
              refit(mesh, from, &job, effort.threads, error);
    luar_free(job.vertices);
    return ok;
}

static void keep_vertices(luar_mesh *mesh, const luar_mesh *from) {
    mesh->positions = luar_share(from->positions);
    mesh->bounds = from->bounds;
    mesh->is_extrusion = from->is_extrusion;
    mesh->vertex_use = from->vertex_use;
    mesh->needs_no_presplit = from->needs_no_presplit;
    mesh->bvh = luar_bvh_share(&from->bvh);
    mesh->corners = luar_share(from->corners);
    if (mesh->normals) return;
    mesh->normals = luar_share(from->normals);
    mesh->tangents = luar_share(from->tangents);
    mesh->welds = luar_share(from->welds);
}

/* Tangents that no longer fit are dropped, and are then found from the uvs. */
static bool complete(luar_mesh *mesh, luar_mesh *from, luar_effort effort, luar_error *error) {
    mesh->vertex_count = from->vertex_count;
    mesh->triangle_count = from->triangle_count;
    mesh->part_count = from->part_count;
    mesh->triangles = luar_share(from->triangles);
    mesh->parts = luar_share(from->parts);
    mesh->uvs = luar_share(from->uvs);
    mesh->second_uvs = luar_share(from->second_uvs);
    mesh->alphas = luar_share(from->alphas);
    if (!mesh->colors) mesh->colors = luar_share(from->colors);
    mesh->originals = luar_share(from->originals);
    mesh->original_count = from->original_count;
    if (!mesh->positions)
        keep_vertices(mesh, from);
    else if (!move_vertices(mesh, from, effort, error))
        return false;
    if (from->overlooks_holes) luar_mesh_overlook_holes(mesh);
    return true;
}

bool luar_mesh_update(luar_mesh *mesh, luar_mesh *from, luar_effort effort, luar_error *error) {
    if (from->originals) {
        luar_mesh given = *mesh;
        *mesh = (luar_mesh){0};
        bool ok = luar_mesh_pick_vertices(mesh, &given, from->originals, from->vertex_count);
        luar_mesh_free(&given);
        if (!ok) return luar_out_of_memory(error);
    }
    return complete(mesh, from, effort, error);
}

static bool are_equal(const void *a, const void *b, size_t size) {
    return a == b || (a && b && memcmp(a, b, size) == 0);
}

bool luar_mesh_is_pose_of(const luar_mesh *pose, const luar_mesh *mesh) {
    size_t vertices = mesh->vertex_count, triangles = mesh->triangle_count;
    return pose->vertex_count == vertices && pose->triangle_count == triangles && !pose->originals &&
           !mesh->originals && pose->overlooks_holes == mesh->overlooks_holes &&
           !pose->normals == !mesh->normals && !pose->colors == !mesh->colors &&
           are_equal(pose->triangles, mesh->triangles, triangles * sizeof *mesh->triangles) &&
           are_equal(pose->parts, mesh->parts, triangles * sizeof *mesh->parts) &&
           are_equal(pose->uvs, mesh->uvs, vertices * sizeof *mesh->uvs) &&
           are_equal(pose->second_uvs, mesh->second_uvs, vertices * sizeof *mesh->second_uvs) &&
           are_equal(pose->alphas, mesh->alphas, vertices * sizeof *mesh->alphas);
}

bool luar_mesh_take_pose(luar_mesh *mesh, luar_mesh *from, const luar_mesh *pose, luar_effort effort,
                         luar_error *error) {
    mesh->positions = luar_share(pose->positions);
    mesh->normals = luar_share(pose->normals);
    mesh->tangents = luar_share(pose->tangents);
    mesh->colors = luar_share(pose->colors);
    return complete(mesh, from, effort, error);
}

bool luar_mesh_interpolate(luar_mesh *mesh, luar_mesh *from, luar_mesh *to, double share, luar_effort effort,
                           luar_error *error) {
    size_t count = 3 * to->vertex_count;
    bool ok = true;
    mesh->positions = luar_lerp_doubles(from->positions, to->positions, count, share, &ok);
    mesh->normals = luar_lerp_floats(from->normals, to->normals, count, share, &ok);
    mesh->tangents = luar_lerp_floats(from->tangents, to->tangents, 4 * to->vertex_count, share, &ok);
    mesh->colors = luar_lerp_floats(from->colors, to->colors, count, share, &ok);
    return ok ? complete(mesh, share < 0.5 ? from : to, effort, error) : luar_out_of_memory(error);
}
