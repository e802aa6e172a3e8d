/* Divides a mesh by its parts. */
#include "base/memory.h"
#include "geometry/mesh/mesh.h"

#include <string.h>

/* Where a vertex of the whole has gone, in the piece being made. */
typedef struct vertex_map {
    const luar_mesh *piece;
    uint32_t vertex;
} vertex_map;

/* Returns the rows that `vertices` picks, or NULL for no table. Clears *ok when memory runs out. */
static void *pick(const void *table, size_t size, const uint32_t *vertices, size_t count, bool *ok) {
    char *picked = table ? luar_allocate(count, size) : NULL;
    *ok &= picked || !table;
    for (size_t i = 0; picked && i < count; i++)
        memcpy(picked + i * size, (const char *)table + vertices[i] * size, size);
    return picked;
}

bool luar_mesh_pick_vertices(luar_mesh *piece, const luar_mesh *whole, const uint32_t *used, size_t count) {
    bool ok = true;
    piece->vertex_count = count;
    piece->positions = pick(whole->positions, sizeof *whole->positions, used, count, &ok);
    piece->normals = pick(whole->normals, sizeof *whole->normals, used, count, &ok);
    piece->uvs = pick(whole->uvs, sizeof *whole->uvs, used, count, &ok);
    piece->colors = pick(whole->colors, sizeof *whole->colors, used, count, &ok);
    piece->tangents = pick(whole->tangents, sizeof *whole->tangents, used, count, &ok);
    piece->second_uvs = pick(whole->second_uvs, sizeof *whole->second_uvs, used, count, &ok);
    piece->alphas = pick(whole->alphas, sizeof *whole->alphas, used, count, &ok);
    return ok;
}

/* The piece's triangles still name the whole's vertices. `used` has room for all of those. */
static bool take_vertices(luar_mesh *piece, const luar_mesh *whole, vertex_map *moved, uint32_t *used) {
    size_t count = 0;
    for (size_t i = 0; i < piece->triangle_count; i++) {
        for (uint32_t *corner = piece->triangles[i]; corner < piece->triangles[i] + 3; corner++) {
            if (moved[*corner].piece != piece) {
                moved[*corner] = (vertex_map){piece, (uint32_t)count};
                used[count++] = *corner;
            }
            *corner = moved[*corner].vertex;
        }
    }
    return luar_mesh_pick_vertices(piece, whole, used, count);
}

static bool distribute_triangles(const luar_mesh *whole, luar_mesh *const *piece_of_part) {
    for (size_t i = 0; i < whole->triangle_count; i++) piece_of_part[whole->parts[i]]->triangle_count++;
    for (size_t part = 0; part < whole->part_count; part++) piece_of_part[part]->part_count++;
    for (size_t part = 0; part < whole->part_count; part++) {
        luar_mesh *piece = piece_of_part[part];
        if (piece->triangles) continue;
        bool mixed = piece->part_count > 1;
        piece->triangles = luar_allocate(piece->triangle_count, sizeof *piece->triangles);
        piece->parts = mixed ? luar_allocate(piece->triangle_count, sizeof *piece->parts) : NULL;
        if (!piece->triangles || (mixed && !piece->parts)) return false;
        piece->part_count = whole->part_count, piece->triangle_count = 0;
    }
    for (size_t i = 0; i < whole->triangle_count; i++) {
        luar_mesh *piece = piece_of_part[whole->parts[i]];
        if (piece->parts) piece->parts[piece->triangle_count] = whole->parts[i];
        memcpy(piece->triangles[piece->triangle_count++], whole->triangles[i], sizeof *whole->triangles);
    }
    return true;
}

bool luar_mesh_split(const luar_mesh *whole, luar_mesh *const *piece_of_part, luar_error *error) {
    vertex_map *moved = luar_allocate_zeroed(whole->vertex_count, sizeof *moved);
    uint32_t *used = luar_allocate(whole->vertex_count, sizeof *used);
    bool ok = moved && used && distribute_triangles(whole, piece_of_part);
    if (!ok) luar_out_of_memory(error);
    for (size_t part = 0; ok && part < whole->part_count; part++) {
        luar_mesh *piece = piece_of_part[part];
        if (piece->positions) continue;
        ok = take_vertices(piece, whole, moved, used) ? luar_mesh_finish(piece, error)
                                                      : luar_out_of_memory(error);
    }
    luar_free(moved);
    luar_free(used);
    return ok;
}
