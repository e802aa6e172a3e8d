/* A sky, and where it is bright. */
#ifndef LUAR_SKY_MAP_H
#define LUAR_SKY_MAP_H
#include "tape/program.h"

#include <stdint.h>

enum {
    LUAR_SKY_LEVELS = 8,
    LUAR_SKY_SIDE = 1 << LUAR_SKY_LEVELS,
    LUAR_SKY_FORKS = (LUAR_SKY_SIDE * LUAR_SKY_SIDE - 1) / 3,
    LUAR_PATCH_LEVELS = 4,
    LUAR_PATCH_SIDE = 1 << LUAR_PATCH_LEVELS,
    LUAR_PATCH_FORKS = (LUAR_PATCH_SIDE * LUAR_PATCH_SIDE - 1) / 3,
    LUAR_MOST_PATCHES = 256,
};

/* A quadtree over cells of equal solid angle. Fork i weighs its quarters, which are forks 4i + 1 to 4i + 4.
 * A sun is smaller than a cell, so each of the brightest cells has a patch: a quadtree of its own. */
typedef struct luar_sky_map {
    float forks[LUAR_SKY_FORKS + LUAR_MOST_PATCHES * LUAR_PATCH_FORKS][4];
    int32_t patches[LUAR_SKY_SIDE * LUAR_SKY_SIDE]; /* the first fork of each cell's, or 0 */
    int patch_count;
} luar_sky_map;

typedef struct luar_sky {
    float color[3]; /* all of it, or with a program its mean */
    const luar_program *program;
    luar_sky_map *map; /* NULL where bounced rays find the sky's light as well as aimed ones would */
    float total;
    /* A part brighter than this, such as a sun in a photograph, throws caustics by photons. May
     * be infinite. */
    float glare;
} luar_sky;
#endif
