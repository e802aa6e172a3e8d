#include "formats/models/mesh_draft.h"

#include "formats/models/polygon.h"
#include "formats/srgb.h"

static const float GREY = 0.5F;

bool luar_draft_add_vertex(luar_mesh_draft *draft, luar_text *text, luar_vec3 position) {
    if (draft->positions.count == LUAR_MAX_VERTICES)
        return luar_text_fail(text, "more than %d vertices", LUAR_MAX_VERTICES);
    return LUAR_PUSH(draft->positions, position) || luar_text_out_of_memory(text);
}

bool luar_draft_pad(luar_attribute *attribute, luar_text *text, size_t count) {
    if (count <= attribute->values.count) return true;
    if (!LUAR_RESERVE(attribute->values, count - attribute->values.count))
        return luar_text_out_of_memory(text);
    for (size_t i = attribute->values.count; i < count; i++) attribute->values.items[i] = attribute->fallback;
    attribute->values.count = count;
    return true;
}

bool luar_draft_set(luar_attribute *attribute, luar_text *text, size_t vertex, const float *values,
                    size_t width) {
    if (!luar_draft_pad(attribute, text, (vertex + 1) * width)) return false;
    for (size_t i = 0; i < width; i++) attribute->values.items[vertex * width + i] = values[i];
    return true;
}

bool luar_draft_add_corner(luar_mesh_draft *draft, luar_text *text, uint32_t vertex) {
    if (draft->polygon.count == LUAR_MAX_POLYGON_CORNERS)
        return luar_text_fail(text, "a polygon may have %d vertices at most", LUAR_MAX_POLYGON_CORNERS);
    return LUAR_PUSH(draft->polygon, vertex) || luar_text_out_of_memory(text);
}

/* Puts the triangles from `first` on in a part. */
static bool assign_part(luar_mesh_draft *draft, size_t first, uint32_t part) {
    size_t count = draft->corners.count / 3;
    if (part == 0 && draft->parts.count == 0) return true;
    if (!LUAR_RESERVE(draft->parts, count - draft->parts.count)) return false;
    for (size_t i = draft->parts.count; i < count; i++) draft->parts.items[i] = i < first ? 0 : part;
    draft->parts.count = count;
    return true;
}

bool luar_draft_end_polygon(luar_mesh_draft *draft, luar_text *text, uint32_t part) {
    size_t count = draft->polygon.count, first = draft->corners.count / 3;
    draft->polygon.count = 0;
    if (count < 3) return luar_text_fail(text, "a polygon needs 3 vertices or more, and this has %zu", count);
    if (first + count - 2 > LUAR_MAX_TRIANGLES)
        return luar_text_fail(text, "more than %d triangles", LUAR_MAX_TRIANGLES);
    if (!LUAR_RESERVE(draft->corners, 3 * (count - 2)) ||
        !luar_triangulate(draft->positions.items, draft->polygon.items, count,
                          (uint32_t(*)[3])draft->corners.items + first))
        return luar_text_out_of_memory(text);
    draft->corners.count += 3 * (count - 2);
    return assign_part(draft, first, part) || luar_text_out_of_memory(text);
}

void luar_draft_decode_colors(luar_mesh_draft *draft) {
    float *values = draft->colors.values.items, full = 1;
    size_t count = draft->colors.values.count;
    for (size_t i = 0; i < count; i++) full = values[i] >= 2 ? 255 : full;
    for (size_t i = 0; i < count; i++)
        values[i] = values[i] < 0 ? GREY : (float)srgb_to_linear(values[i] / full);
    draft->colors.fallback = GREY;
}

static bool complete(luar_attribute *attribute, luar_text *text, size_t count) {
    return attribute->values.count == 0 || luar_draft_pad(attribute, text, count);
}

bool luar_draft_finish(luar_mesh_draft *draft, luar_text *text, uint32_t part_count, luar_mesh *mesh) {
    size_t count = draft->positions.count;
    if (!complete(&draft->normals, text, 3 * count) || !complete(&draft->uvs, text, 2 * count) ||
        !complete(&draft->colors, text, 3 * count))
        return false;
    *mesh = (luar_mesh){
        .vertex_count = count,
        .triangle_count = draft->corners.count / 3,
        .positions = draft->positions.items,
        .normals = (float(*)[3])draft->normals.values.items,
        .uvs = (float(*)[2])draft->uvs.values.items,
        .colors = (float(*)[3])draft->colors.values.items,
        .triangles = (uint32_t(*)[3])draft->corners.items,
        .parts = draft->parts.items,
        .part_count = part_count,
    };
    luar_free(draft->polygon.items);
    *draft = (luar_mesh_draft){0};
    luar_error error;
    return luar_mesh_finish(mesh, &error) || luar_text_fail(text, "%s", error.message);
}

void luar_draft_free(luar_mesh_draft *draft) {
    luar_free(draft->positions.items);
    luar_free(draft->normals.values.items);
    luar_free(draft->uvs.values.items);
    luar_free(draft->colors.values.items);
    luar_free(draft->corners.items);
    luar_free(draft->parts.items);
    luar_free(draft->polygon.items);
}
