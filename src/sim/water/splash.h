/* The radial profile of a splash. It is computed once by running the filter, and added wherever something
 * hits the water. */
#ifndef LUAR_WATER_SPLASH_H
#define LUAR_WATER_SPLASH_H
#include "sim/water/ripples.h"

enum { LUAR_SPLASH_RADIUS = 44 };

/* From the middle outwards. Heights are about 1 in size; a rise is their change as the ripple spreads by
 * its own radius. */
typedef struct luar_splash_profile {
    float height[LUAR_SPLASH_RADIUS + 2], rise[LUAR_SPLASH_RADIUS + 2];
} luar_splash_profile;

/* In cells and ticks. */
typedef struct luar_impact {
    double column, row, radius, depth;
    double speed;
    double lead; /* how far the grid's `now` lies in the future */
} luar_impact;

bool luar_splash_profile_make(luar_splash_profile *splash); /* false when memory runs out */
void luar_splash_add(const luar_splash_profile *splash, const luar_impact *impact, luar_ripples *ripples);
#endif
