/* The samples of a height field, and their pyramid of slabs. */
#include "base/memory.h"
#include "shapes/heightfield/heightfield.h"

#include <float.h>
#include <string.h>

#define THINNEST 0.01 /* the default depth under the lowest sample, as a share of the longer side */

bool luar_heights_allocate(luar_heights *heights, const double counts[2], luar_error *error) {
    if (fmin(counts[0], counts[1]) < 2 || fmax(counts[0], counts[1]) > LUAR_HEIGHTFIELD_MAX_SIDE ||
        counts[0] * counts[1] > LUAR_HEIGHTFIELD_MAX_SAMPLES)
        return luar_fail(error,
                         "it needs from 2 to %d samples each way, and 16385^2 at most, but has %g x %g",
                         LUAR_HEIGHTFIELD_MAX_SIDE, counts[0], counts[1]);
    for (int k = 0; k < 2; k++) heights->counts[k] = (int)counts[k];
    heights->samples = luar_allocate(heights_sample_count(heights), sizeof *heights->samples);
    if (!heights->samples) return luar_out_of_memory(error);
    memset(heights->samples + heights_sample_count(heights), 0,
           LUAR_ALIGNMENT); /* vector loads reach into this */
    return true;
}

/* The samples of a block, which the field's edges may cut short. */
typedef struct block {
    size_t first[2], last[2];
    double middle[2];
} block;

static block block_at(const luar_heights *heights, int level, size_t x, size_t z) {
    block b = {.first = {x << level, z << level}};
    for (int k = 0; k < 2; k++) {
        size_t end = b.first[k] + ((size_t)1 << level), last = (size_t)heights->counts[k] - 1;
        b.last[k] = end < last ? end : last;
        b.middle[k] = (double)(b.first[k] + end) / 2;
    }
    return b;
}

static double sample_at(const luar_heights *heights, size_t x, size_t z) {
    return heights->samples[z * (size_t)heights->counts[0] + x];
}

static double rise_from_middle(const luar_height_slab *slab, const block *b, size_t x, size_t z) {
    return slab->slopes[0] * ((double)x - b->middle[0]) + slab->slopes[1] * ((double)z - b->middle[1]);
}

typedef struct range {
    double low, high;
} range;

static range range_with(range r, double low, double high) {
    return (range){low < r.low ? low : r.low, high > r.high ? high : r.high};
}

/* A bilinear cell lies within the hull of its corners. */
static range range_of_samples(const luar_heights *heights, const luar_height_slab *slab, const block *b) {
    range whole = {INFINITY, -INFINITY};
    for (size_t z = b->first[1]; z <= b->last[1]; z++)
        for (size_t x = b->first[0]; x <= b->last[0]; x++) {
            double height = sample_at(heights, x, z) - rise_from_middle(slab, b, x, z);
            whole = range_with(whole, height, height);
        }
    return whole;
}

static range range_of_children(const luar_heights *heights, const luar_height_slab *slab, const block *b,
                               int level) {
    range whole = {INFINITY, -INFINITY};
    for (size_t z = b->first[1] >> level; z << level < b->last[1]; z++)
        for (size_t x = b->first[0] >> level; x << level < b->last[0]; x++) {
            const luar_height_slab *child = slab_at(heights, level, x, z);
            block part = block_at(heights, level, x, z);
            for (int corner = 0; corner < 4; corner++) {
                size_t column = corner % 2 ? part.last[0] : part.first[0],
                       row = corner / 2 ? part.last[1] : part.first[1];
                double rise =
                    rise_from_middle(child, &part, column, row) - rise_from_middle(slab, b, column, row);
                whole = range_with(whole, child->low + rise, child->high + rise);
            }
        }
    return whole;
}

/* It slopes as its corners do. */
static luar_height_slab fit_slab(const luar_heights *heights, int level, size_t x, size_t z) {
    block b = block_at(heights, level, x, z);
    double diagonal = sample_at(heights, b.last[0], b.last[1]) - sample_at(heights, b.first[0], b.first[1]),
           across = sample_at(heights, b.last[0], b.first[1]) - sample_at(heights, b.first[0], b.last[1]);
    luar_height_slab slab = {.slopes = {(float)((diagonal + across) / 2 / (double)(b.last[0] - b.first[0])),
                                        (float)((diagonal - across) / 2 / (double)(b.last[1] - b.first[1]))}};
    range r = level == LUAR_FINEST_BLOCK_LEVEL ? range_of_samples(heights, &slab, &b)
                                               : range_of_children(heights, &slab, &b, level - 1);
    double rounding =
        4 * FLT_EPSILON *
        (fabs(r.low) + fabs(r.high) + (fabsf(slab.slopes[0]) + fabsf(slab.slopes[1])) * (float)(1 << level));
    slab.low = (float)(r.low - rounding);
    slab.high = (float)(r.high + rounding);
    return slab;
}

static bool build_pyramid(luar_heights *heights, luar_error *error) {
    size_t total = 0;
    heights->top_level = LUAR_FINEST_BLOCK_LEVEL - 1;
    for (size_t blocks = 0; blocks != 1; total += blocks) {
        int level = ++heights->top_level;
        heights->level_starts[level] = (int32_t)total;
        blocks = blocks_along(heights, 0, level) * blocks_along(heights, 1, level);
    }
    heights->slabs = luar_allocate(total, sizeof *heights->slabs);
    if (!heights->slabs) return luar_out_of_memory(error);
    for (int level = LUAR_FINEST_BLOCK_LEVEL; level <= heights->top_level; level++)
        for (size_t z = 0; z < blocks_along(heights, 1, level); z++)
            for (size_t x = 0; x < blocks_along(heights, 0, level); x++)
                *slab_at(heights, level, x, z) = fit_slab(heights, level, x, z);
    return true;
}

bool luar_heights_finish(luar_heights *heights, const double size[2], double scale, double base,
                         luar_error *error) {
    float lowest = INFINITY, highest = -INFINITY;
    for (float *sample = heights->samples; sample < heights->samples + heights_sample_count(heights);
         sample++) {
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
    return build_pyramid(heights, error);
}

void luar_heights_free(luar_heights *heights) {
    luar_free(heights->samples);
    luar_free(heights->slabs);
    *heights = (luar_heights){0};
}
