#include "formats/models/obj_vertices.h"

/* The tip of a cone may have thousands of normals. Searching only the latest few keeps the time linear, at
 * the price of a duplicate vertex now and then. */
enum { LONGEST_SEARCH = 16 };

static const luar_obj_indices UNUSED = {-1, 0};

/* Gives records to the vertices that have none, all of which came from `v` lines. */
static bool record_new_positions(luar_obj_vertices *vertices) {
    size_t missing = vertices->position_count - vertices->originals.count;
    if (!LUAR_RESERVE(vertices->originals, missing) || !LUAR_RESERVE(vertices->uses, missing))
        return luar_text_out_of_memory(vertices->text);
    bool first_time = vertices->uses.count == 0;
    for (size_t i = 0; i < missing; i++) {
        uint32_t vertex = (uint32_t)vertices->uses.count++;
        vertices->originals.items[vertices->originals.count++] = vertex;
        vertices->uses.items[vertex] = (luar_obj_use){UNUSED, vertex, 0};
    }
    for (size_t i = 0; first_time && i < vertices->builder.corners.count; i++)
        vertices->uses.items[vertices->builder.corners.items[i]].indices = (luar_obj_indices){0};
    for (size_t i = 0; first_time && i < vertices->builder.polygon.count; i++)
        vertices->uses.items[vertices->builder.polygon.items[i]].indices = (luar_obj_indices){0};
    return true;
}

static bool same_indices(luar_obj_indices a, luar_obj_indices b) {
    return a.uv == b.uv && a.normal == b.normal;
}

static bool copy_vertex(luar_obj_vertices *vertices, uint32_t original, luar_obj_indices indices,
                        uint32_t *vertex) {
    *vertex = (uint32_t)vertices->uses.count;
    luar_obj_use use = {indices, original, vertices->uses.items[original].next};
    if (!LUAR_PUSH(vertices->uses, use)) return luar_text_out_of_memory(vertices->text);
    vertices->uses.items[original].next = *vertex;
    return luar_builder_add_vertex(&vertices->builder, vertices->text,
                                   vertices->builder.positions.items[original]);
}

bool luar_obj_find_vertex(luar_obj_vertices *vertices, uint32_t position, luar_obj_indices indices,
                          uint32_t *vertex) {
    *vertex = position;
    if (vertices->uses.count == 0 && same_indices(indices, (luar_obj_indices){0})) return true;
    if (vertices->originals.count < vertices->position_count && !record_new_positions(vertices)) return false;
    vertices->has_uvs |= indices.uv != 0;
    vertices->has_normals |= indices.normal != 0;
    vertices->has_groups |= indices.normal < 0;

    uint32_t original = *vertex = vertices->originals.items[position];
    luar_obj_use *uses = vertices->uses.items;
    if (same_indices(uses[original].indices, UNUSED)) uses[original].indices = indices;
    for (int step = 0; step < LONGEST_SEARCH; step++) {
        if (same_indices(uses[*vertex].indices, indices)) return true;
        *vertex = uses[*vertex].next;
        if (*vertex == 0) break;
    }
    return copy_vertex(vertices, original, indices, vertex);
}

/* The vertex that stands for all those with this one's position and smoothing group: a seam in the texture
 * must not show in the shading. */
static uint32_t representative(const luar_obj_use *uses, uint32_t vertex) {
    uint32_t other = uses[vertex].original;
    for (int step = 0; step < LONGEST_SEARCH; step++) {
        if (uses[other].indices.normal == uses[vertex].indices.normal) return other;
        other = uses[other].next;
    }
    return vertex;
}

/* Max's weights (1999), which are exact for vertices on a sphere and need no angles. */
static void add_face_normal(const luar_obj_vertices *vertices, const uint32_t corners[3], float (*sums)[3]) {
    const luar_vec3 *positions = vertices->builder.positions.items;
    luar_vec3 edges[3];
    for (int i = 0; i < 3; i++) edges[i] = vec3_sub(positions[corners[(i + 1) % 3]], positions[corners[i]]);
    luar_vec3 area = vec3_cross(edges[0], edges[1]);
    for (int i = 0; i < 3; i++) {
        double squares = vec3_dot(edges[i], edges[i]) * vec3_dot(edges[(i + 2) % 3], edges[(i + 2) % 3]);
        if (vertices->uses.items[corners[i]].indices.normal >= 0 || squares < 1e-60) continue;
        float *sum = sums[representative(vertices->uses.items, corners[i])];
        for (int axis = 0; axis < 3; axis++) sum[axis] += (float)(area.axis[axis] / squares);
    }
}

static void smooth_groups(luar_obj_vertices *vertices) {
    float(*normals)[3] = (float(*)[3])vertices->builder.normals.values.items;
    for (size_t i = 0; i < vertices->builder.corners.count; i += 3)
        add_face_normal(vertices, vertices->builder.corners.items + i, normals);
    for (uint32_t vertex = 0; vertex < vertices->uses.count; vertex++) {
        if (vertices->uses.items[vertex].indices.normal >= 0) continue;
        const float *sum = normals[representative(vertices->uses.items, vertex)];
        store_unit_normal(vec3(sum[0], sum[1], sum[2]), normals[vertex]);
    }
}

static void complete_vertex(luar_obj_vertices *vertices, size_t vertex) {
    luar_mesh_builder *builder = &vertices->builder;
    luar_obj_use use = vertices->uses.items[vertex];
    if (use.indices.uv > 0)
        memcpy(builder->uvs.values.items + 2 * vertex, vertices->uvs.items + 2 * (size_t)(use.indices.uv - 1),
               sizeof(float[2]));
    if (use.indices.normal > 0)
        memcpy(builder->normals.values.items + 3 * vertex,
               vertices->normals.items + 3 * (size_t)(use.indices.normal - 1), sizeof(float[3]));
    if (builder->colors.values.count > 0)
        memmove(builder->colors.values.items + 3 * vertex,
                builder->colors.values.items + 3 * (size_t)use.original, sizeof(float[3]));
}

bool luar_obj_complete_vertices(luar_obj_vertices *vertices) {
    luar_mesh_builder *builder = &vertices->builder;
    size_t count = builder->positions.count;
    luar_builder_decode_colors(builder);
    if (!luar_builder_pad(&builder->uvs, vertices->text, vertices->has_uvs ? 2 * count : 0) ||
        !luar_builder_pad(&builder->normals, vertices->text, vertices->has_normals ? 3 * count : 0) ||
        !luar_builder_pad(&builder->colors, vertices->text, builder->colors.values.count > 0 ? 3 * count : 0))
        return false;
    for (size_t vertex = 0; vertex < vertices->uses.count; vertex++) complete_vertex(vertices, vertex);
    if (vertices->has_groups) smooth_groups(vertices);
    return true;
}

void luar_obj_vertices_free(luar_obj_vertices *vertices) {
    luar_builder_free(&vertices->builder);
    luar_free(vertices->uvs.items);
    luar_free(vertices->normals.items);
    luar_free(vertices->originals.items);
    luar_free(vertices->uses.items);
}
