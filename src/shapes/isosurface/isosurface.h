/* The solid where a grid is at least some level, closed at the grid's bounds. */
#ifndef LUAR_SHAPES_ISOSURFACE_H
#define LUAR_SHAPES_ISOSURFACE_H
#include "geometry/shape.h"
#include "tape/voxels/voxel_grid.h"

/* For each side, outside and then inside, the cells of a block that have a corner on the other side. So a ray
 * need look only at those. Bit x + 4y + 16z stands for a cell. */
typedef struct luar_cell_masks {
    uint64_t may_cross[2];
} luar_cell_masks;

/* Where the surface is, for skipping the space that it is not in. */
typedef struct luar_occupancy {
    /* For each of the pyramid's finest blocks, the index of its masks. A block that is all on one side has
     * uniform_block_code instead. */
    int32_t *blocks;
    luar_cell_masks *masks;
    int first[3], last[3]; /* the cells that have a corner inside lie between these */
} luar_occupancy;

/* The cube of 2^shift cells that holds the block is all on that side. */
static inline int32_t uniform_block_code(int shift, bool inside) { return ~(shift << 1 | inside); }

typedef struct luar_isosurface {
    luar_shape shape;
    const luar_voxel_grid *grid;
    float level;
    luar_occupancy *occupancy;
} luar_isosurface;

static inline double cell_width(const luar_voxel_grid *grid, int axis) {
    return (grid->bounds.max.axis[axis] - grid->bounds.min.axis[axis]) / (grid->samples.size[axis] - 1);
}

/* distance_bounds.c */
double luar_steepest_slope(const luar_voxel_grid *grid); /* an upper bound */
/* From a point in the grid to the nearest cell that has a corner on the other side. */
double luar_distance_to_crossed_cells(const luar_isosurface *surface, luar_vec3 p, bool inside);

/* Fills in the occupancy, which starts as zeros. Free it even on failure. */
bool luar_find_occupancy(const luar_isosurface *surface, luar_effort effort, luar_error *error);
void luar_occupancy_free(luar_occupancy *occupancy);

/* The kernel of luar_find_occupancy, for the blocks of one slice along z. */
typedef void find_cell_masks_function(const luar_isosurface *surface, int z);
find_cell_masks_function find_cell_masks KERNEL(find_cell_masks);
#endif
