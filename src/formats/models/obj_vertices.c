#include "formats/models/obj_vertices.h"

/* The tip of a cone may be used in thousands of ways. Looking among the latest few keeps the time linear, at
 * the price of a spare vertex now and then. */
enum { LONGEST_SEARCH = 16 };

static const luar_obj_style UNUSED = {-1, 0};

/* Gives records to the vertices that have none, all of which came from `v` lines. */
static bool catch_up(luar_obj_vertices *vertices) {
    size_t missing = vertices->position_count - vertices->originals.count;
    if (!LUAR_RESERVE(vertices->originals, missing) || !LUAR_RESERVE(vertices->uses, missing))
        return luar_text_out_of_memory(vertices->text);
    bool first_time = vertices->uses.count == 0;
    for (size_t i = 0; i < missing; i++) {
        uint32_t vertex = (uint32_t)vertices->uses.count++;
        vertices->originals.items[vertices->originals.count++] = vertex;
        vertices->uses.items[vertex] = (luar_obj_use){UNUSED, vertex, 0};
    }
    for (size_t i = 0; first_time && i < vertices->draft.corners.count; i++)
        vertices->uses.items[vertices->draft.corners.items[i]].style = (luar_obj_style){0};
    for (size_t i = 0; first_time && i < vertices->draft.polygon.count; i++)
        vertices->uses.items[vertices->draft.polygon.items[i]].style = (luar_obj_style){0};
    return true;
}

static bool same_style(luar_obj_style a, luar_obj_style b) { return a.uv == b.uv && a.normal == b.normal; }

static bool copy_vertex(luar_obj_vertices *vertices, uint32_t original, luar_obj_style style,
                        uint32_t *vertex) {
    *vertex = (uint32_t)vertices->uses.count;
    luar_obj_use use = {style, original, vertices->uses.items[original].next};
    if (!LUAR_PUSH(vertices->uses, use)) return luar_text_out_of_memory(vertices->text);
    vertices->uses.items[original].next = *vertex;
    return luar_draft_add_vertex(&vertices->draft, vertices->text, vertices->draft.positions.items[original]);
}

bool luar_obj_find_vertex(luar_obj_vertices *vertices, uint32_t position, luar_obj_style style,
                          uint32_t *vertex) {
    *vertex = position;
    if (vertices->uses.count == 0 && same_style(style, (luar_obj_style){0})) return true;
    if (vertices->originals.count < vertices->position_count && !catch_up(vertices)) return false;
    vertices->has_uvs |= style.uv != 0;
    vertices->has_normals |= style.normal != 0;
    vertices->has_groups |= style.normal < 0;

    uint32_t original = *vertex = vertices->originals.items[position];
    luar_obj_use *uses = vertices->uses.items;
    if (same_style(uses[original].style, UNUSED)) uses[original].style = style;
    for (int step = 0; step < LONGEST_SEARCH; step++) {
        if (same_style(uses[*vertex].style, style)) return true;
        *vertex = uses[*vertex].next;
        if (*vertex == 0) break;
    }
    return copy_vertex(vertices, original, style, vertex);
}

/* The vertex that stands for all those with this one's position and smoothing group: a seam in the texture
 * must not show in the shading. */
static uint32_t representative(const luar_obj_use *uses, uint32_t vertex) {
    uint32_t other = uses[vertex].original;
    for (int step = 0; step < LONGEST_SEARCH; step++) {
        if (uses[other].style.normal == uses[vertex].style.normal) return other;
        other = uses[other].next;
    }
    return vertex;
}

/* Max's weights (1999), which are exact for vertices on a sphere and need no angles. */
static void add_face_normal(const luar_obj_vertices *vertices, const uint32_t corners[3], float (*sums)[3]) {
    const luar_vec3 *positions = vertices->draft.positions.items;
    luar_vec3 edges[3];
    for (int i = 0; i < 3; i++) edges[i] = vec3_sub(positions[corners[(i + 1) % 3]], positions[corners[i]]);
    luar_vec3 area = vec3_cross(edges[0], edges[1]);
    for (int i = 0; i < 3; i++) {
        double squares = vec3_dot(edges[i], edges[i]) * vec3_dot(edges[(i + 2) % 3], edges[(i + 2) % 3]);
        if (vertices->uses.items[corners[i]].style.normal >= 0 || squares < 1e-60) continue;
        float *sum = sums[representative(vertices->uses.items, corners[i])];
        for (int axis = 0; axis < 3; axis++) sum[axis] += (float)(area.axis[axis] / squares);
    }
}

static void smooth_groups(luar_obj_vertices *vertices) {
    float(*normals)[3] = (float(*)[3])vertices->draft.normals.values.items;
    for (size_t i = 0; i < vertices->draft.corners.count; i += 3)
        add_face_normal(vertices, vertices->draft.corners.items + i, normals);
    for (uint32_t vertex = 0; vertex < vertices->uses.count; vertex++) {
        if (vertices->uses.items[vertex].style.normal >= 0) continue;
        const float *sum = normals[representative(vertices->uses.items, vertex)];
        draft_unit_normal(vec3(sum[0], sum[1], sum[2]), normals[vertex]);
    }
}

static void complete_vertex(luar_obj_vertices *vertices, size_t vertex) {
    luar_mesh_draft *draft = &vertices->draft;
    luar_obj_use use = vertices->uses.items[vertex];
    if (use.style.uv > 0)
        memcpy(draft->uvs.values.items + 2 * vertex, vertices->uvs.items + 2 * (size_t)(use.style.uv - 1),
               sizeof(float[2]));
    if (use.style.normal > 0)
        memcpy(draft->normals.values.items + 3 * vertex,
               vertices->normals.items + 3 * (size_t)(use.style.normal - 1), sizeof(float[3]));
    if (draft->colors.values.count > 0)
        memmove(draft->colors.values.items + 3 * vertex,
                draft->colors.values.items + 3 * (size_t)use.original, sizeof(float[3]));
}

bool luar_obj_complete_vertices(luar_obj_vertices *vertices) {
    luar_mesh_draft *draft = &vertices->draft;
    size_t count = draft->positions.count;
    luar_draft_decode_colors(draft);
    if (!luar_draft_pad(&draft->uvs, vertices->text, vertices->has_uvs ? 2 * count : 0) ||
        !luar_draft_pad(&draft->normals, vertices->text, vertices->has_normals ? 3 * count : 0) ||
        !luar_draft_pad(&draft->colors, vertices->text, draft->colors.values.count > 0 ? 3 * count : 0))
        return false;
    for (size_t vertex = 0; vertex < vertices->uses.count; vertex++) complete_vertex(vertices, vertex);
    if (vertices->has_groups) smooth_groups(vertices);
    return true;
}

void luar_obj_vertices_free(luar_obj_vertices *vertices) {
    luar_draft_free(&vertices->draft);
    luar_free(vertices->uvs.items);
    luar_free(vertices->normals.items);
    luar_free(vertices->originals.items);
    luar_free(vertices->uses.items);
}
