/* Gives a mesh that is a tangle of long triangles a tree over pieces of them. */
#include "base/memory.h"
#include "geometry/mesh.h"
#include "geometry/region.h"
#include "geometry/tangle.h"

enum { MOST_SAMPLED = 2048 }; /* triangles, so that a usual mesh pays next to nothing for being asked */

typedef struct sliver {
    luar_vec3 corners[3];
    luar_box box;
    double most_pieces;
} sliver;

static sliver sliver_of(const luar_mesh *mesh, size_t triangle) {
    sliver s = {.box = box_empty()};
    for (int i = 0; i < 3; i++) {
        s.corners[i] = vec3_sub(mesh->positions[mesh->triangles[triangle][i]], box_center(mesh->bounds));
        s.box = box_with_point(s.box, s.corners[i]);
    }
    luar_vec3 normal = vec3_cross(vec3_sub(s.corners[1], s.corners[0]), vec3_sub(s.corners[2], s.corners[0]));
    s.most_pieces = luar_box_area(s.box) / (3 * vec3_length(normal));
    return s;
}

static double fineness_of(const luar_mesh *mesh) {
    luar_vec3 half = vec3_scale(vec3_sub(mesh->bounds.max, mesh->bounds.min), 0.5);
    luar_tangle tangle = {.bounds = box_around(vec3_all(0), half)};
    size_t stride = mesh->triangle_count / MOST_SAMPLED | 1;
    for (size_t i = 0; i < mesh->triangle_count; i += stride) {
        sliver s = sliver_of(mesh, i);
        luar_tangle_add(&tangle, s.box, s.most_pieces, (double)stride);
    }
    return luar_tangle_fineness(&tangle);
}

/* The box of what lies between two planes across an axis. */
static luar_box slice(const sliver *s, int axis, double low, double high) {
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

static luar_bvh_item *list_pieces(luar_bvh_item *items, const sliver *s, int pieces, uint32_t triangle) {
    luar_vec3 size = vec3_sub(s->box.max, s->box.min);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    double low = s->box.min.axis[axis], step = size.axis[axis] / pieces;
    /* The intersector's error goes by the whole triangle's coordinates. */
    double margin = 0x1p-20 * fmax(vec3_magnitude(s->box.min), vec3_magnitude(s->box.max));
    for (int i = 0; i < pieces; i++)
        *items++ = luar_bvh_item_of(box_grown(slice(s, axis, low + i * step, low + (i + 1) * step), margin),
                                    triangle);
    return items;
}

static bool plant_pieces(luar_mesh *cut, double fineness, luar_effort effort, luar_error *error) {
    size_t count = 0;
    for (size_t i = 0; i < cut->triangle_count; i++) {
        sliver s = sliver_of(cut, i);
        count += (size_t)luar_piece_count(s.box, s.most_pieces, fineness);
    }
    luar_bvh_item *items = luar_allocate(count, sizeof(float[9])), *next = items;
    if (!items) return luar_out_of_memory(error);
    for (uint32_t i = 0; i < cut->triangle_count; i++) {
        sliver s = sliver_of(cut, i);
        next = list_pieces(next, &s, luar_piece_count(s.box, s.most_pieces, fineness), i);
    }
    return luar_mesh_plant(cut, items, count, effort, error);
}

static bool cut_mesh(luar_mesh *mesh, double fineness, luar_effort effort, luar_error *error) {
    luar_mesh *cut = luar_allocate(1, sizeof *cut);
    if (!cut) return luar_out_of_memory(error);
    *cut = *mesh;
    if (plant_pieces(cut, fineness, effort, error))
        mesh->cut = cut;
    else
        luar_free(cut);
    return mesh->cut != NULL;
}

const luar_mesh *luar_mesh_prepare_opaque(luar_mesh *mesh, luar_effort effort, luar_error *error) {
    double fineness = mesh->cut || mesh->is_untangled ? 0 : fineness_of(mesh);
    if (fineness > 0 && !cut_mesh(mesh, fineness, effort, error)) return NULL;
    if (mesh->cut) return mesh->cut;
    mesh->is_untangled = true;
    return luar_mesh_prepare(mesh, effort, error) ? mesh : NULL;
}
