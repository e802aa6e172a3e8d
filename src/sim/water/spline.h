/* Vector look-ups in spline grids. */
#ifndef LUAR_WATER_SPLINE_H
#define LUAR_WATER_SPLINE_H
#include "math/lanes.h"
#include "sim/water/grids.h"

typedef struct spline_point {
    vfloat value, by_x, by_z;
} spline_point;

typedef struct spline_place {
    vint cell;
    vfloat within;
    vmask in_middle;
} spline_place;

/* Returns a cell of the grid whatever the coordinate is, even NaN. */
INLINE spline_place place_along(const luar_spline_grids *grids, vfloat coordinate) {
    float size = (float)grids->size;
    vfloat place = coordinate * grids->density + 0.5F * (size - 1), cell = vfloor(place);
    vfloat grid = vfloor((cell + 0.5F) * (1 / size));
    return (spline_place){vtruncate(vclamp(cell - grid * size, 0, size - 1)), place - cell, vequal(grid, 0)};
}

INLINE vfloat weighted(vrecord points, const vfloat weights[4]) {
    return (points.x * weights[0] + points.y * weights[1]) + (points.z * weights[2] + points.w * weights[3]);
}

INLINE vint first_point_of(const luar_spline_grids *grids, spline_place across, spline_place down) {
    return down.cell * (int32_t)grids->pitch + across.cell +
           vint_select(across.in_middle & down.in_middle, (int32_t)grid_floats(grids), 0);
}

INLINE spline_point spline_at(const luar_spline_grids *grids, vfloat at_x, vfloat at_z) {
    spline_place x = place_along(grids, at_x), z = place_along(grids, at_z);
    uint32_t indices[LANES];
    vint_store(indices, first_point_of(grids, x, z));
    const vfloat across[4] = SPLINE_WEIGHTS(x.within), across_slopes[4] = SPLINE_SLOPES(x.within);
    const vfloat down[4] = SPLINE_WEIGHTS(z.within), down_slopes[4] = SPLINE_SLOPES(z.within);
    spline_point sum = {0};
#pragma GCC unroll 4
    for (int row = 0; row < 4; row++) {
        vrecord points = vload_records(grids->values + row * grids->pitch, sizeof(float), indices);
        vfloat value = weighted(points, across);
        sum.value += value * down[row];
        sum.by_x += weighted(points, across_slopes) * down[row];
        sum.by_z += value * down_slopes[row];
    }
    float slope_scale = grids->density / 36;
    return (spline_point){sum.value * (1.0F / 36), sum.by_x * slope_scale, sum.by_z * slope_scale};
}

/* Bilinear, for points that are smooth already. */
INLINE vfloat blend_at(const luar_spline_grids *grids, vfloat x, vfloat z) {
    spline_place across = place_along(grids, x), down = place_along(grids, z);
    vint first = first_point_of(grids, across, down);
    vrecord upper = vfetch(grids->values + grids->pitch, sizeof(float), first),
            lower = vfetch(grids->values + 2 * grids->pitch, sizeof(float), first);
    vfloat left = upper.y + down.within * (lower.y - upper.y),
           right = upper.z + down.within * (lower.z - upper.z);
    return left + across.within * (right - left);
}
#endif
