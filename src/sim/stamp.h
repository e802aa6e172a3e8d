/* A smooth ripple, made once by running the filter, to be added wherever something strikes the water. */
#ifndef LUAR_STAMP_H
#define LUAR_STAMP_H
#include "sim/ripples.h"

enum { LUAR_STAMP_RADIUS = 44 };

/* From the middle outwards. Heights are about 1 in size; a rise is their change as the ripple spreads by
 * its own radius. */
typedef struct luar_stamp {
    float height[LUAR_STAMP_RADIUS + 2], rise[LUAR_STAMP_RADIUS + 2];
} luar_stamp;

/* In cells and ticks. */
typedef struct luar_impact {
    double column, row, radius, depth;
    double speed;
    double lead; /* how far the grid's `now` lies in the future */
} luar_impact;

bool luar_stamp_make(luar_stamp *stamp); /* false when memory runs out */
void luar_stamp_press(const luar_stamp *stamp, const luar_impact *impact, luar_ripples *ripples);
#endif
