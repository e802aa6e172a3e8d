/* Look-ups in a fluid's surface, on vectors. */
#ifndef LUAR_FLUID_DENSITY_H
#define LUAR_FLUID_DENSITY_H
#include "sim/fluid/lookups.h"

/* The tile that a point is over. A sleeping one's surface is at the level. */
typedef struct tile_lookup {
    vfloat column, row, low, high;
    vint first_layer;
    vmask awake;
} tile_lookup;

typedef struct density_sample {
    vfloat value; /* above 0 in water */
    v3 gradient;
} density_sample;

INLINE tile_lookup look_up_tile(const luar_fluid *fluid, v3 p, vmask lanes) {
    /* The trough may be up to a spacing wider than its particles. */
    tile_lookup at = {vclamp(tile_of(p.x, fluid->columns), 0, (float)fluid->columns - 1),
                      vclamp(tile_of(p.z, fluid->rows), 0, (float)fluid->rows - 1), .low = wide(fluid->level),
                      .high = wide(fluid->level)};
    vint place = place_of(fluid, at.column, at.row), slot = wide_int(fluid->slots[place[first_lane(lanes)]]);
    if (vany(lanes & ~vint_equal(place, place[first_lane(lanes)])))
        slot = (vint)vfetch(fluid->slots, sizeof *fluid->slots, place).x;
    at.awake = lanes & ~vint_equal(slot, LUAR_ASLEEP);
    if (!vany(at.awake)) return at;
    vfloat brick[4];
    fetch_rows(brick, 1, fluid->surface.bricks.items, sizeof(luar_brick), slot, at.awake);
    at.low = vselect(at.awake, brick[0], at.low);
    at.high = vselect(at.awake, brick[1], at.high);
    at.first_layer = (vint)brick[2];
    return at;
}

typedef struct spline_knot {
    vfloat first, weights[3], slopes[3];
} spline_knot;

/* `place` counts voxels. Slopes are by the spacing. */
INLINE spline_knot knot_at(vfloat place) {
    vfloat nearest = vfloor(place + 0.5F), t = place - nearest, before = 0.5F - t, after = 0.5F + t;
    return (spline_knot){nearest - 1,
                         {0.5F * before * before, 0.75F - t * t, 0.5F * after * after},
                         {-2 * before, -4 * t, 2 * after}};
}

INLINE vfloat voxel_across(vfloat coordinate, vfloat tile) {
    return 2 * vclamp(coordinate - tile * LUAR_FLUID_TILE, 0, (float)LUAR_FLUID_TILE) +
           (LUAR_BRICK_APRON - 0.5F);
}

/* For lanes that lie between their brick's low and high. */
INLINE density_sample density_in_brick(const luar_fluid_surface *surface, const tile_lookup *at, v3 p,
                                       vmask lanes) {
    spline_knot x = knot_at(voxel_across(p.x, at->column)), z = knot_at(voxel_across(p.z, at->row)),
                y = knot_at(2 * (p.y - LUAR_BRICK_BASE));
    vint first = (at->first_layer + vtruncate(vselect(lanes, y.first, 0))) * LUAR_BRICK_LAYER +
                 vtruncate(z.first * LUAR_BRICK_SIDE + x.first);
    uint32_t indices[LANES];
    vint_store(indices, vint_select(lanes, first, 0));
    density_sample sum = {0};
#pragma GCC unroll 3
    for (int layer = 0; layer < 3; layer++) {
        vfloat value = {0}, by_x = {0}, by_z = {0};
#pragma GCC unroll 3
        for (int row = 0; row < 3; row++) {
            const float *voxels =
                surface->voxels.items + (ptrdiff_t)(layer * LUAR_BRICK_LAYER + row * LUAR_BRICK_SIDE);
            vrecord v = vload_records(voxels, sizeof(float), indices);
            vfloat along = v.x * x.weights[0] + v.y * x.weights[1] + v.z * x.weights[2];
            value += along * z.weights[row];
            by_z += along * z.slopes[row];
            by_x += (v.x * x.slopes[0] + v.y * x.slopes[1] + v.z * x.slopes[2]) * z.weights[row];
        }
        sum.value += value * y.weights[layer];
        sum.gradient = v3_add(
            sum.gradient, v3_of(by_x * y.weights[layer], value * y.slopes[layer], by_z * y.weights[layer]));
    }
    return sum;
}

INLINE vmask in_brick(const tile_lookup *at, v3 p) {
    return at->awake & vgreater_equal(p.y, at->low) & vless_equal(p.y, at->high);
}

/* Clear of a brick's surface, only the sign is true. */
INLINE density_sample density_at(const luar_fluid *fluid, const tile_lookup *at, v3 p, vmask lanes) {
    density_sample outside = {
        vselect(at->awake, vcopysign(wide(1), at->low - p.y), LUAR_STILL_SLOPE * (fluid->level - p.y)),
        v3_of(0, -LUAR_STILL_SLOPE, 0)};
    lanes &= in_brick(at, p);
    if (!vany(lanes)) return outside;
    density_sample found = density_in_brick(&fluid->surface, at, p, lanes);
    return (density_sample){vselect(lanes, found.value, outside.value),
                            v3_select(lanes, found.gradient, outside.gradient)};
}

/* Takes points in the scene's units. */
INLINE v3 into_fluid(const luar_fluid *fluid, v3 p) {
    return v3_scale(v3_sub(p, v3_of_vec3(fluid->corner)), (float)(1 / fluid->def.spacing));
}
#endif
