/* A smooth function on the infinite plane, as two square grids of cubic B-spline control points. The middle
 * grid is centred on the origin, and the outer one tiles the rest. They agree along their edges. */
#ifndef LUAR_WATER_GRIDS_H
#define LUAR_WATER_GRIDS_H
#include "sim/water/ripples.h"

typedef enum luar_grid { LUAR_OUTER_GRID, LUAR_MIDDLE_GRID, LUAR_SPLINE_GRID_COUNT } luar_grid;

typedef struct luar_spline_grids {
    int size;
    float density; /* points to a unit of length */
    ptrdiff_t pitch;
    float *values; /* rows and columns run from -1 to size + 1, so that a look-up never wraps */
} luar_spline_grids;

static inline ptrdiff_t grid_floats(const luar_spline_grids *grids) {
    return (grids->size + 3) * grids->pitch;
}
static inline float *grid_row(const luar_spline_grids *grids, luar_grid grid, int row) {
    return grids->values + grid * grid_floats(grids) + (row + 1) * grids->pitch + 1;
}

/* Six times the weights of four points, and of their slope, at t between the middle two. They serve for
 * numbers and for vectors. */
#define SPLINE_WEIGHTS(t)                                                                                    \
    {                                                                                                        \
        (1 - (t)) * (1 - (t)) * (1 - (t)), 4 + (t) * (t) * (3 * (t)-6), 1 + (t) * (3 + (t) * (3 - 3 * (t))), \
            (t) * (t) * (t)                                                                                  \
    }
#define SPLINE_SLOPES(t)                                                                                     \
    { -3 * (1 - (t)) * (1 - (t)), (t) * (9 * (t)-12), 3 + (t) * (6 - 9 * (t)), 3 * (t) * (t) }
#endif
