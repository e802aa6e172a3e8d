#include "formats/models/obj.h"

#include "formats/models/obj_vertices.h"

enum { MOST_NUMBERS = 7 }; /* a position, and a colour with alpha */

typedef struct corner {
    int32_t position;
    luar_obj_indices indices;
} corner;

typedef struct reader {
    luar_obj *obj;
    luar_text *text;
    luar_obj_vertices vertices;
    luar_key_set material_names; /* part_names has only those with faces */
    LUAR_ARRAY(corner) face;
    uint32_t material, part;
    bool has_part, has_points;
    int32_t smoothing_group; /* 0 for none */
} reader;

/* A backslash carries a statement on to the next line. */
static inline bool has_more(luar_text *text) {
    while (text_has_more(text)) {
        const char *at = text->at;
        if (*at != '\\') return true;
        text->at++;
        if (text_has_more(text)) {
            text->at = at;
            return true;
        }
        luar_text_next_line(text);
    }
    return false;
}

/* Reads the rest of the statement, and gives how many numbers that was, or 0 after a failure. */
static int read_numbers(luar_text *text, double *numbers, int least, int most) {
    int count = 0;
    for (; count < most && (has_more(text) || count < least); count++)
        if (!luar_text_number_or_nan(text, "a number", &numbers[count])) return 0;
    return count < most || !has_more(text) || luar_text_expected(text, "the end of the line") ? count : 0;
}

static bool read_position(luar_obj_vertices *vertices) {
    double n[MOST_NUMBERS];
    int count = read_numbers(vertices->text, n, 3, MOST_NUMBERS);
    if (count == 5)
        return luar_text_fail(vertices->text,
                              "a vertex has x y z, then w or red green blue; this has 5 numbers");
    luar_mesh_builder *builder = &vertices->builder;
    if (count == 0 || !luar_builder_add_vertex(builder, vertices->text, vec3(n[0], n[1], n[2]))) return false;
    vertices->position_count++;
    if (count < 6) return true; /* w is a weight, which only curves use */
    float color[3];
    for (int i = 0; i < 3; i++) color[i] = n[3 + i] > 0 ? (float)n[3 + i] : 0;
    return luar_builder_set(&builder->colors, vertices->text, builder->positions.count - 1, color, 3);
}

static bool read_uv(luar_obj_vertices *vertices) {
    double n[3] = {0};
    if (!read_numbers(vertices->text, n, 1, 3)) return false;
    if (isnan(n[0] + n[1])) n[0] = n[1] = 0;
    return (LUAR_PUSH(vertices->uvs, (float)n[0]) && LUAR_PUSH(vertices->uvs, (float)n[1])) ||
           luar_text_out_of_memory(vertices->text);
}

static bool read_normal(luar_obj_vertices *vertices) {
    luar_vec3 normal = vec3_all(0);
    if (!read_numbers(vertices->text, normal.axis, 3, 3)) return false;
    if (isnan(normal.x + normal.y + normal.z)) normal = vec3_all(0);
    if (!LUAR_RESERVE(vertices->normals, 3)) return luar_text_out_of_memory(vertices->text);
    store_unit_normal(normal, vertices->normals.items + vertices->normals.count);
    vertices->normals.count += 3;
    return true;
}

/* Gives an index that counts from 1, among the `count` so far. A negative one counts back from the last. */
static inline bool read_index(luar_text *text, const char *kind, size_t count, int32_t *index) {
    const char *start = text->at, *at = start + (*start == '-' || *start == '+');
    if (!text_is_digit(*at)) return luar_text_expected(text, "an index");
    uint64_t size = 0;
    for (; text_is_digit(*at); at++) size = size <= INT32_MAX ? 10 * size + (uint64_t)(*at - '0') : size;
    text->at = at;
    if (size == 0 || size > count || count > INT32_MAX)
        return luar_text_fail(text, "there is no %s %.*s: they count from 1, and %zu come before this line",
                              kind, WORD_QUOTED(((luar_word){start, (size_t)(at - start)})), count);
    *index = (int32_t)(*start == '-' ? count + 1 - size : size);
    return true;
}

/* Passes a slash, and tells whether an index follows it. */
static inline bool has_next_index(luar_text *text) {
    if (*text->at != '/') return false;
    text->at++;
    return *text->at != '/' && !text_ends_word(*text->at);
}

static bool read_corner(reader *in) {
    luar_text *text = in->text;
    luar_obj_vertices *vertices = &in->vertices;
    const char *start = text->at;
    int32_t position = 0;
    luar_obj_indices indices = {0, -in->smoothing_group};
    if (!read_index(text, "vertex", vertices->position_count, &position) ||
        (has_next_index(text) && !read_index(text, "uv", vertices->uvs.count / 2, &indices.uv)) ||
        (has_next_index(text) && !read_index(text, "normal", vertices->normals.count / 3, &indices.normal)))
        return false;
    if (!text_ends_word(*text->at) && *text->at != '\\') {
        text->at = start;
        return luar_text_expected(text, "indices such as 1, 1/2, 1//3 or 1/2/3");
    }
    return LUAR_PUSH(in->face, ((corner){position - 1, indices})) || luar_text_out_of_memory(text);
}

/* Exporters give a flat face its geometric normal. Leaving that out lets it share its vertices. */
static bool has_flat_normal(const reader *in) {
    const corner *corners = in->face.items;
    if (in->face.count < 3 || corners[0].indices.normal <= 0) return false;
    const float *normal = in->vertices.normals.items + 3 * (size_t)(corners[0].indices.normal - 1);
    for (size_t i = 1; i < in->face.count; i++) {
        if (corners[i].indices.normal != corners[0].indices.normal) return false;
        luar_vec3 edge = vec3_sub(obj_position(&in->vertices, corners[i].position),
                                  obj_position(&in->vertices, corners[0].position));
        double rise = vec3_dot(edge, vec3(normal[0], normal[1], normal[2]));
        if (rise * rise > 1e-5 * vec3_dot(edge, edge)) return false;
    }
    return true;
}

static bool add_corners(reader *in) {
    bool is_flat = has_flat_normal(in);
    for (size_t i = 0; i < in->face.count; i++) {
        corner *next = &in->face.items[i];
        uint32_t vertex = 0;
        if (is_flat) next->indices.normal = 0;
        if (!luar_obj_find_vertex(&in->vertices, (uint32_t)next->position, next->indices, &vertex) ||
            !luar_builder_add_corner(&in->vertices.builder, in->text, vertex))
            return false;
    }
    return true;
}

static bool number_part(reader *in) {
    size_t length = 0;
    const char *name =
        in->material_names.ends.count ? luar_key_set_get(&in->material_names, in->material, &length) : "";
    in->has_part = luar_key_set_add(&in->obj->part_names, name, length, &in->part);
    return in->has_part || luar_text_out_of_memory(in->text);
}

static bool read_face(reader *in) {
    for (in->face.count = 0; has_more(in->text);)
        if (!read_corner(in)) return false;
    return add_corners(in) && (in->has_part || number_part(in)) &&
           luar_builder_end_polygon(&in->vertices.builder, in->text, in->part);
}

static bool read_name(luar_text *text, luar_key_set *names, uint32_t *number) {
    luar_word name = text_rest_of_line(text);
    return luar_key_set_add(names, name.start, name.length, number) || luar_text_out_of_memory(text);
}

static bool read_smoothing_group(reader *in) {
    luar_word word = text_word(in->text);
    double group = word_is(word, "on");
    if (!group && word.length > 0 && !word_is(word, "off") && !word_is(word, "null")) {
        in->text->at = word.start;
        if (!luar_text_number(in->text, "a smoothing group's number, or 'off'", &group)) return false;
    }
    in->smoothing_group = (int32_t)fmod(fabs(group), INT32_MAX); /* 3ds Max writes 32 bits of flags */
    return true;
}

static bool skip_statement(reader *in, luar_word keyword) {
    static const char *const ignored[] = {
        "g",      "o",          "mg",        "vp",     "lod", "bevel", "c_interp", "d_interp", "usemap",
        "maplib", "shadow_obj", "trace_obj", "cstype", "deg", "bmat",  "step",     "parm",     "trim",
        "hole",   "scrv",       "sp",        "end",    "con", "ctech", "stech",    "curv2",    NULL};
    if (word_is(keyword, "p")) {
        in->has_points = true;
    } else if (word_is(keyword, "l") || word_is(keyword, "curv") || word_is(keyword, "surf")) {
        luar_text_leave_out(in->text, word_is(keyword, "surf") ? "free-form surfaces" : "lines and curves");
    } else if (word_is(keyword, "call") || word_is(keyword, "csh")) {
        luar_text_leave_out(in->text, "statements that call files or run commands");
    } else if (!ignored[word_index(keyword, ignored)]) {
        in->text->at = keyword.start;
        return luar_text_expected(in->text, "an OBJ statement such as v or f, or # before a comment");
    }
    while (has_more(in->text)) text_word(in->text);
    return true;
}

static bool read_statement(reader *in) {
    luar_word keyword = text_word(in->text);
    if (word_is(keyword, "f")) return read_face(in);
    if (word_is(keyword, "v")) return read_position(&in->vertices);
    if (word_is(keyword, "vt")) return read_uv(&in->vertices);
    if (word_is(keyword, "vn")) return read_normal(&in->vertices);
    if (word_is(keyword, "s")) return read_smoothing_group(in);
    if (word_is(keyword, "mtllib")) return read_name(in->text, &in->obj->libraries, &(uint32_t){0});
    if (!word_is(keyword, "usemtl")) return keyword.length == 0 || skip_statement(in, keyword);
    in->has_part = false;
    return read_name(in->text, &in->material_names, &in->material);
}

bool luar_obj_read(luar_obj *obj, luar_text *text) {
    reader in = {.obj = obj, .text = text, .vertices = {.text = text, .builder.colors.fallback = -1}};
    while (luar_text_next_line(text) && read_statement(&in)) continue;
    if (in.vertices.position_count == 0) luar_text_fail(text, "the file has no vertices");
    bool ok =
        !text->failed && luar_obj_complete_vertices(&in.vertices) &&
        luar_builder_finish(&in.vertices.builder, text, (uint32_t)obj->part_names.ends.count, &obj->mesh);
    text->line = 0;
    if (in.has_points && obj->mesh.triangle_count > 0) luar_text_leave_out(text, "points");
    luar_obj_vertices_free(&in.vertices);
    luar_key_set_free(&in.material_names);
    luar_free(in.face.items);
    return ok;
}

void luar_obj_free(luar_obj *obj) {
    luar_mesh_free(&obj->mesh);
    luar_key_set_free(&obj->part_names);
    luar_key_set_free(&obj->libraries);
}
