/* The samples of a height field, and their pyramid of ranges. */
#include "base/memory.h"
#include "shapes/heightfield/heightfield.h"

#include <string.h>

#define THINNEST 0.01 /* the default depth under the lowest sample, as a share of the longer side */

static size_t sample_count(const luar_heights *heights) {
    return (size_t)heights->counts[0] * (size_t)heights->counts[1];
}

bool luar_heights_allocate(luar_heights *heights, const double counts[2], luar_error *error) {
    if (fmin(counts[0], counts[1]) < 2 || fmax(counts[0], counts[1]) > LUAR_HEIGHTFIELD_MAX_SIDE ||
        counts[0] * counts[1] > LUAR_HEIGHTFIELD_MAX_SAMPLES)
        return luar_fail(error,
                         "it needs from 2 to %d samples each way, and 16385^2 at most, but has %g x %g",
                         LUAR_HEIGHTFIELD_MAX_SIDE, counts[0], counts[1]);
    for (int k = 0; k < 2; k++) heights->counts[k] = (int)counts[k];
    heights->samples = luar_allocate(sample_count(heights), sizeof *heights->samples);
    if (!heights->samples) return luar_out_of_memory(error);
    memset(heights->samples + sample_count(heights), 0, LUAR_ALIGNMENT); /* vector loads reach into this */
    return true;
}

static inline size_t at_most(size_t a, size_t b) { return a < b ? a : b; }

/* Each is widened by a step, for the rounding of the kernels. */
static void bound_samples(const luar_heights *heights) {
    size_t width = (size_t)heights->counts[0], depth = (size_t)heights->counts[1];
    double steps_per_length = 1.0 / heights->step;
    luar_height_range *range = heights->ranges;
    for (size_t z = 0; z + 1 < depth; z += 2)
        for (size_t x = 0; x + 1 < width; x += 2) {
            float low = INFINITY, high = -INFINITY;
#pragma GCC unroll 9
            for (size_t i = 0; i < 9; i++) {
                float sample =
                    heights->samples[at_most(z + i / 3, depth - 1) * width + at_most(x + i % 3, width - 1)];
                low = sample < low ? sample : low;
                high = sample > high ? sample : high;
            }
            uint16_t below = (uint16_t)(((double)low - heights->lowest) * steps_per_length);
            *range++ = (luar_height_range){
                below - (below > 0), (uint16_t)(((double)high - heights->lowest) * steps_per_length + 2)};
        }
}

static void bound_blocks(const luar_heights *heights, int level) {
    size_t width = blocks_along(heights, 0, level - 1), depth = blocks_along(heights, 1, level - 1);
    const luar_height_range *finer = heights->ranges + heights->level_starts[level - 1];
    luar_height_range *range = heights->ranges + heights->level_starts[level];
    for (size_t z = 0; z < depth; z += 2)
        for (size_t x = 0; x < width; x += 2) {
            luar_height_range whole = {UINT16_MAX, 0};
            for (size_t i = 0; i < 4; i++) {
                luar_height_range part =
                    finer[at_most(z + i / 2, depth - 1) * width + at_most(x + i % 2, width - 1)];
                whole.low = part.low < whole.low ? part.low : whole.low;
                whole.high = part.high > whole.high ? part.high : whole.high;
            }
            *range++ = whole;
        }
}

static bool build_pyramid(luar_heights *heights, luar_error *error) {
    size_t total = 0;
    for (size_t blocks = 0; blocks != 1; total += blocks) {
        int level = ++heights->top_level;
        heights->level_starts[level] = (int32_t)total;
        blocks = blocks_along(heights, 0, level) * blocks_along(heights, 1, level);
    }
    heights->ranges = luar_allocate(total, sizeof *heights->ranges);
    if (!heights->ranges) return luar_out_of_memory(error);
    bound_samples(heights);
    for (int level = 2; level <= heights->top_level; level++) bound_blocks(heights, level);
    return true;
}

bool luar_heights_finish(luar_heights *heights, const double size[2], double scale, double base,
                         luar_error *error) {
    float lowest = INFINITY, highest = -INFINITY;
    for (float *sample = heights->samples; sample < heights->samples + sample_count(heights); sample++) {
        float height = (float)scale * *sample;
        *sample = height = isnan(height) ? 0 : height;
        lowest = height < lowest ? height : lowest;
        highest = height > highest ? height : highest;
    }
    if (!luar_is_in_range(vec3(lowest, highest, 0)))
        return luar_fail(error, "the heights must be finite, and within %g of 0", LUAR_MAX_COORDINATE);
    if (isnan(base)) base = fmin(0, lowest - THINNEST * fmax(size[0], size[1]));
    if (base >= highest) return luar_fail(error, "base must be below the highest point, %g", (double)highest);
    heights->bounds =
        (luar_box){vec3(-size[0] / 2, base, -size[1] / 2), vec3(size[0] / 2, highest, size[1] / 2)};
    if (!luar_is_in_range(heights->bounds.min) || fmin(size[0], size[1]) < 1 / LUAR_MAX_COORDINATE)
        return luar_fail(error, "size and base must be within %g of 0, and size at least %g",
                         LUAR_MAX_COORDINATE, 1 / LUAR_MAX_COORDINATE);
    for (int k = 0; k < 2; k++) heights->cells_per_length[k] = (heights->counts[k] - 1) / size[k];
    heights->lowest = lowest;
    heights->step = (float)fmax(((double)highest - lowest) / (UINT16_MAX - 3), 1e-30);
    return build_pyramid(heights, error);
}

void luar_heights_free(luar_heights *heights) {
    luar_free(heights->samples);
    luar_free(heights->ranges);
    *heights = (luar_heights){0};
}
