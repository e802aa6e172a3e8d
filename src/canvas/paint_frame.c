/* Paints a drawing onto pixels. Straight edges snap to whole pixels; curves are anti-aliased. */
#include "canvas/area.h"
#include "canvas/blend.h"
#include "canvas/icons.h"
#include "canvas/lettering.h"

typedef struct brush {
    luar_frame *frame;
    luar_placing at;
    area clip;
    ink paint;
    uint8_t coverage[LUAR_MAX_FRAME_SIDE + 3]; /* of one row, by column */
} brush;

static uint8_t *pixel_at(const brush *b, int x, int y) {
    return b->frame->rgba + 4 * ((size_t)y * (size_t)b->frame->width + (size_t)x);
}

static void fill_row(const brush *b, int y, int left, int right, ink paint) {
    left = most(left, b->clip.left), right = least(right, b->clip.right);
    if (left < right) blend_run(pixel_at(b, left, y), right - left, paint);
}

static void cover_row(const brush *b, int y, int left, int right, ink paint) {
    if (left < right) blend_covered(pixel_at(b, left, y), right - left, paint, b->coverage + left);
}

static uint8_t level(float fraction) { return (uint8_t)(clamp(fraction, 0, 1) * 255 + 0.5F); }

/* A row of a ring around (x, 0), between two columns. */
static void paint_arc(brush *b, int y, int left, int right, int x, float dy, int radius, int thickness) {
    left = most(left, b->clip.left), right = least(right, b->clip.right);
    for (int column = left; column < right; column++) {
        float dx = (float)(column - x) + 0.5F, depth = (float)radius + 0.5F - sqrtf(dx * dx + dy * dy);
        b->coverage[column] = level(depth) - level(depth - (float)thickness);
    }
    cover_row(b, y, left, right, b->paint);
}

/* A box is an outline as thick as can be. */
static void paint_outline(brush *b, area box, int radius, int thickness) {
    int width = box.right - box.left;
    radius = most(0, least(radius, least(width, box.bottom - box.top) / 2));
    area shown = overlap(box, b->clip);
    for (int y = shown.top; y < shown.bottom; y++) {
        int depth = least(y - box.top, box.bottom - 1 - y), inset = depth < radius ? radius : 0;
        int left = box.left + inset, right = box.right - inset;
        if (inset) {
            float dy = (float)(radius - depth) - 0.5F;
            paint_arc(b, y, box.left, left, left, dy, radius, thickness);
            paint_arc(b, y, right, box.right, right, dy, radius, thickness);
        }
        if (depth < thickness || 2 * thickness >= width) {
            fill_row(b, y, left, right, b->paint);
        } else {
            fill_row(b, y, left, box.left + thickness, b->paint);
            fill_row(b, y, box.right - thickness, right, b->paint);
        }
    }
}

/* How much of a blurred strip lies over a place. */
static uint8_t blurred(int place, int first, int end, int spread) {
    float t = clamp(0.5F + ((float)least(place - first, end - 1 - place) + 0.5F) / (float)(2 * spread), 0, 1);
    return level(t * t * t * (t * (6 * t - 15) + 10));
}

static void paint_shadow(brush *b, area box, int radius, int spread) {
    if (spread <= 0) return;
    int drop = spread / 3;
    area reach = {box.left - spread, box.top + drop - spread, box.right + spread, box.bottom + drop + spread};
    area shown = overlap(reach, b->clip);
    for (int x = shown.left; x < shown.right; x++) b->coverage[x] = blurred(x, box.left, box.right, spread);
    for (int y = shown.top; y < shown.bottom; y++) {
        ink paint = thinned(b->paint, blurred(y - drop, box.top, box.bottom, spread));
        if (y < box.top + radius || y >= box.bottom - radius) {
            cover_row(b, y, shown.left, shown.right, paint);
        } else {
            cover_row(b, y, shown.left, least(box.left, shown.right), paint);
            cover_row(b, y, most(box.right, shown.left), shown.right, paint);
        }
    }
}

static void paint_fade(brush *b, area box, luar_side side) {
    area shown = overlap(box, b->clip);
    if (fades_across(side))
        for (int x = shown.left; x < shown.right; x++) b->coverage[x] = (uint8_t)fade_at(box, side, x);
    for (int y = shown.top; y < shown.bottom; y++)
        if (fades_across(side))
            cover_row(b, y, shown.left, shown.right, b->paint);
        else
            fill_row(b, y, shown.left, shown.right, thinned(b->paint, fade_at(box, side, y)));
}

/* From (x, y) along (dx, dy), in pixels, with round ends. */
static void paint_stroke(brush *b, float x, float y, float dx, float dy, float thickness) {
    float reach = thickness / 2 + 0.5F, inverse = 1 / (dx * dx + dy * dy + 1e-12F);
    int top = most(nearest(y + (dy < 0 ? dy : 0) - reach), b->clip.top);
    int bottom = least(nearest(y + (dy > 0 ? dy : 0) + reach), b->clip.bottom);
    for (int row = top; row < bottom; row++) {
        float v = (float)row + 0.5F - y;
        float from = dy ? dx * clamp((v - reach) / dy, 0, 1) : 0,
              to = dy ? dx * clamp((v + reach) / dy, 0, 1) : dx;
        int left = most(nearest(x + (from < to ? from : to) - reach), b->clip.left);
        int right = least(nearest(x + (from < to ? to : from) + reach), b->clip.right);
        for (int column = left; column < right; column++) {
            float u = (float)column + 0.5F - x, t = clamp((u * dx + v * dy) * inverse, 0, 1);
            b->coverage[column] =
                level(reach - sqrtf((u - t * dx) * (u - t * dx) + (v - t * dy) * (v - t * dy)));
        }
        cover_row(b, row, left, right, b->paint);
    }
}

static void paint_icon(brush *b, area box, const luar_icon *icon) {
    float x = (float)((box.left + box.right) >> 1), y = (float)((box.top + box.bottom) >> 1), s = b->at.scale;
    for (int i = 0; i < icon->stroke_count; i++) {
        const float *ends = icon->strokes[i];
        paint_stroke(b, x + ends[0] * s, y + ends[1] * s, (ends[2] - ends[0]) * s, (ends[3] - ends[1]) * s,
                     icon->thickness * s);
    }
}

static void paint_glyph(const brush *b, luar_glyph glyph, int x, int y) {
    area box = {x + glyph.left, y + glyph.top, x + glyph.left + glyph.width, y + glyph.top + glyph.height};
    area shown = overlap(box, b->clip);
    if (is_empty(shown)) return;
    for (int row = shown.top; row < shown.bottom; row++)
        blend_covered(pixel_at(b, shown.left, row), shown.right - shown.left, b->paint,
                      glyph.coverage + (size_t)(row - box.top) * (size_t)glyph.width +
                          (shown.left - box.left));
}

static bool paint_text(const brush *b, area box, luar_lettering line) {
    float scale = b->at.scale, pixels = clamp(line.size * scale, 0, LUAR_MAX_TEXT_PIXELS);
    int baseline = (box.top + box.bottom + luar_font_capital_height(pixels)) >> 1;
    float first = line.pen;
    int start = box.left + nearest(first * scale);
    while (luar_lettering_step(&line)) {
        int phases = most(nearest((line.x - first) * scale * LUAR_GLYPH_PHASES), 0);
        int x = start + phases / LUAR_GLYPH_PHASES;
        if (x > b->clip.right + (int)pixels) break;
        luar_glyph glyph;
        if (!luar_font_glyph(line.font, line.bold, line.code, pixels, phases % LUAR_GLYPH_PHASES, &glyph))
            return false;
        paint_glyph(b, glyph, x, baseline);
    }
    return true;
}

bool luar_paint_frame(const luar_drawing *drawing, luar_placing placing, luar_font *font, luar_frame *frame) {
    area whole = {0, 0, frame->width, frame->height};
    brush b = {.frame = frame, .at = placing, .clip = whole};
    float s = placing.scale;
    for (size_t i = 0; i < drawing->marks.count; i++) {
        const luar_mark *mark = &drawing->marks.items[i];
        area box = area_of(mark, placing);
        b.paint = ink_of(mark->color);
        switch (mark->kind) {
        case LUAR_MARK_CLIP: b.clip = overlap(box, whole); break;
        case LUAR_MARK_BOX: paint_outline(&b, box, nearest(mark->radius * s), nearest(INFINITY)); break;
        case LUAR_MARK_OUTLINE:
            paint_outline(&b, box, nearest(mark->radius * s), most(nearest(mark->thickness * s - 0.25F), 1));
            break;
        case LUAR_MARK_SHADOW:
            paint_shadow(&b, box, nearest(mark->radius * s), nearest(mark->thickness * s));
            break;
        case LUAR_MARK_FADE: paint_fade(&b, box, mark->side); break;
        case LUAR_MARK_LINE:
            paint_stroke(&b, (mark->x + placing.x) * s, (mark->y + placing.y) * s, mark->width * s,
                         mark->height * s, mark->thickness * s);
            break;
        case LUAR_MARK_ICON: paint_icon(&b, box, mark->icon); break;
        case LUAR_MARK_TEXT:
            if (!paint_text(&b, box, luar_lettering_of(drawing, mark, font, false))) return false;
            break;
        }
    }
    return true;
}
