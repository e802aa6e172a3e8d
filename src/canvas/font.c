#include "canvas/font.h"

#include "base/arena.h"
#include "base/memory.h"
#include "os/os.h"

#include <locale.h>
#include <pthread.h>
#include <setjmp.h>
#include <string.h>
#include <wchar.h>

/* Memory for stb while it draws one glyph. stb does not check for NULL, so a failure leaves it by longjmp. */
typedef struct scratch {
    luar_arena arena;
    jmp_buf exhausted;
} scratch;

static void *allocate_scratch(scratch *from, size_t size) {
    void *block = luar_arena_allocate(&from->arena, size);
    if (!block) longjmp(from->exhausted, 1);
    return block;
}

#define STB_TRUETYPE_IMPLEMENTATION
#define STBTT_STATIC
#define STBTT_malloc(size, user) allocate_scratch(user, size)
#define STBTT_free(block, user) ((void)(user), (void)(block))
#define STBTT_assert(holds) ((void)0)
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_truetype.h>

LUAR_EMBED(luar_regular_face, "assets/fonts/Inter-Regular.otf");
LUAR_EMBED(luar_bold_face, "assets/fonts/Inter-SemiBold.otf");

enum { EM = 2816, X_HEIGHT = 1536, CAPITAL_HEIGHT = 2048 }; /* in the faces' units */
enum { SLOT_BITS = 13, SLOTS = 1 << SLOT_BITS, MAX_COVERAGE_BYTES = 8 << 20, SIZE_STEPS = 8 };

typedef struct slot {
    uint64_t key; /* 0 when free */
    union {
        luar_spacing spacing;
        luar_glyph glyph;
    };
} slot;

struct luar_font {
    stbtt_fontinfo faces[2];
    scratch scratch;
    luar_arena coverage;
    size_t coverage_bytes, slots_used;
    slot slots[SLOTS];
};

luar_font *luar_font_create(void) {
    luar_font *font = luar_allocate_zeroed(1, sizeof *font);
    if (!font) return NULL;
    stbtt_InitFont(&font->faces[0], luar_regular_face, 0);
    stbtt_InitFont(&font->faces[1], luar_bold_face, 0);
    font->faces[0].userdata = font->faces[1].userdata = &font->scratch;
    return font;
}

void luar_font_destroy(luar_font *font) {
    if (!font) return;
    luar_arena_free(&font->coverage);
    luar_free(font);
}

/* Made once for the process, and only read after that. */
static locale_t unicode;
static void load_unicode(void) { unicode = newlocale(LC_CTYPE_MASK, LUAR_UTF8_LOCALE, (locale_t)0); }

int luar_font_columns(uint32_t code) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (code < 0xa0) return code >= ' ' && code <= '~' ? 1 : -1;
    pthread_once(&once, load_unicode);
    locale_t before = uselocale(unicode);
    int columns = wcwidth((wchar_t)code);
    uselocale(before);
    return columns;
}

/* The slot that has the key, or else a free one that the caller fills. A full cache is cleared. */
static slot *find_slot(luar_font *font, uint64_t key) {
    if (font->slots_used > SLOTS / 2 || font->coverage_bytes > MAX_COVERAGE_BYTES) {
        memset(font->slots, 0, sizeof font->slots);
        luar_arena_free(&font->coverage);
        font->slots_used = font->coverage_bytes = 0;
    }
    size_t at = key * 0x9e3779b97f4a7c15U >> (64 - SLOT_BITS);
    while (font->slots[at].key && font->slots[at].key != key) at = (at + 1) % SLOTS;
    font->slots_used += !font->slots[at].key;
    return &font->slots[at];
}

/* A square stands for what the face lacks. */
static int glyph_index(const stbtt_fontinfo *face, uint32_t code) {
    int index = stbtt_FindGlyphIndex(face, (int)code);
    return index ? index : stbtt_FindGlyphIndex(face, U'□');
}

static uint64_t key_of(bool is_glyph, bool bold, uint32_t code, uint32_t detail) {
    return (uint64_t)detail << 32 | code << 3 | is_glyph << 2 | bold << 1 | 1;
}

luar_spacing luar_font_spacing(luar_font *font, bool bold, uint32_t previous, uint32_t code) {
    uint64_t key = key_of(false, bold, code, previous);
    slot *found = find_slot(font, key);
    if (found->key) return found->spacing;
    const stbtt_fontinfo *face = &font->faces[bold];
    int index = glyph_index(face, code), advance = 0;
    int kerning = previous ? stbtt_GetGlyphKernAdvance(face, glyph_index(face, previous), index) : 0;
    stbtt_GetGlyphHMetrics(face, index, &advance, NULL);
    *found = (slot){key, .spacing = {(float)kerning / EM, (float)advance / EM}};
    return found->spacing;
}

int luar_font_capital_height(float pixels) { return (int)(pixels * CAPITAL_HEIGHT / EM + 0.6F); }

/* Moves a height so that the tops of small letters and of capitals lie between pixels, and look sharp. */
static short hint(int y, float pixels) {
    float pixel = EM / pixels;
    float small = roundf(X_HEIGHT / pixel) * pixel, capital = (float)luar_font_capital_height(pixels) * pixel;
    if (y <= X_HEIGHT) return (short)(y * small / X_HEIGHT);
    if (y >= CAPITAL_HEIGHT) return (short)(y - CAPITAL_HEIGHT + capital);
    return (short)(small + (y - X_HEIGHT) * (capital - small) / (CAPITAL_HEIGHT - X_HEIGHT));
}

/* Coverage is blended in sRGB, where light strokes on a dark ground would come out too thin. */
static void embolden(uint8_t *coverage, size_t count) {
    for (size_t i = 0; i < count; i++) coverage[i] += coverage[i] * (255 - coverage[i]) / 640;
}

static luar_glyph rasterise(luar_font *font, const stbtt_fontinfo *face, uint32_t code, float pixels,
                            float shift) {
    int index = glyph_index(face, code), left = 0, top = 0, right = 0, bottom = 0;
    float scale = pixels / EM;
    stbtt_GetGlyphBitmapBoxSubpixel(face, index, scale, scale, shift, 0, &left, &top, &right, &bottom);
    top--, bottom++; /* room for hinting */
    size_t bytes = (size_t)(right - left) * (size_t)(bottom - top);
    if (bytes == 0) return (luar_glyph){0};
    uint8_t *coverage = luar_arena_allocate(&font->coverage, bytes + sizeof(uint32_t));
    if (!coverage) longjmp(font->scratch.exhausted, 1);
    font->coverage_bytes += bytes;

    stbtt_vertex *outline = NULL;
    int count = stbtt_GetGlyphShape(face, index, &outline);
    for (stbtt_vertex *v = outline; v && v < outline + count; v++)
        v->y = hint(v->y, pixels), v->cy = hint(v->cy, pixels), v->cy1 = hint(v->cy1, pixels);
    stbtt__bitmap bitmap = {right - left, bottom - top, right - left, coverage};
    stbtt_Rasterize(&bitmap, 0.1F, outline, count, scale, scale, shift, 0, left, top, true, &font->scratch);
    embolden(coverage, bytes);
    return (luar_glyph){left, top, bitmap.w, bitmap.h, coverage};
}

bool luar_font_glyph(luar_font *font, bool bold, uint32_t code, float pixels, int phase, luar_glyph *glyph) {
    *glyph = (luar_glyph){0};
    if (!(pixels >= 1 && pixels <= LUAR_MAX_TEXT_PIXELS)) return true;
    int steps = (int)(pixels * SIZE_STEPS);
    uint64_t key = key_of(true, bold, code, (uint32_t)(steps * LUAR_GLYPH_PHASES + phase));
    slot *found = find_slot(font, key);
    if (!found->key) {
        if (setjmp(font->scratch.exhausted) == 0)
            *found = (slot){key, .glyph = rasterise(font, &font->faces[bold], code, (float)steps / SIZE_STEPS,
                                                    (float)phase / LUAR_GLYPH_PHASES)};
        luar_arena_free(&font->scratch.arena);
    }
    if (found->key) *glyph = found->glyph;
    return found->key;
}

/* A face with none of a luar_font's caches. */
typedef struct outline_font {
    stbtt_fontinfo face;
    scratch scratch;
} outline_font;

static luar_xy in_ems(int x, int y) { return xy((double)x / EM, (double)y / EM); }

static bool shape_line(void *font, const uint32_t *characters, size_t count, luar_placed_glyphs *glyphs,
                       double *width, luar_error *error) {
    const stbtt_fontinfo *face = &((outline_font *)font)->face;
    if (!LUAR_RESERVE(*glyphs, count)) return luar_out_of_memory(error);
    int pen = 0, previous = 0;
    for (uint32_t i = 0; i < count; i++) {
        int index = stbtt_FindGlyphIndex(face, (int)characters[i]), advance = 0;
        if (previous) pen += stbtt_GetGlyphKernAdvance(face, previous, index);
        glyphs->items[glyphs->count++] = (luar_placed_glyph){(uint32_t)index, i, in_ems(pen, 0)};
        stbtt_GetGlyphHMetrics(face, index, &advance, NULL);
        pen += advance;
        previous = index;
    }
    *width = in_ems(pen, 0).x;
    return true;
}

static void draw_steps(const stbtt_fontinfo *face, uint32_t glyph, luar_path *path) {
    stbtt_vertex *steps = NULL;
    int count = stbtt_GetGlyphShape(face, (int)glyph, &steps);
    for (const stbtt_vertex *v = steps; v && v < steps + count; v++) {
        if (v->type == STBTT_vcubic)
            luar_path_cubic(path, in_ems(v->cx, v->cy), in_ems(v->cx1, v->cy1), in_ems(v->x, v->y));
        else /* a CFF face has no quadratic curves */
            (v->type == STBTT_vmove ? luar_path_move : luar_path_line)(path, in_ems(v->x, v->y));
    }
}

static bool draw_glyph(void *context, uint32_t glyph, luar_path *path, luar_error *error) {
    outline_font *font = context;
    if (setjmp(font->scratch.exhausted) != 0) return luar_out_of_memory(error);
    draw_steps(&font->face, glyph, path);
    return true;
}

static void close_outline_font(void *font) {
    luar_arena_free(&((outline_font *)font)->scratch.arena);
    luar_free(font);
}

bool luar_open_built_in_typeface(luar_typeface *face) {
    outline_font *font = luar_allocate_zeroed(1, sizeof *font);
    if (!font) return false;
    stbtt_InitFont(&font->face, luar_regular_face, 0);
    font->face.userdata = &font->scratch;
    int ascent = 0, descent = 0, gap = 0;
    stbtt_GetFontVMetrics(&font->face, &ascent, &descent, &gap);
    double line_height = in_ems(0, ascent - descent + gap).y;
    *face =
        (luar_typeface){"the built-in font", line_height, font, shape_line, draw_glyph, close_outline_font};
    return true;
}
