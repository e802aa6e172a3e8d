/* Path guiding: where the light that a region reflects comes from. After Muller and others, "Practical Path
 * Guiding for Efficient Light-Transport Simulation" (2017). Directions are weighed by the root of their
 * second moment, which minimises variance: Rath and others, "Variance-Aware Path Guiding" (2020). */
#ifndef LUAR_GUIDE_H
#define LUAR_GUIDE_H
#include <stdbool.h>
#include <stdint.h>

/* Bins of equal solid angle cover the sphere, in Morton order on the square of shading/lights/equal_area.h.
 */
enum {
    LUAR_GUIDE_LEVELS = 4,
    LUAR_GUIDE_SIDE = 1 << LUAR_GUIDE_LEVELS,
    LUAR_GUIDE_BINS = LUAR_GUIDE_SIDE * LUAR_GUIDE_SIDE,
    LUAR_GUIDE_NODES = (LUAR_GUIDE_BINS - 1) / 3,
    LUAR_GUIDE_MIXTURES = 4,
};

/* A quadtree: node i weighs its quarters, which are nodes 4i + 1 to 4i + 4. The bins' weights add up to 1. */
typedef struct luar_guide {
    float nodes[LUAR_GUIDE_NODES][4];
} luar_guide;

typedef struct luar_guide_sample {
    int32_t bin;
    float value;               /* the estimate of reflected light, for unit albedo */
    float pdf;                 /* that the direction was sampled with */
    float bsdf_pdf, guide_pdf; /* the latter is negative while there is no guide */
} luar_guide_sample;

typedef struct luar_guide_sums {
    float moments[LUAR_GUIDE_BINS];
    /* The second moment that each mixture of BSDF and guide would have had, on samples that the guide had not
     * learned from. */
    float mixture_moments[LUAR_GUIDE_MIXTURES];
    uint32_t count, built_count;
} luar_guide_sums;

void luar_guide_add(luar_guide_sums *sums, const luar_guide_sample *sample);
/* Builds the guide again if enough has been added since. Gives whether there is one. */
bool luar_guide_update(luar_guide *guide, luar_guide_sums *sums);
/* The share of bounces that should follow the guide: 0 where the BSDF does as well. */
float luar_guide_chance(const luar_guide_sums *sums);
#endif
