/* Measures a sky function over a square of the equal-area mapping, 16 cells on a side. */
#ifndef LUAR_SKY_PATCH_H
#define LUAR_SKY_PATCH_H
#include "shading/lights/sky_map.h"
#include "tape/tape.h"

#include <stdalign.h>

/* Cells are in Morton order. Brightness is the mean of the three channels. */
typedef struct sky_patch {
    alignas(64) float color[3][LUAR_PATCH_CELLS];
    float uncertainty[LUAR_PATCH_CELLS]; /* how far the brightness may vary within the cell */
    float envelope[LUAR_PATCH_CELLS]; /* a brightness that also covers a sun's rim in a corner of the cell */
    float x, y, cell_width;
    int level;  /* 0 for the patches that tile the sky */
    int parent; /* past level 0, the cell that it refines: 256 times that patch's number, plus the cell's */
} sky_patch;

typedef struct sky_probe {
    const luar_tape *tape;
    float time;
    int grid;            /* a cell at level 0 has this many samples along each side */
    bool wants_envelope; /* past level 0; otherwise it is the plain brightness */
} sky_probe;

/* Fills in the arrays. */
void measure_sky_patch(luar_machine *machine, const sky_probe *probe, sky_patch *patch)
    KERNEL(measure_sky_patch);
#endif
