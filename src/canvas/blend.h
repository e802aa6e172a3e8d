/* Private to paint_frame.c: alpha-blends a colour over runs of pixels, four at a time. */
#ifndef LUAR_BLEND_H
#define LUAR_BLEND_H
#include <stdint.h>
#include <string.h>

typedef uint32_t four_pixels __attribute__((vector_size(16)));
typedef uint16_t eight_levels __attribute__((vector_size(16)));

typedef struct source_color {
    four_pixels solid;
    uint32_t alpha; /* 0 to 255 */
} source_color;

static inline source_color source_color_of(uint32_t color) {
    uint32_t pixel = 0;
    memcpy(&pixel, (uint8_t[]){color >> 24, color >> 16, color >> 8, 255}, sizeof pixel);
    return (source_color){(four_pixels){0} + pixel, color & 255};
}

static inline source_color with_opacity(source_color paint, int strength) {
    paint.alpha = (paint.alpha * (uint32_t)strength + 127) / 255;
    return paint;
}

static inline eight_levels divide_by_255(eight_levels product) {
    return (product + 128 + ((product + 128) >> 8)) >> 8;
}

/* Only the first `count` pixels change, though all four are written. */
static inline void blend_four(uint8_t *pixels, int count, four_pixels solid, four_pixels alphas) {
    typedef int32_t four_counts __attribute__((vector_size(16)));
    alphas &= (four_pixels)((four_counts){0, 1, 2, 3} < count);
    eight_levels under, over = (eight_levels)solid, a = (eight_levels)(alphas | alphas << 16);
    memcpy(&under, pixels, sizeof under);
    eight_levels low = divide_by_255((over & 255) * a + (under & 255) * (255 - a));
    eight_levels high = divide_by_255((over >> 8) * a + (under >> 8) * (255 - a));
    under = low | high << 8;
    memcpy(pixels, &under, sizeof under);
}

static inline void blend_run(uint8_t *pixels, int count, source_color paint) {
    if (paint.alpha == 255)
        for (; count >= 4; count -= 4, pixels += 16) memcpy(pixels, &paint.solid, 16);
    for (; count > 0; count -= 4, pixels += 16)
        blend_four(pixels, count, paint.solid, (four_pixels){0} + paint.alpha);
}

/* Reads up to three bytes past the coverage's end. */
static inline void blend_covered(uint8_t *pixels, int count, source_color paint, const uint8_t *coverage) {
    for (; count > 0; count -= 4, pixels += 16, coverage += 4) {
        four_pixels covered = {coverage[0], coverage[1], coverage[2], coverage[3]};
        eight_levels alphas = divide_by_255((eight_levels)covered * (uint16_t)paint.alpha);
        blend_four(pixels, count, paint.solid, (four_pixels)alphas);
    }
}
#endif
