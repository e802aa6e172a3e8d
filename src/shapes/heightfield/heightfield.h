/* The solid between a flat base and a lattice of heights, which are interpolated bilinearly. It is centred on
 * the y axis. A *sample* is a lattice point, and a *cell* the rectangle between four of them. */
#ifndef LUAR_SHAPES_HEIGHTFIELD_H
#define LUAR_SHAPES_HEIGHTFIELD_H
#include "geometry/shape.h"

enum { LUAR_HEIGHTFIELD_MAX_SIDE = 1 << 15, LUAR_HEIGHTFIELD_MAX_LEVELS = 16 };
enum { LUAR_HEIGHTFIELD_MAX_SAMPLES = (1 << 14 | 1) * (1 << 14 | 1) };

enum { LUAR_FINEST_BLOCK_LEVEL = 2 };

/* Two parallel planes that hold the surface of a block of cells. On a slope they are much closer together
 * than its least and greatest heights are. */
typedef struct luar_height_slab {
    float slopes[2]; /* for each cell */
    float low, high; /* at the middle of the block, as if it were whole */
} luar_height_slab;

/* Owns its arrays. Pairs are for x and then z. */
typedef struct luar_heights {
    int counts[2];  /* of samples */
    float *samples; /* with x running fastest */

    /* Set by luar_heights_finish. */
    luar_box bounds;
    double cells_per_length[2];
    /* A pyramid of slabs. Level n has blocks of 2^n cells each way, and the top one has a single block. */
    luar_height_slab *slabs;
    int32_t level_starts[LUAR_HEIGHTFIELD_MAX_LEVELS];
    int top_level;
} luar_heights;

static inline size_t heights_sample_count(const luar_heights *heights) {
    return (size_t)heights->counts[0] * (size_t)heights->counts[1];
}

typedef struct luar_heightfield {
    luar_shape shape;
    luar_heights *heights;
} luar_heightfield;

static inline const luar_heights *heights_of(const luar_shape *shape) {
    return ((const luar_heightfield *)shape)->heights;
}

static inline size_t blocks_along(const luar_heights *heights, int axis, int level) {
    return (size_t)((heights->counts[axis] - 2) >> level) + 1;
}

static inline luar_height_slab *slab_at(const luar_heights *heights, int level, size_t x, size_t z) {
    return heights->slabs + heights->level_starts[level] + z * blocks_along(heights, 0, level) + x;
}

/* To make one, start from zeros, allocate it, write its samples, and finish it. Free it even on failure. */
bool luar_heights_allocate(luar_heights *heights, const double counts[2], luar_error *error);
/* Multiplies the samples by `scale`, and takes NaN as 0. A `base` of NaN puts it just below them, and no
 * higher than 0. */
bool luar_heights_finish(luar_heights *heights, const double size[2], double scale, double base,
                         luar_error *error);
void luar_heights_free(luar_heights *heights);

/* distance_bounds.c */
double luar_heights_steepest_slope(const luar_heights *heights);
double luar_distance_to_cells(const luar_heights *heights, luar_vec3 p); /* to the box of the nearest */
#endif
