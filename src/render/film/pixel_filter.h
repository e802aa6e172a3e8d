/* A pixel's samples are drawn from its filter and then count alike, so no pixel needs those of its
 * neighbours: Ernst and others, "Filter Importance Sampling" (2006). */
#ifndef LUAR_PIXEL_FILTER_H
#define LUAR_PIXEL_FILTER_H
#include "math/sampler.h"
#include "render/render.h"

#define GAUSSIAN_SIGMA 0.42F   /* pixels: it is then one pixel wide at half its height */
#define GAUSSIAN_CUTOFF 0.002F /* of its height, which it has 1.5 pixels out */

/* Gives a point measured from the pixel's corner. */
INLINE sample2 sample_pixel_filter(luar_filter filter, sample2 u) {
    if (filter == LUAR_FILTER_BOX) return u;
    vfloat radius = GAUSSIAN_SIGMA * vsqrt(vmax(-2 / LOG2_E * vlog2(1 - (1 - GAUSSIAN_CUTOFF) * u.a), 0));
    v3 offset = from_cylindrical(u.b, radius, wide(0));
    return (sample2){0.5F + offset.x, 0.5F + offset.y};
}
#endif
