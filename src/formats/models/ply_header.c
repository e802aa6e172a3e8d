#include "formats/models/ply_header.h"

enum { LONGEST_BINARY_HEADER = 1 << 16 };

typedef struct reader {
    luar_ply_header *header;
    luar_ply *ply;
    luar_text *text;
    size_t room; /* the bytes of the file that no element has claimed */
    bool is_binary;
} reader;

static bool read_type(luar_text *text, luar_word word, luar_number_type *type) {
    static const char *const names[] = {"char",   "uchar",  "short",   "ushort",  "int",   "uint",   "float",
                                        "double", "long",   "ulong",   "int8",    "uint8", "int16",  "uint16",
                                        "int32",  "uint32", "float32", "float64", "int64", "uint64", NULL};
    int place = word_index(word, names);
    *type = (luar_number_type)(place % (LUAR_BINARY_UINT64 + 1));
    return names[place] ||
           luar_text_fail(text, "expected a type, such as float, but found '%.*s'", WORD_QUOTED(word));
}

static luar_ply_role role_of(luar_word name, bool is_list) {
    static const char *const scalars[][LUAR_PLY_SCALARS + 1] = {
        {"x", "y", "z", "nx", "ny", "nz", "u", "v", "red", "green", "blue", "alpha"},
        {"x", "y", "z", "normal_x", "normal_y", "normal_z", "s", "t", "r", "g", "b", "a"},
        {"x", "y", "z", "nx", "ny", "nz", "texture_u", "texture_v", "diffuse_red", "diffuse_green",
         "diffuse_blue", "diffuse_alpha"},
    };
    if (is_list && (word_is(name, "vertex_indices") || word_is(name, "vertex_index")))
        return LUAR_PLY_CORNERS;
    if (is_list) return word_is(name, "texcoord") ? LUAR_PLY_CORNER_UVS : LUAR_PLY_UNUSED;
    for (size_t i = 0; i < sizeof scalars / sizeof *scalars; i++) {
        int place = word_index(name, scalars[i]);
        if (place < LUAR_PLY_SCALARS) return (luar_ply_role)place;
    }
    return LUAR_PLY_UNUSED;
}

static bool read_property(reader *in) {
    luar_text *text = in->text;
    if (in->header->elements.count == 0) return luar_text_fail(text, "a property comes before any element");
    luar_word word = text_word(text);
    luar_ply_property property = {.is_list = word_is(word, "list")};
    if (property.is_list && !read_type(text, text_word(text), &property.count_type)) return false;
    if (!read_type(text, property.is_list ? text_word(text) : word, &property.type)) return false;
    luar_word name = text_word(text);
    property.role = role_of(name, property.is_list);

    luar_ply_element *element = &in->header->elements.items[in->header->elements.count - 1];
    if (property.role == LUAR_PLY_UNUSED && element->kind != LUAR_PLY_OTHER && element->count > 0)
        luar_text_leave_out(text, "the property %.*s", WORD_QUOTED(name));
    size_t least = element->count *
                   (in->is_binary ? binary_size(property.is_list ? property.count_type : property.type) : 1);
    if (least > in->room)
        return luar_text_fail(text, "the file is too short for the %zu rows of this element", element->count);
    in->room -= least;
    element->property_count++;
    element->roles |= 1U << property.role;
    return LUAR_PUSH(in->header->properties, property) || luar_text_out_of_memory(text);
}

static bool read_element(reader *in) {
    static const char *const kinds[] = {"vertex", "face", "tristrips", NULL};
    luar_word name = text_word(in->text);
    luar_ply_element element = {.kind = (luar_ply_kind)word_index(name, kinds),
                                .first_property = in->header->properties.count};
    double count = 0;
    if (!luar_text_number(in->text, "the number of rows", &count)) return false;
    if (count < 0 || count != floor(count))
        return luar_text_fail(in->text, "an element cannot have %g rows", count);
    element.count = (size_t)count;
    if (element.kind == LUAR_PLY_OTHER && count > 0)
        luar_text_leave_out(in->text, "the element %.*s", WORD_QUOTED(name));
    return LUAR_PUSH(in->header->elements, element) || luar_text_out_of_memory(in->text);
}

static bool read_line(reader *in, luar_word keyword) {
    luar_text *text = in->text;
    if (word_is(keyword, "property")) return read_property(in);
    if (word_is(keyword, "element")) return read_element(in);
    if (word_is(keyword, "format")) {
        luar_word format = text_word(text);
        in->header->big_endian = word_is(format, "binary_big_endian");
        bool is_binary = in->header->big_endian || word_is(format, "binary_little_endian");
        if (is_binary && !in->is_binary)
            return luar_text_fail(text, "the header does not end with end_header");
        return is_binary || word_is(format, "ascii") ||
               luar_text_fail(text, "'%.*s' is not a format of PLY", WORD_QUOTED(format));
    }
    if (word_is(keyword, "comment") && word_is(text_word(text), "texturefile")) {
        luar_word name = text_rest_of_line(text);
        if (*in->ply->texture)
            return luar_text_fail(text, "this is a second texture, and luar reads PLY files with one");
        (void)snprintf(in->ply->texture, sizeof in->ply->texture, "%.*s", (int)name.length, name.start);
    }
    /* Some exporters write their name on a line without `comment`, so unknown lines are skipped. */
    return !text_is_digit(*keyword.start) || luar_text_fail(text, "expected end_header before the first row");
}

static bool read_lines(reader *in) {
    luar_text *text = in->text;
    while (luar_text_next_line(text) && !text_has_more(text)) continue;
    if (!word_is(text_word(text), "ply")) return luar_text_fail(text, "a PLY file begins with the word ply");
    while (luar_text_next_line(text)) {
        luar_word keyword = text_word(text);
        if (word_is(keyword, "end_header")) return true;
        if (!read_line(in, keyword)) return false;
    }
    return luar_text_fail(text, "the header does not end with end_header");
}

/* Gives where the rows of a binary file begin, or 0. A first byte that looks like a line end is
 * still data. */
static size_t find_binary_start(const char *start, size_t size) {
    const char *end = memmem(start, size, "end_header", strlen("end_header"));
    if (!end || !memmem(start, (size_t)(end - start), "format binary_", strlen("format binary_"))) return 0;
    bool returns_alone = end[-1] == '\r';
    end = memchr(end, returns_alone ? '\r' : '\n', size - (size_t)(end - start));
    return end ? (size_t)(end + 1 - start) : 0;
}

bool luar_ply_read_header(luar_ply_header *header, luar_ply *ply, luar_text *text) {
    char start[LONGEST_BINARY_HEADER];
    size_t size = luar_text_peek(text, start, sizeof start);
    header->binary_start = find_binary_start(start, size < sizeof start ? size : sizeof start);
    reader in = {header, ply, text, size - header->binary_start, header->binary_start > 0};
    if (!in.is_binary) return read_lines(&in);

    FILE *file = fmemopen(start, header->binary_start, "r");
    if (!file) return luar_text_out_of_memory(text);
    luar_text lines = luar_text_of(file, text->name, text->error);
    in.text = &lines;
    text->failed = !read_lines(&in);
    memcpy(text->omissions, lines.omissions, sizeof lines.omissions);
    text->omission_count = lines.omission_count;
    luar_text_free(&lines);
    (void)fclose(file);
    return !text->failed;
}
