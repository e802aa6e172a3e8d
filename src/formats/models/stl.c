#include "formats/models/stl.h"

#include "formats/binary.h"
#include "formats/models/mesh_builder.h"

enum { TITLE_BYTES = 80, HEADER_BYTES = 84, FACET_BYTES = 50, RECENT_BITS = 16 };
enum { OWN_COLOR = 0x8000 }; /* in a facet's attribute, for VisCAM; Magics says "COLOR=" in the title */

typedef struct reader {
    luar_text *text;
    luar_mesh_builder builder;
    uint32_t *recent; /* vertices, by a hash of their position */
} reader;

/* STL repeats a vertex for each of its facets, nearly always soon after the last. */
static bool add_corner(reader *in, luar_vec3 p) {
    uint64_t bits[3];
    memcpy(bits, &p, sizeof bits);
    uint64_t hash = (bits[0] ^ bits[1] >> 13 ^ bits[2] >> 26) * 0x9E3779B97F4A7C15U;
    uint32_t *vertex = &in->recent[hash >> (64 - RECENT_BITS)];
    luar_mesh_builder *builder = &in->builder;
    const luar_vec3 *seen = *vertex < builder->positions.count ? &builder->positions.items[*vertex] : NULL;
    if (!seen || seen->x != p.x || seen->y != p.y || seen->z != p.z) {
        *vertex = (uint32_t)builder->positions.count;
        if (!luar_builder_add_vertex(builder, in->text, p)) return false;
    }
    return luar_builder_add_corner(builder, in->text, *vertex);
}

static bool read_binary(reader *in, size_t count, size_t size, bool has_colors) {
    luar_binary bytes;
    luar_binary_begin(&bytes, in->text, HEADER_BYTES, false);
    if (count > (size - HEADER_BYTES) / FACET_BYTES)
        return luar_text_fail(in->text, "the header promises %zu triangles, but the file has room for %zu",
                              count, (size - HEADER_BYTES) / FACET_BYTES);
    for (size_t facet = 0; facet < count; facet++) {
        luar_vec3 vectors[4]; /* the normal comes first */
        for (int i = 0; i < 12; i++) vectors[i / 3].axis[i % 3] = binary_number(&bytes, LUAR_BINARY_FLOAT32);
        has_colors |= binary_number(&bytes, LUAR_BINARY_UINT16) >= OWN_COLOR;
        if (!add_corner(in, vectors[1]) || !add_corner(in, vectors[2]) || !add_corner(in, vectors[3]) ||
            !luar_builder_end_polygon(&in->builder, in->text, 0))
            return false;
    }
    if (has_colors) luar_text_leave_out(in->text, "colours");
    size_t uncounted = (size - HEADER_BYTES) / FACET_BYTES - count;
    if (uncounted > 0) luar_text_leave_out(in->text, "%zu more triangles than the header counts", uncounted);
    return !in->text->failed;
}

static bool read_statement(reader *in) {
    luar_text *text = in->text;
    luar_word word = text_word(text);
    if (word_is(word, "vertex")) {
        luar_vec3 p;
        for (int axis = 0; axis < 3; axis++)
            if (!luar_text_number_or_nan(text, "a number", &p.axis[axis])) return false;
        return add_corner(in, p);
    }
    if (word_is(word, "endloop")) return luar_builder_end_polygon(&in->builder, text, 0);
    if (word_is(word, "normal")) {
        for (int axis = 0; axis < 3; axis++) /* NaN may be written as 1.#QNAN */
            for (text_has_more(text); (unsigned char)*text->at > ' ';) text->at++;
        return true;
    }
    if (in->builder.polygon.count > 0)
        return luar_text_fail(text, "expected vertex or endloop, but found '%.*s'", WORD_QUOTED(word));
    if (word_is(word, "solid") || word_is(word, "endsolid") || word_is(word, "end") ||
        word_is(word, "color")) {
        if (word_is(word, "color")) luar_text_leave_out(text, "colours");
        text_rest_of_line(text);
        return true;
    }
    return word_is(word, "facet") || word_is(word, "outer") || word_is(word, "loop") ||
           word_is(word, "endfacet") ||
           luar_text_fail(text, "expected a word of STL, such as facet or vertex, but found '%.*s'",
                          WORD_QUOTED(word));
}

static bool read_text(reader *in) {
    while (luar_text_next_line(in->text))
        while (text_has_more(in->text) && read_statement(in)) continue;
    if (in->builder.polygon.count > 0) luar_text_fail(in->text, "the file ends in the middle of a facet");
    return !in->text->failed;
}

/* Binary files may begin with "solid" too, but only they hold a zero, in their count if nowhere else. */
static bool read_either(reader *in) {
    uint8_t header[HEADER_BYTES] = {0};
    size_t size = luar_text_peek(in->text, header, sizeof header), count = 0;
    for (int i = HEADER_BYTES - 1; i >= TITLE_BYTES; i--) count = count << 8 | header[i];
    bool is_utf16 = header[0] >= 0xFE && header[1] >= 0xFE;
    bool is_binary = size == HEADER_BYTES + count * FACET_BYTES ||
                     (size >= HEADER_BYTES && !is_utf16 && memchr(header, 0, sizeof header));
    return is_binary ? read_binary(in, count, size, memmem(header, TITLE_BYTES, "COLOR=", 6)) : read_text(in);
}

bool luar_stl_read(luar_mesh *mesh, luar_text *text) {
    reader in = {.text = text, .recent = luar_allocate_zeroed(1 << RECENT_BITS, sizeof *in.recent)};
    bool ok = (in.recent || luar_text_out_of_memory(text)) && read_either(&in) &&
              (in.builder.corners.count > 0 || luar_text_fail(text, "the file has no facets")) &&
              luar_builder_finish(&in.builder, text, 1, mesh);
    luar_builder_free(&in.builder);
    luar_free(in.recent);
    return ok;
}
