/* Samples a grid on vectors. A *place* is a point in units of cells, from the first sample. */
#ifndef LUAR_TRILINEAR_H
#define LUAR_TRILINEAR_H
#include "math/vrange.h"
#include "tape/voxels/voxel_loads.h"

INLINE float cell_count(const luar_voxel_grid *grid, int axis) {
    return (float)(grid->samples.size[axis] - 1);
}

/* Clamped to the grid. NaN becomes 0. */
INLINE vfloat grid_place(const luar_voxel_grid *grid, int axis, vfloat coordinate) {
    return vclamp((coordinate - grid->min[axis]) * grid->scale[axis], 0.0F, cell_count(grid, axis));
}

INLINE vmask grid_contains(const luar_voxel_grid *grid, const vfloat point[3]) {
    vmask inside = vmask_of(ALL_LANES);
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++)
        inside &= vgreater_equal(point[k], grid->min[k]) & vless_equal(point[k], grid->max[k]);
    return inside;
}

/* Exact at both ends, and where a equals b. */
INLINE vfloat interpolate(vfloat a, vfloat b, vfloat t) {
    return vselect(vless(t, 1.0F), a + t * (b - a), b);
}

INLINE vfloat trilinear(const vfloat corners[8], const vfloat t[3]) {
    vfloat edges[4];
#pragma GCC unroll 4
    for (int i = 0; i < 8; i += 2) edges[i / 2] = interpolate(corners[i], corners[i + 1], t[0]);
    return interpolate(interpolate(edges[0], edges[1], t[1]), interpolate(edges[2], edges[3], t[1]), t[2]);
}

/* The place must be within the grid. */
INLINE vfloat grid_value_at(const luar_voxel_grid *grid, const vfloat place[3]) {
    vint cell[3];
    vfloat t[3], corners[8];
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        cell[k] = vtruncate(vmin(place[k], cell_count(grid, k) - 1));
        t[k] = place[k] - vto_float(cell[k]);
    }
    gather_cell_corners(&grid->samples, cell, corners);
    return trilinear(corners, t);
}

/* Zero outside the grid. */
INLINE vfloat sample_grid(const luar_voxel_grid *grid, const vfloat point[3]) {
    vmask inside = grid_contains(grid, point);
    if (!vany(inside)) return (vfloat){0};
    vfloat place[3];
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) place[k] = grid_place(grid, k, point[k]);
    return vselect(inside, grid_value_at(grid, place), 0.0F);
}

/* Differences across one cell, since the interpolation's own gradient jumps between cells and would show them
 * as facets. A point outside the grid counts as the nearest one within it. */
INLINE void smooth_grid_gradient(const luar_voxel_grid *grid, const vfloat point[3], vfloat gradient[3]) {
    vfloat place[3];
    for (int k = 0; k < 3; k++) place[k] = grid_place(grid, k, point[k]);
    for (int k = 0; k < 3; k++) {
        vfloat moved[3] = {place[0], place[1], place[2]}, values[2];
        vfloat ends[2] = {vmax(place[k] - 0.5F, 0.0F), vmin(place[k] + 0.5F, cell_count(grid, k))};
        for (int end = 0; end < 2; end++) {
            moved[k] = ends[end];
            values[end] = grid_value_at(grid, moved);
        }
        gradient[k] = (values[1] - values[0]) * grid->scale[k] / (ends[1] - ends[0]);
    }
}

/* Bounds on sample_grid over a box in each lane. They are exact for a box within two cells along each axis,
 * and otherwise hold for one that is a little larger. */
vrange grid_range(const luar_voxel_grid *grid, const vrange box[3]) KERNEL(grid_range);
#endif
