#include "formats/outlines/font_file.h"

#include "formats/shared_library.h"

#include <ft2build.h>

#include <freetype/freetype.h>
#include <freetype/ftoutln.h>
#include <freetype/tttables.h>
#include <hb.h>

enum { MAX_FONT_MEGABYTES = 256 };

static const luar_library FREETYPE = {
    "FreeType", LUAR_PACKAGE("libfreetype6", "freetype"), {LUAR_SONAME("libfreetype", "6")}};
static const luar_library HARFBUZZ = {
    "HarfBuzz", LUAR_PACKAGE("libharfbuzz0b", "harfbuzz"), {LUAR_SONAME("libharfbuzz", "0")}};

#define FOR_EACH_FUNCTION(F)                                                                                 \
    F(FREETYPE, FT_Init_FreeType);                                                                           \
    F(FREETYPE, FT_Done_FreeType);                                                                           \
    F(FREETYPE, FT_New_Memory_Face);                                                                         \
    F(FREETYPE, FT_Load_Glyph);                                                                              \
    F(FREETYPE, FT_Outline_Decompose);                                                                       \
    F(FREETYPE, FT_Load_Sfnt_Table);                                                                         \
    F(HARFBUZZ, hb_blob_create);                                                                             \
    F(HARFBUZZ, hb_face_create_for_tables);                                                                  \
    F(HARFBUZZ, hb_face_destroy);                                                                            \
    F(HARFBUZZ, hb_font_create);                                                                             \
    F(HARFBUZZ, hb_font_destroy);                                                                            \
    F(HARFBUZZ, hb_font_set_scale);                                                                          \
    F(HARFBUZZ, hb_buffer_create);                                                                           \
    F(HARFBUZZ, hb_buffer_destroy);                                                                          \
    F(HARFBUZZ, hb_buffer_clear_contents);                                                                   \
    F(HARFBUZZ, hb_buffer_add_utf32);                                                                        \
    F(HARFBUZZ, hb_buffer_set_script);                                                                       \
    F(HARFBUZZ, hb_buffer_set_direction);                                                                    \
    F(HARFBUZZ, hb_shape);                                                                                   \
    F(HARFBUZZ, hb_buffer_allocation_successful);                                                            \
    F(HARFBUZZ, hb_buffer_get_glyph_infos);                                                                  \
    F(HARFBUZZ, hb_buffer_get_glyph_positions);                                                              \
    F(HARFBUZZ, hb_unicode_funcs_get_default);                                                               \
    F(HARFBUZZ, hb_unicode_script);                                                                          \
    F(HARFBUZZ, hb_unicode_general_category);                                                                \
    F(HARFBUZZ, hb_script_get_horizontal_direction)
#define DECLARE(library, function) LUAR_IMPORTED(function)
#define IMPORT(library, function) ok = ok && LUAR_IMPORT(&(library), font, function, error)

typedef struct font_file {
    FOR_EACH_FUNCTION(DECLARE);
    const char *name;
    uint8_t *bytes;
    FT_Library library;
    FT_Face face;
    hb_font_t *shaper;
    hb_buffer_t *buffer;
    bool out_of_memory; /* for a table, without which HarfBuzz would carry on */
} font_file;

static bool import_functions(font_file *font, luar_error *error) {
    bool ok = true;
    FOR_EACH_FUNCTION(IMPORT);
    return ok;
}

static void close_font(void *context) {
    font_file *font = context;
    if (font->buffer) font->hb_buffer_destroy(font->buffer);
    if (font->shaper) font->hb_font_destroy(font->shaper);
    if (font->library) font->FT_Done_FreeType(font->library); /* and the face with it */
    luar_free(font->bytes);
    luar_free(font);
}

static luar_xy in_ems(const font_file *font, double x, double y) {
    return xy(x / font->face->units_per_EM, y / font->face->units_per_EM);
}

typedef struct drawing {
    const font_file *font;
    luar_path *path;
} drawing;

/* FreeType doubles each point for us, so that those it puts halfway between two are exact. */
static luar_xy point_of(const drawing *d, const FT_Vector *p) {
    return in_ems(d->font, (double)p->x / 2, (double)p->y / 2);
}

static int move_to(const FT_Vector *to, void *context) {
    const drawing *d = context;
    luar_path_move(d->path, point_of(d, to));
    return 0;
}

static int line_to(const FT_Vector *to, void *context) {
    const drawing *d = context;
    luar_path_line(d->path, point_of(d, to));
    return 0;
}

static int conic_to(const FT_Vector *control, const FT_Vector *to, void *context) {
    const drawing *d = context;
    luar_path_quadratic(d->path, point_of(d, control), point_of(d, to));
    return 0;
}

static int cubic_to(const FT_Vector *first, const FT_Vector *second, const FT_Vector *to, void *context) {
    const drawing *d = context;
    luar_path_cubic(d->path, point_of(d, first), point_of(d, second), point_of(d, to));
    return 0;
}

static bool draw_glyph(void *context, uint32_t glyph, luar_path *path, luar_error *error) {
    static const FT_Outline_Funcs steps = {move_to, line_to, conic_to, cubic_to, .shift = 1};
    const font_file *font = context;
    FT_Error failure = font->FT_Load_Glyph(font->face, glyph, FT_LOAD_NO_SCALE);
    if (!failure)
        failure = font->FT_Outline_Decompose(&font->face->glyph->outline, &steps, &(drawing){font, path});
    if (failure == FT_Err_Out_Of_Memory) return luar_out_of_memory(error);
    return !failure || luar_fail(error, "%s is damaged: its glyph %u cannot be read", font->name, glyph);
}

/* HB_SCRIPT_COMMON for spaces, digits, signs and marks, which go with the letters around them. */
static hb_script_t script_of(const font_file *font, uint32_t character) {
    hb_script_t script = font->hb_unicode_script(font->hb_unicode_funcs_get_default(), character);
    return script == HB_SCRIPT_INHERITED || script == HB_SCRIPT_UNKNOWN ? HB_SCRIPT_COMMON : script;
}

/* Mixed directions would need the bidirectional algorithm. A lone digit reads the same either way. */
static bool find_direction(const font_file *font, const uint32_t *characters, size_t count, bool *is_leftward,
                           luar_error *error) {
    bool is_rightward = false, follows_digit = false;
    for (size_t i = 0; i < count; i++) {
        hb_script_t script = script_of(font, characters[i]);
        bool is_digit =
            font->hb_unicode_general_category(font->hb_unicode_funcs_get_default(), characters[i]) ==
            HB_UNICODE_GENERAL_CATEGORY_DECIMAL_NUMBER;
        if (is_digit)
            is_rightward |= follows_digit;
        else if (font->hb_script_get_horizontal_direction(script) == HB_DIRECTION_RTL)
            *is_leftward = true;
        else
            is_rightward |= script != HB_SCRIPT_COMMON;
        follows_digit |= is_digit;
    }
    return !(*is_leftward && is_rightward) ||
           luar_fail(error,
                     "a line that is written from right to left cannot also hold numbers, or words that "
                     "run the other way: make a text for each part");
}

/* Where the run of one script that begins at `first` ends. */
static size_t find_run(const font_file *font, const uint32_t *characters, size_t count, size_t first,
                       hb_script_t *script) {
    *script = HB_SCRIPT_COMMON;
    for (size_t i = first; i < count; i++) {
        hb_script_t own = script_of(font, characters[i]);
        if (*script == HB_SCRIPT_COMMON) *script = own;
        if (own != HB_SCRIPT_COMMON && own != *script) return i;
    }
    return count;
}

/* Appends what is in the buffer from *pen on, and moves that. */
static bool place_run(const font_file *font, luar_placed_glyphs *glyphs, double *pen) {
    unsigned count = 0;
    const hb_glyph_info_t *infos = font->hb_buffer_get_glyph_infos(font->buffer, &count);
    const hb_glyph_position_t *places = font->hb_buffer_get_glyph_positions(font->buffer, NULL);
    if (font->out_of_memory || !font->hb_buffer_allocation_successful(font->buffer) ||
        !LUAR_RESERVE(*glyphs, count))
        return false;
    for (unsigned i = 0; i < count; i++) {
        luar_xy position = xy_add(xy(*pen, 0), in_ems(font, places[i].x_offset, places[i].y_offset));
        glyphs->items[glyphs->count++] = (luar_placed_glyph){infos[i].codepoint, infos[i].cluster, position};
        *pen += in_ems(font, places[i].x_advance, 0).x;
    }
    return true;
}

static bool shape_line(void *context, const uint32_t *characters, size_t count, luar_placed_glyphs *glyphs,
                       double *width, luar_error *error) {
    const font_file *font = context;
    bool is_leftward = false;
    if (!find_direction(font, characters, count, &is_leftward, error)) return false;
    size_t line_start = glyphs->count;
    *width = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        hb_script_t script;
        end = find_run(font, characters, count, first, &script);
        font->hb_buffer_clear_contents(font->buffer);
        font->hb_buffer_add_utf32(font->buffer, characters, (int)count, (unsigned)first, (int)(end - first));
        font->hb_buffer_set_script(font->buffer, script);
        font->hb_buffer_set_direction(font->buffer, is_leftward ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
        font->hb_shape(font->shaper, font->buffer, NULL, 0);
        size_t run_start = glyphs->count;
        double pen = is_leftward ? 0 : *width;
        if (!place_run(font, glyphs, &pen)) return luar_out_of_memory(error);
        for (size_t i = line_start; is_leftward && i < run_start; i++) glyphs->items[i].position.x += pen;
        *width = is_leftward ? *width + pen : pen;
    }
    return true;
}

static void free_table(void *table) { luar_free(table); }

/* HarfBuzz gets its tables from FreeType, which unpacks WOFF. */
static hb_blob_t *read_table(hb_face_t *face, hb_tag_t tag, void *context) {
    (void)face;
    font_file *font = context;
    FT_ULong length = 0;
    if (font->FT_Load_Sfnt_Table(font->face, tag, 0, NULL, &length) != 0) return NULL;
    FT_Byte *table = luar_allocate_zeroed(length, 1);
    font->out_of_memory |= !table;
    if (!table || font->FT_Load_Sfnt_Table(font->face, tag, 0, table, &length) != 0) {
        luar_free(table);
        return NULL;
    }
    return font->hb_blob_create((const char *)table, (unsigned)length, HB_MEMORY_MODE_WRITABLE, table,
                                free_table);
}

static bool read_bytes(font_file *font, luar_text *text, size_t *size) {
    char first = 0;
    *size = luar_text_peek(text, &first, 1);
    if (text->failed) return false;
    if (*size > (size_t)MAX_FONT_MEGABYTES << 20)
        return luar_text_fail(text, "a font may have %d MB at most", MAX_FONT_MEGABYTES);
    font->bytes = luar_allocate(*size, 1);
    if (!font->bytes) return luar_text_out_of_memory(text);
    *size = fread(font->bytes, 1, *size, text->file);
    return true;
}

static bool open_face(font_file *font, luar_text *text, size_t size) {
    FT_Error failure = font->FT_Init_FreeType(&font->library);
    if (!failure)
        failure = font->FT_New_Memory_Face(font->library, font->bytes, (FT_Long)size, 0, &font->face);
    if (failure == FT_Err_Out_Of_Memory) return luar_text_out_of_memory(text);
    if (failure || !FT_IS_SFNT(font->face))
        return luar_text_fail(text, "not a TrueType or OpenType font, or a damaged one");
    if (!FT_IS_SCALABLE(font->face) || font->face->units_per_EM == 0)
        return luar_text_fail(text, "the font has no outlines: it is a bitmap font, or a damaged one");
    return true;
}

bool luar_open_font_file(luar_typeface *face, luar_text *text) {
    text->is_binary = true;
    font_file *font = luar_allocate_zeroed(1, sizeof *font);
    if (!font) return luar_text_out_of_memory(text);
    *face = (luar_typeface){text->name, 0, font, shape_line, draw_glyph, close_font};
    font->name = text->name;
    size_t size = 0;
    if (!import_functions(font, text->error) || !read_bytes(font, text, &size) ||
        !open_face(font, text, size))
        return false;
    face->line_height = in_ems(font, 0, font->face->height).y;

    hb_face_t *tables = font->hb_face_create_for_tables(read_table, font, NULL);
    font->shaper = font->hb_font_create(tables);
    font->hb_face_destroy(tables);
    font->hb_font_set_scale(font->shaper, font->face->units_per_EM, font->face->units_per_EM);
    font->buffer = font->hb_buffer_create();
    return true;
}
