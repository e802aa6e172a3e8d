/* Pre-splits the triangles of a mesh in which many long, thin ones overlap. See geometry/bvh/presplit.h. */
#include "geometry/bvh/presplit.h"
#include "base/memory.h"
#include "geometry/csg/region.h"
#include "geometry/mesh/mesh.h"

enum { MAX_SAMPLED = 2048 }; /* triangles, which keeps the test cheap for ordinary meshes */

typedef struct triangle_info {
    luar_vec3 corners[3];
    luar_box box;
    double most_pieces;
} triangle_info;

static triangle_info measure_triangle(const luar_mesh *mesh, size_t triangle) {
    triangle_info s = {.box = box_empty()};
    for (int i = 0; i < 3; i++) {
        s.corners[i] = vec3_sub(mesh->positions[mesh->triangles[triangle][i]], box_center(mesh->bounds));
        s.box = box_with_point(s.box, s.corners[i]);
    }
    luar_vec3 normal = vec3_cross(vec3_sub(s.corners[1], s.corners[0]), vec3_sub(s.corners[2], s.corners[0]));
    s.most_pieces = luar_box_area(s.box) / (3 * vec3_length(normal));
    return s;
}

static double split_density(const luar_mesh *mesh) {
    luar_vec3 half = vec3_scale(vec3_sub(mesh->bounds.max, mesh->bounds.min), 0.5);
    luar_presplit stats = {.bounds = box_around(vec3_all(0), half)};
    size_t stride = mesh->triangle_count / MAX_SAMPLED | 1;
    for (size_t i = 0; i < mesh->triangle_count; i += stride) {
        triangle_info s = measure_triangle(mesh, i);
        luar_presplit_add(&stats, s.box, s.most_pieces, (double)stride);
    }
    return luar_presplit_density(&stats);
}

/* The box of what lies between two planes across an axis. */
static luar_box slice(const triangle_info *s, int axis, double low, double high) {
    luar_box box = box_empty();
    for (int i = 0; i < 3; i++) {
        luar_vec3 from = s->corners[i], edge = vec3_sub(s->corners[(i + 1) % 3], from);
        double start = from.axis[axis], end = s->corners[(i + 1) % 3].axis[axis];
        if (start == end || fmax(start, end) < low || fmin(start, end) > high) continue;
        for (int side = 0; side < 2; side++) {
            double share = ((side ? high : low) - start) / (end - start);
            box = box_with_point(box, vec3_along(from, edge, fmin(fmax(share, 0), 1)));
        }
    }
    return box_is_empty(box) ? s->box : box;
}

static luar_bvh_item *list_pieces(luar_bvh_item *items, const triangle_info *s, int pieces,
                                  uint32_t triangle) {
    luar_vec3 size = vec3_sub(s->box.max, s->box.min);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    double low = s->box.min.axis[axis], step = size.axis[axis] / pieces;
    /* The intersector's error scales with the whole triangle's coordinates. */
    double margin = 0x1p-20 * fmax(vec3_magnitude(s->box.min), vec3_magnitude(s->box.max));
    for (int i = 0; i < pieces; i++)
        *items++ = luar_bvh_item_of(box_grown(slice(s, axis, low + i * step, low + (i + 1) * step), margin),
                                    triangle);
    return items;
}

static bool build_over_pieces(luar_mesh *presplit, double density, luar_effort effort, luar_error *error) {
    size_t count = 0;
    for (size_t i = 0; i < presplit->triangle_count; i++) {
        triangle_info s = measure_triangle(presplit, i);
        count += (size_t)luar_presplit_pieces(s.box, s.most_pieces, density);
    }
    luar_bvh_item *items = luar_allocate(count, sizeof(float[9])), *next = items;
    if (!items) return luar_out_of_memory(error);
    for (uint32_t i = 0; i < presplit->triangle_count; i++) {
        triangle_info s = measure_triangle(presplit, i);
        next = list_pieces(next, &s, luar_presplit_pieces(s.box, s.most_pieces, density), i);
    }
    return luar_mesh_build_bvh(presplit, items, count, effort, error);
}

static bool presplit_mesh(luar_mesh *mesh, double density, luar_effort effort, luar_error *error) {
    luar_mesh *presplit = luar_allocate(1, sizeof *presplit);
    if (!presplit) return luar_out_of_memory(error);
    *presplit = *mesh;
    if (build_over_pieces(presplit, density, effort, error))
        mesh->presplit = presplit;
    else
        luar_free(presplit);
    return mesh->presplit != NULL;
}

const luar_mesh *luar_mesh_prepare_opaque(luar_mesh *mesh, luar_effort effort, luar_error *error) {
    double density = mesh->presplit || mesh->needs_no_presplit ? 0 : split_density(mesh);
    if (density > 0 && !presplit_mesh(mesh, density, effort, error)) return NULL;
    if (mesh->presplit) return mesh->presplit;
    mesh->needs_no_presplit = true;
    return luar_mesh_prepare(mesh, effort, error) ? mesh : NULL;
}
