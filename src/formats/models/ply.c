#include "formats/models/ply.h"

#include "formats/models/mesh_builder.h"
#include "formats/models/ply_header.h"

typedef struct reader {
    luar_text *text;
    luar_ply_header header;
    luar_binary binary;
    luar_mesh_builder builder;
    size_t vertex_count; /* those of the file; faces with uvs or colours of their own add copies */
    bool has_alpha;
    /* The row being read. */
    double scalars[LUAR_PLY_SCALARS];
    LUAR_ARRAY(double) lists[2]; /* corners, and their uvs */
} reader;

static bool has(const luar_ply_element *element, luar_ply_role role) { return element->roles >> role & 1; }

static inline bool read_number(reader *in, luar_number_type type, luar_ply_role role, double *number) {
    if (in->header.binary_start) {
        *number = binary_number(&in->binary, type);
        return !in->text->failed;
    }
    *number = 0;
    if (!text_has_more(in->text)) return luar_text_expected(in->text, "another number");
    if (role != LUAR_PLY_UNUSED) return luar_text_number_or_nan(in->text, "a number", number);
    while ((unsigned char)*in->text->at > ' ') in->text->at++;
    return true;
}

static bool read_list(reader *in, const luar_ply_property *property) {
    double count = 0, item = 0;
    if (!read_number(in, property->count_type, LUAR_PLY_CORNERS, &count)) return false;
    if (!(count >= 0 && count <= UINT32_MAX) || count != (uint32_t)count)
        return luar_text_fail(in->text, "a list cannot have %g items", count);
    for (uint32_t i = 0; i < (uint32_t)count; i++) {
        if (!read_number(in, property->type, property->role, &item)) return false;
        if (property->role != LUAR_PLY_UNUSED &&
            !LUAR_PUSH(in->lists[property->role - LUAR_PLY_CORNERS], item))
            return luar_text_out_of_memory(in->text);
    }
    return true;
}

static bool read_scalar(reader *in, const luar_ply_property *property) {
    double number = 0;
    if (!read_number(in, property->type, property->role, &number)) return false;
    if (property->role == LUAR_PLY_UNUSED) return true;
    if (property->role >= LUAR_PLY_COLOR && property->type < LUAR_BINARY_FLOAT32)
        number /= property->type == LUAR_BINARY_UINT16 ? 65535 : 255;
    in->scalars[property->role] =
        property->role < LUAR_PLY_NORMAL || fabs(number) < LUAR_MAX_COORDINATE ? number : 0;
    /* Some programs write 0 for every vertex. */
    if (property->role == LUAR_PLY_ALPHA && number > 0 && number < 1 && !in->has_alpha)
        in->has_alpha = luar_text_leave_out(in->text, "alpha");
    return true;
}

static bool read_row(reader *in, const luar_ply_element *element, size_t row) {
    luar_text *text = in->text;
    bool is_text = !in->header.binary_start;
    while (is_text && luar_text_next_line(text) && !text_has_more(text)) continue;
    if (is_text && !text_has_more(text))
        return luar_text_fail(text, "the file ends after %zu of an element's %zu rows", row, element->count);
    in->lists[0].count = in->lists[1].count = 0;
    const luar_ply_property *property = in->header.properties.items + element->first_property;
    for (const luar_ply_property *end = property + element->property_count; property < end; property++)
        if (!(property->is_list ? read_list(in, property) : read_scalar(in, property))) return false;
    return !is_text || !text_has_more(text) || luar_text_expected(text, "the end of the row");
}

static bool set_attribute(reader *in, luar_attribute *attribute, const double *numbers, size_t width) {
    float values[3];
    for (size_t i = 0; i < width; i++) values[i] = isfinite((float)numbers[i]) ? (float)numbers[i] : 0;
    return luar_builder_set(attribute, in->text, in->builder.positions.count - 1, values, width);
}

static bool add_vertex(reader *in, const luar_ply_element *element) {
    luar_mesh_builder *builder = &in->builder;
    const double *row = in->scalars;
    in->vertex_count++;
    return luar_builder_add_vertex(builder, in->text, vec3(row[0], row[1], row[2])) &&
           (!has(element, LUAR_PLY_NORMAL) ||
            set_attribute(in, &builder->normals, row + LUAR_PLY_NORMAL, 3)) &&
           (!has(element, LUAR_PLY_UV) || set_attribute(in, &builder->uvs, row + LUAR_PLY_UV, 2)) &&
           (!has(element, LUAR_PLY_COLOR) || set_attribute(in, &builder->colors, row + LUAR_PLY_COLOR, 3));
}

static bool copy_attribute(reader *in, luar_attribute *attribute, size_t vertex, size_t width) {
    if (attribute->values.count < (vertex + 1) * width) return true;
    double numbers[3];
    for (size_t i = 0; i < width; i++) numbers[i] = attribute->values.items[vertex * width + i];
    return set_attribute(in, attribute, numbers, width);
}

/* A face with uvs or a colour of its own needs vertices of its own. */
static bool add_corner(reader *in, const luar_ply_element *element, size_t corner) {
    luar_mesh_builder *builder = &in->builder;
    double index = in->lists[0].items[corner];
    if (!(index >= 0 && index < (double)in->vertex_count) || index != (uint32_t)index)
        return luar_text_fail(in->text, "there is no vertex %.15g: they count from 0, and there are %zu",
                              index, in->vertex_count);
    uint32_t vertex = (uint32_t)index;
    bool has_uv = in->lists[1].count == 2 * in->lists[0].count, has_color = has(element, LUAR_PLY_COLOR);
    if (!has_uv && !has_color) return luar_builder_add_corner(builder, in->text, vertex);
    return luar_builder_add_vertex(builder, in->text, builder->positions.items[vertex]) &&
           copy_attribute(in, &builder->normals, vertex, 3) &&
           (has_uv ? set_attribute(in, &builder->uvs, in->lists[1].items + 2 * corner, 2)
                   : copy_attribute(in, &builder->uvs, vertex, 2)) &&
           (has_color ? set_attribute(in, &builder->colors, in->scalars + LUAR_PLY_COLOR, 3)
                      : copy_attribute(in, &builder->colors, vertex, 3)) &&
           luar_builder_add_corner(builder, in->text, (uint32_t)builder->positions.count - 1);
}

static bool add_face(reader *in, const luar_ply_element *element) {
    for (size_t corner = 0; corner < in->lists[0].count; corner++)
        if (!add_corner(in, element, corner)) return false;
    return luar_builder_end_polygon(&in->builder, in->text, 0);
}

/* An index of -1 ends a strip. */
static bool add_strips(reader *in, const luar_ply_element *element) {
    for (size_t last = 0, length = 0; last < in->lists[0].count; last++) {
        length = in->lists[0].items[last] == -1 ? 0 : length + 1;
        size_t even = length % 2 == 0;
        if (length >= 3 &&
            !(add_corner(in, element, last - 2 + even) && add_corner(in, element, last - 1 - even) &&
              add_corner(in, element, last) && luar_builder_end_polygon(&in->builder, in->text, 0)))
            return false;
    }
    return true;
}

static bool read_element(reader *in, const luar_ply_element *element) {
    static bool (*const adders[])(reader *, const luar_ply_element *) = {[LUAR_PLY_VERTEX] = add_vertex,
                                                                         [LUAR_PLY_FACE] = add_face,
                                                                         [LUAR_PLY_STRIPS] = add_strips,
                                                                         [LUAR_PLY_OTHER] = NULL};
    if (element->property_count == 0) return true;
    if (element->kind == LUAR_PLY_VERTEX &&
        !(has(element, LUAR_PLY_POSITION) && has(element, LUAR_PLY_POSITION + 1)))
        return luar_text_fail(in->text, "the vertices have no properties x and y");
    for (size_t row = 0; row < element->count; row++)
        if (!read_row(in, element, row) || (adders[element->kind] && !adders[element->kind](in, element)))
            return false;
    return true;
}

static bool read_elements(reader *in) {
    luar_text *text = in->text;
    if (in->header.binary_start)
        luar_binary_begin(&in->binary, text, in->header.binary_start, in->header.big_endian);
    for (size_t i = 0; i < in->header.elements.count; i++)
        if (!read_element(in, &in->header.elements.items[i])) return false;
    while (!in->header.binary_start && luar_text_next_line(text))
        if (text_has_more(text)) return luar_text_fail(text, "there are more rows than the header says");
    if (in->header.binary_start && luar_binary_remainder(&in->binary) > strlen("\r\n"))
        luar_text_leave_out(text, "more rows than the header counts");
    return !text->failed && (in->vertex_count > 0 || luar_text_fail(text, "the file has no vertices"));
}

bool luar_ply_read(luar_ply *ply, luar_text *text) {
    reader in = {.text = text};
    bool ok = luar_ply_read_header(&in.header, ply, text) && read_elements(&in);
    luar_builder_decode_colors(&in.builder);
    ok = ok && luar_builder_finish(&in.builder, text, 1, &ply->mesh);
    luar_builder_free(&in.builder);
    luar_free(in.header.elements.items);
    luar_free(in.header.properties.items);
    luar_free(in.lists[0].items);
    luar_free(in.lists[1].items);
    return ok;
}
