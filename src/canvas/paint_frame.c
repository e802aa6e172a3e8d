/* Paints a drawing onto pixels. Straight edges snap to whole pixels; curves are anti-aliased. */
#include "canvas/blend.h"
#include "canvas/icons.h"
#include "canvas/rect.h"
#include "canvas/text_layout.h"

typedef struct painter {
    luar_frame *frame;
    luar_draw_transform at;
    rect clip;
    source_color paint;
    uint8_t coverage[LUAR_MAX_FRAME_SIDE + 3]; /* of one row, by column */
} painter;

static uint8_t *pixel_at(const painter *b, int x, int y) {
    return b->frame->rgba + 4 * ((size_t)y * (size_t)b->frame->width + (size_t)x);
}

static void fill_row(const painter *b, int y, int left, int right, source_color paint) {
    left = max_int(left, b->clip.left), right = min_int(right, b->clip.right);
    if (left < right) blend_run(pixel_at(b, left, y), right - left, paint);
}

static void cover_row(const painter *b, int y, int left, int right, source_color paint) {
    if (left < right) blend_covered(pixel_at(b, left, y), right - left, paint, b->coverage + left);
}

static uint8_t level(float fraction) { return (uint8_t)(clamp(fraction, 0, 1) * 255 + 0.5F); }

/* A row of a ring around (x, 0), between two columns. */
static void paint_arc(painter *b, int y, int left, int right, int x, float dy, int radius, int thickness) {
    left = max_int(left, b->clip.left), right = min_int(right, b->clip.right);
    for (int column = left; column < right; column++) {
        float dx = (float)(column - x) + 0.5F, depth = (float)radius + 0.5F - sqrtf(dx * dx + dy * dy);
        b->coverage[column] = level(depth) - level(depth - (float)thickness);
    }
    cover_row(b, y, left, right, b->paint);
}

/* A filled box is an outline of unlimited thickness. */
static void paint_outline(painter *b, rect box, int radius, int thickness) {
    int width = box.right - box.left;
    radius = max_int(0, min_int(radius, min_int(width, box.bottom - box.top) / 2));
    rect shown = overlap(box, b->clip);
    for (int y = shown.top; y < shown.bottom; y++) {
        int depth = min_int(y - box.top, box.bottom - 1 - y), inset = depth < radius ? radius : 0;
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

/* The coverage of a blurred strip at one row or column. */
static uint8_t blurred(int place, int first, int end, int spread) {
    float t =
        clamp(0.5F + ((float)min_int(place - first, end - 1 - place) + 0.5F) / (float)(2 * spread), 0, 1);
    return level(t * t * t * (t * (6 * t - 15) + 10));
}

static void paint_shadow(painter *b, rect box, int radius, int spread) {
    if (spread <= 0) return;
    int drop = spread / 3;
    rect reach = {box.left - spread, box.top + drop - spread, box.right + spread, box.bottom + drop + spread};
    rect shown = overlap(reach, b->clip);
    for (int x = shown.left; x < shown.right; x++) b->coverage[x] = blurred(x, box.left, box.right, spread);
    for (int y = shown.top; y < shown.bottom; y++) {
        source_color paint = with_opacity(b->paint, blurred(y - drop, box.top, box.bottom, spread));
        if (y < box.top + radius || y >= box.bottom - radius) {
            cover_row(b, y, shown.left, shown.right, paint);
        } else {
            cover_row(b, y, shown.left, min_int(box.left, shown.right), paint);
            cover_row(b, y, max_int(box.right, shown.left), shown.right, paint);
        }
    }
}

static void paint_fade(painter *b, rect box, luar_side side) {
    rect shown = overlap(box, b->clip);
    if (fades_across(side))
        for (int x = shown.left; x < shown.right; x++) b->coverage[x] = (uint8_t)fade_at(box, side, x);
    for (int y = shown.top; y < shown.bottom; y++)
        if (fades_across(side))
            cover_row(b, y, shown.left, shown.right, b->paint);
        else
            fill_row(b, y, shown.left, shown.right, with_opacity(b->paint, fade_at(box, side, y)));
}

/* From (x, y) along (dx, dy), in pixels, with round ends. */
static void paint_stroke(painter *b, float x, float y, float dx, float dy, float thickness) {
    float reach = thickness / 2 + 0.5F, inverse = 1 / (dx * dx + dy * dy + 1e-12F);
    int top = max_int(round_to_int(y + (dy < 0 ? dy : 0) - reach), b->clip.top);
    int bottom = min_int(round_to_int(y + (dy > 0 ? dy : 0) + reach), b->clip.bottom);
    for (int row = top; row < bottom; row++) {
        float v = (float)row + 0.5F - y;
        float from = dy ? dx * clamp((v - reach) / dy, 0, 1) : 0,
              to = dy ? dx * clamp((v + reach) / dy, 0, 1) : dx;
        int left = max_int(round_to_int(x + (from < to ? from : to) - reach), b->clip.left);
        int right = min_int(round_to_int(x + (from < to ? to : from) + reach), b->clip.right);
        for (int column = left; column < right; column++) {
            float u = (float)column + 0.5F - x, t = clamp((u * dx + v * dy) * inverse, 0, 1);
            b->coverage[column] =
                level(reach - sqrtf((u - t * dx) * (u - t * dx) + (v - t * dy) * (v - t * dy)));
        }
        cover_row(b, row, left, right, b->paint);
    }
}

static void paint_icon(painter *b, rect box, const luar_icon *icon) {
    float x = (float)((box.left + box.right) >> 1), y = (float)((box.top + box.bottom) >> 1), s = b->at.scale;
    for (int i = 0; i < icon->stroke_count; i++) {
        const float *ends = icon->strokes[i];
        paint_stroke(b, x + ends[0] * s, y + ends[1] * s, (ends[2] - ends[0]) * s, (ends[3] - ends[1]) * s,
                     icon->thickness * s);
    }
}

static void paint_glyph(const painter *b, luar_glyph glyph, int x, int y) {
    rect box = {x + glyph.left, y + glyph.top, x + glyph.left + glyph.width, y + glyph.top + glyph.height};
    rect shown = overlap(box, b->clip);
    if (is_empty(shown)) return;
    for (int row = shown.top; row < shown.bottom; row++)
        blend_covered(pixel_at(b, shown.left, row), shown.right - shown.left, b->paint,
                      glyph.coverage + (size_t)(row - box.top) * (size_t)glyph.width +
                          (shown.left - box.left));
}

static bool paint_text(const painter *b, rect box, luar_text_layout line) {
    float scale = b->at.scale, pixels = clamp(line.size * scale, 0, LUAR_MAX_TEXT_PIXELS);
    int baseline = (box.top + box.bottom + luar_font_capital_height(pixels)) >> 1;
    float first = line.pen;
    int start = box.left + round_to_int(first * scale);
    while (luar_text_layout_step(&line)) {
        int phases = max_int(round_to_int((line.x - first) * scale * LUAR_GLYPH_PHASES), 0);
        int x = start + phases / LUAR_GLYPH_PHASES;
        if (x > b->clip.right + (int)pixels) break;
        luar_glyph glyph;
        if (!luar_font_glyph(line.font, line.bold, line.code, pixels, phases % LUAR_GLYPH_PHASES, &glyph))
            return false;
        paint_glyph(b, glyph, x, baseline);
    }
    return true;
}

bool luar_paint_frame(const luar_draw_list *drawing, luar_draw_transform transform, luar_font *font,
                      luar_frame *frame) {
    rect whole = {0, 0, frame->width, frame->height};
    painter b = {.frame = frame, .at = transform, .clip = whole};
    float s = transform.scale;
    for (size_t i = 0; i < drawing->commands.count; i++) {
        const luar_draw_command *command = &drawing->commands.items[i];
        rect box = rect_of(command, transform);
        b.paint = source_color_of(command->color);
        switch (command->kind) {
        case LUAR_DRAW_CLIP: b.clip = overlap(box, whole); break;
        case LUAR_DRAW_BOX:
            paint_outline(&b, box, round_to_int(command->radius * s), round_to_int(INFINITY));
            break;
        case LUAR_DRAW_OUTLINE:
            paint_outline(&b, box, round_to_int(command->radius * s),
                          max_int(round_to_int(command->thickness * s - 0.25F), 1));
            break;
        case LUAR_DRAW_SHADOW:
            paint_shadow(&b, box, round_to_int(command->radius * s), round_to_int(command->thickness * s));
            break;
        case LUAR_DRAW_FADE: paint_fade(&b, box, command->side); break;
        case LUAR_DRAW_LINE:
            paint_stroke(&b, (command->x + transform.x) * s, (command->y + transform.y) * s,
                         command->width * s, command->height * s, command->thickness * s);
            break;
        case LUAR_DRAW_ICON: paint_icon(&b, box, command->icon); break;
        case LUAR_DRAW_TEXT:
            if (!paint_text(&b, box, luar_text_layout_of(drawing, command, font, false))) return false;
            break;
        }
    }
    return true;
}
