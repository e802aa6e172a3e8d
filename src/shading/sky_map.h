/* A sky, and where it is bright. */
#ifndef LUAR_SKY_MAP_H
#define LUAR_SKY_MAP_H
#include "tape/program.h"

enum {
    LUAR_SKY_LEVELS = 8,
    LUAR_SKY_SIDE = 1 << LUAR_SKY_LEVELS,
    LUAR_SKY_FORKS = (LUAR_SKY_SIDE * LUAR_SKY_SIDE - 1) / 3
};

typedef struct luar_sky {
    float color[3]; /* all of it, or with a program its mean */
    const luar_program *program;
    /* A quadtree over cells of equal solid angle. Fork i weighs its quarters, which are forks 4i + 1 to 4i
     * + 4. NULL where bounced rays find the sky's light as well as aimed ones would. */
    float (*map)[4];
    float total;
    /* A part brighter than this, such as a sun in a photograph, throws caustics by photons. May be infinite.
     */
    float glare;
} luar_sky;
#endif
