/* A sky, and a table for sampling it by its brightness. */
#ifndef LUAR_SKY_MAP_H
#define LUAR_SKY_MAP_H
#include "tape/program.h"

#include <stdint.h>

enum {
    LUAR_SKY_LEVELS = 8,
    LUAR_SKY_SIDE = 1 << LUAR_SKY_LEVELS,
    LUAR_SKY_NODES = (LUAR_SKY_SIDE * LUAR_SKY_SIDE - 1) / 3,
    LUAR_PATCH_LEVELS = 4,
    LUAR_PATCH_SIDE = 1 << LUAR_PATCH_LEVELS,
    LUAR_PATCH_CELLS = LUAR_PATCH_SIDE * LUAR_PATCH_SIDE,
    LUAR_PATCH_NODES = (LUAR_PATCH_CELLS - 1) / 3,
};

/* A quadtree over cells of equal solid angle. Node i holds the weights of its children, which are nodes 4i +
 * 1 to 4i + 4. A sun is smaller than a cell, so a cell may have a patch: a quadtree of its own, whose cells
 * may have patches in turn. Their nodes follow the main tree's. */
typedef struct luar_sky_map {
    float (*nodes)[4];
    int32_t *patches; /* for each float of `nodes` that is a cell, the first node of its patch, or 0 */
    int patch_count;
} luar_sky_map;

typedef struct luar_sky {
    float color[3]; /* all of it, or with a program its mean */
    const luar_program *program;
    const luar_sky_map *map; /* NULL where BSDF sampling does as well as light sampling would */
    float total;             /* of the weights of the main tree's cells */
    /* A part brighter than this, such as a sun in a photograph, throws caustics by photons. May
     * be infinite. */
    float glare;
} luar_sky;
#endif
