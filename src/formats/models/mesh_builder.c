#include "formats/models/mesh_builder.h"

#include "formats/models/polygon.h"
#include "formats/srgb.h"

static const float GREY = 0.5F;

static bool is_present(luar_vec3 position) { return isfinite(position.x + position.y + position.z); }

bool luar_builder_add_vertex(luar_mesh_builder *builder, luar_text *text, luar_vec3 position) {
    if (builder->positions.count == LUAR_MAX_VERTICES)
        return luar_text_fail(text, "more than %d vertices", LUAR_MAX_VERTICES);
    if (!is_present(position))
        builder->has_missing = luar_text_leave_out(text, "vertices that are not finite");
    return LUAR_PUSH(builder->positions, position) || luar_text_out_of_memory(text);
}

bool luar_builder_pad(luar_attribute *attribute, luar_text *text, size_t count) {
    if (count <= attribute->values.count) return true;
    if (!LUAR_RESERVE(attribute->values, count - attribute->values.count))
        return luar_text_out_of_memory(text);
    for (size_t i = attribute->values.count; i < count; i++) attribute->values.items[i] = attribute->fallback;
    attribute->values.count = count;
    return true;
}

bool luar_builder_set(luar_attribute *attribute, luar_text *text, size_t vertex, const float *values,
                      size_t width) {
    if (!luar_builder_pad(attribute, text, (vertex + 1) * width)) return false;
    for (size_t i = 0; i < width; i++) attribute->values.items[vertex * width + i] = values[i];
    return true;
}

bool luar_builder_add_corner(luar_mesh_builder *builder, luar_text *text, uint32_t vertex) {
    if (builder->polygon.count == LUAR_MAX_POLYGON_CORNERS)
        return luar_text_fail(text, "a polygon may have %d vertices at most", LUAR_MAX_POLYGON_CORNERS);
    return LUAR_PUSH(builder->polygon, vertex) || luar_text_out_of_memory(text);
}

/* Puts the triangles from `first` on in a part. */
static bool assign_part(luar_mesh_builder *builder, size_t first, uint32_t part) {
    size_t count = builder->corners.count / 3;
    if (part == 0 && builder->parts.count == 0) return true;
    if (!LUAR_RESERVE(builder->parts, count - builder->parts.count)) return false;
    for (size_t i = builder->parts.count; i < count; i++) builder->parts.items[i] = i < first ? 0 : part;
    builder->parts.count = count;
    return true;
}

bool luar_builder_end_polygon(luar_mesh_builder *builder, luar_text *text, uint32_t part) {
    size_t count = builder->polygon.count, first = builder->corners.count / 3;
    builder->polygon.count = 0;
    if (count < 3) return luar_text_fail(text, "a polygon needs 3 vertices or more, and this has %zu", count);
    for (size_t i = 0; builder->has_missing && i < count; i++)
        if (!is_present(builder->positions.items[builder->polygon.items[i]])) return true;
    if (first + count - 2 > LUAR_MAX_TRIANGLES)
        return luar_text_fail(text, "more than %d triangles", LUAR_MAX_TRIANGLES);
    if (!LUAR_RESERVE(builder->corners, 3 * (count - 2)) ||
        !luar_triangulate(builder->positions.items, builder->polygon.items, count,
                          (uint32_t(*)[3])builder->corners.items + first))
        return luar_text_out_of_memory(text);
    builder->corners.count += 3 * (count - 2);
    return assign_part(builder, first, part) || luar_text_out_of_memory(text);
}

void luar_builder_decode_colors(luar_mesh_builder *builder) {
    float *values = builder->colors.values.items, full = 1;
    size_t count = builder->colors.values.count;
    for (size_t i = 0; i < count; i++) full = values[i] >= 2 ? 255 : full;
    for (size_t i = 0; i < count; i++)
        values[i] = values[i] < 0 ? GREY : (float)srgb_to_linear(values[i] / full);
    builder->colors.fallback = GREY;
}

static bool complete(luar_attribute *attribute, luar_text *text, size_t count) {
    return attribute->values.count == 0 || luar_builder_pad(attribute, text, count);
}

static void move_values(luar_attribute *attribute, size_t from, size_t to, size_t width) {
    float *values = attribute->values.items;
    if (attribute->values.count > 0)
        memmove(values + to * width, values + from * width, width * sizeof *values);
}

/* In a mesh no face uses them, so they only need to be harmless. A cloud of points closes up. */
static size_t remove_missing(luar_mesh_builder *builder) {
    luar_vec3 *positions = builder->positions.items;
    size_t kept = 0;
    for (size_t i = 0; i < builder->positions.count; i++) {
        if (!is_present(positions[i]) && builder->corners.count == 0) continue;
        move_values(&builder->normals, i, kept, 3);
        move_values(&builder->uvs, i, kept, 2);
        move_values(&builder->colors, i, kept, 3);
        positions[kept++] = is_present(positions[i]) ? positions[i] : positions[builder->corners.items[0]];
    }
    return kept;
}

bool luar_builder_finish(luar_mesh_builder *builder, luar_text *text, uint32_t part_count, luar_mesh *mesh) {
    size_t count = builder->positions.count;
    if (!complete(&builder->normals, text, 3 * count) || !complete(&builder->uvs, text, 2 * count) ||
        !complete(&builder->colors, text, 3 * count))
        return false;
    if (builder->has_missing && (count = remove_missing(builder)) == 0)
        return luar_text_fail(text, "none of the vertices is finite");
    *mesh = (luar_mesh){
        .vertex_count = count,
        .triangle_count = builder->corners.count / 3,
        .positions = builder->positions.items,
        .normals = (float(*)[3])builder->normals.values.items,
        .uvs = (float(*)[2])builder->uvs.values.items,
        .colors = (float(*)[3])builder->colors.values.items,
        .triangles = (uint32_t(*)[3])builder->corners.items,
        .parts = builder->parts.items,
        .part_count = part_count,
    };
    luar_free(builder->polygon.items);
    *builder = (luar_mesh_builder){0};
    luar_error error;
    return luar_mesh_finish(mesh, &error) || luar_text_fail(text, "%s", error.message);
}

void luar_builder_free(luar_mesh_builder *builder) {
    luar_free(builder->positions.items);
    luar_free(builder->normals.values.items);
    luar_free(builder->uvs.values.items);
    luar_free(builder->colors.values.items);
    luar_free(builder->corners.items);
    luar_free(builder->parts.items);
    luar_free(builder->polygon.items);
}
