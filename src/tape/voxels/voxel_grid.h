/* A 3D grid of numbers, interpolated trilinearly, with a pyramid of its least and greatest values.
 * A *sample* is a lattice point, and a *cell* the box between eight of them. A finished grid is immutable. */
#ifndef LUAR_VOXEL_GRID_H
#define LUAR_VOXEL_GRID_H
#include "math/vector.h"
#include "tape/tape.h"
#include "tape/texels.h"

#include <stddef.h>

enum {
    LUAR_GRID_MAX_SIDE = 1 << 16,
    LUAR_GRID_MAX_SAMPLES = 1 << 30, /* so that a 32-bit gather reaches them all */
    LUAR_GRID_BLOCK_SHIFT = 2,       /* the finest blocks of the pyramid are 4 cells wide */
    LUAR_GRID_MAX_LEVELS = 16 - LUAR_GRID_BLOCK_SHIFT + 1,
};
/* Samples are clamped to this size, so that their differences are finite. */
#define LUAR_GRID_MAX_VALUE 1e30F

typedef enum luar_voxel_format {
    LUAR_VOXEL_BYTE,  /* uint8_t, plus the offset */
    LUAR_VOXEL_SHORT, /* uint16_t, plus the offset */
    LUAR_VOXEL_HALF,
    LUAR_VOXEL_FLOAT,
} luar_voxel_format;

/* A dense array, with x running fastest. */
typedef struct luar_voxels {
    void *data;
    int size[3];
    luar_voxel_format format;
    float offset;
} luar_voxels;

/* A block's range covers every sample of its cells, so neighbouring blocks share a layer of samples. */
typedef struct luar_grid_level {
    luar_voxels low, high; /* floats, one for each block */
} luar_grid_level;

typedef struct luar_voxel_grid {
    luar_voxels samples;
    luar_box bounds;                /* from the first sample to the last */
    float min[3], max[3], scale[3]; /* the bounds in floats, and cells for each unit of length */
    int level_count;                /* each level's blocks are twice as wide, and the last has only one */
    luar_grid_level levels[LUAR_GRID_MAX_LEVELS];
} luar_voxel_grid;

static inline size_t voxel_count(const luar_voxels *voxels) {
    return (size_t)voxels->size[0] * (size_t)voxels->size[1] * (size_t)voxels->size[2];
}
static inline size_t voxel_index(const luar_voxels *voxels, int x, int y, int z) {
    return ((size_t)z * (size_t)voxels->size[1] + (size_t)y) * (size_t)voxels->size[0] + (size_t)x;
}
static inline size_t voxel_bytes(luar_voxel_format format) {
    return format == LUAR_VOXEL_FLOAT ? 4 : format == LUAR_VOXEL_BYTE ? 1 : 2;
}

static inline float voxel_at(const luar_voxels *voxels, size_t index) {
    switch (voxels->format) {
    case LUAR_VOXEL_BYTE: return (float)((const uint8_t *)voxels->data)[index] + voxels->offset;
    case LUAR_VOXEL_SHORT: return (float)((const uint16_t *)voxels->data)[index] + voxels->offset;
    case LUAR_VOXEL_HALF: return float_of_half(((const uint16_t *)voxels->data)[index]);
    default: return ((const float *)voxels->data)[index];
    }
}

/* To make a grid, start from zeros, allocate it, write its samples, and finish it. Free it even on failure.
 * Without `bounds`, cells are cubes and the longest side runs from -1 to 1. */
bool luar_grid_allocate(luar_voxel_grid *grid, const double size[3], luar_voxel_format format,
                        const luar_box *bounds, luar_error *error);
/* Writes floats from the tape of a function of a point. The first lies at bounds.min, and the last at max. */
bool luar_evaluate_voxels(const luar_voxels *samples, luar_box bounds, const luar_tape *tape, luar_isa isa,
                          int threads, luar_error *error);
/* Replaces NaN by 0, clamps infinities, and builds the pyramid. */
bool luar_grid_finish(luar_voxel_grid *grid, luar_isa isa, int threads, luar_error *error);
void luar_grid_free(luar_voxel_grid *grid);

/* The kernels of luar_grid_finish. Each does one slice along z. */
typedef void clean_voxel_slice_function(const luar_voxels *samples, int z);
typedef void reduce_voxel_slice_function(const luar_voxel_grid *grid, int level, int z);
clean_voxel_slice_function clean_voxel_slice KERNEL(clean_voxel_slice);
reduce_voxel_slice_function reduce_voxel_slice KERNEL(reduce_voxel_slice);
#endif
