/* Vector look-ups of a fluid's tiles and obstacles. */
#ifndef LUAR_FLUID_LOOKUPS_H
#define LUAR_FLUID_LOOKUPS_H
#include "math/v3.h"
#include "sim/fluid/fluid.h"

#define SITE_CLEARANCE 0.3F /* a particle at rest is no nearer than this to an obstacle */

/* Outside the box, and for NaN, it is a tile of the surrounding ring. */
INLINE vfloat tile_of(vfloat coordinate, int32_t count) {
    return vclamp(vfloor(coordinate * (1.0F / LUAR_FLUID_TILE)), -1, (float)count);
}

INLINE vint place_of(const luar_fluid *fluid, vfloat column, vfloat row) {
    return vtruncate((row + 1) * (float)(fluid->columns + 2) + column + 1);
}

INLINE vmask is_asleep(const luar_fluid *fluid, vfloat x, vfloat z) {
    vint place = place_of(fluid, tile_of(x, fluid->columns), tile_of(z, fluid->rows));
    return vint_equal(vint_gather(fluid->slots, place), LUAR_ASLEEP);
}

/* From 0 to 1. It is 0 for a little way in from any sleeping tile. */
INLINE vfloat fade_at(const luar_fluid *fluid, vfloat x, vfloat z) {
    x = vclamp(x, 0, fluid->size[0] - 0.01F);
    z = vclamp(z, 0, fluid->size[2] - 0.01F);
    vfloat column = tile_of(x, fluid->columns), row = tile_of(z, fluid->rows);
    vfloat across = x * (1.0F / LUAR_FLUID_TILE) - column, down = z * (1.0F / LUAR_FLUID_TILE) - row;
    vint place = place_of(fluid, column, row);
    vrecord near = vfetch(fluid->corner_fades, sizeof(float), place),
            far = vfetch(fluid->corner_fades + fluid->columns + 2, sizeof(float), place);
    vfloat a = near.x + across * (near.y - near.x), b = far.x + across * (far.y - far.x);
    vfloat fade = vclamp(1.15F * (a + down * (b - a)) - 0.15F, 0, 1);
    return fade * fade * (3 - 2 * fade);
}

typedef struct gap {
    vfloat distance; /* negative inside */
    v3 normal;
} gap;

INLINE gap gap_to(const luar_obstacle *obstacle, v3 p) {
    v3 local = v3_transform_vector(obstacle->axes, v3_sub(p, v3_from(obstacle->center)));
    v3 beyond = v3_sub(v3_abs(local), v3_from(obstacle->half)), way;
    vfloat most = v3_largest(beyond);
    vmask within = vless(most, 1e-6F);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        vfloat shortest_way_out = vselect(vequal(beyond.axis[i], most), 1, 0);
        way.axis[i] = vcopysign(vselect(within, shortest_way_out, vmax(beyond.axis[i], 0)), local.axis[i]);
    }
    vfloat length = v3_length(way);
    return (gap){vselect(within, most, length) - obstacle->radius,
                 v3_transform_normal(obstacle->axes, v3_scale(way, 1 / length))};
}

/* Which of some points, all between two corners, leave no room for a particle at rest. */
INLINE vmask is_obstructed(const luar_fluid *fluid, v3 p, const float least[3], const float most[3]) {
    vmask blocked = vless(vmin(p.x, p.z), 0) | vgreater(p.x, fluid->size[0]) | vgreater(p.z, fluid->size[2]);
    for (size_t i = 0; i < fluid->near.count; i++)
        if (obstacle_touches(&fluid->near.items[i], least, most, SITE_CLEARANCE))
            blocked |= vless(gap_to(&fluid->near.items[i], p).distance, SITE_CLEARANCE);
    return blocked;
}

/* The places of particles at rest in a layer of a square, numbered from `first`, row by row. */
INLINE v3 sites_from(int first, int side, const float least[3], int layer) {
    vfloat number = vto_float(vlane_numbers() + first), row = vfloor((number + 0.5F) / (float)side);
    return v3_of(least[0] + 0.5F + number - row * (float)side, (float)layer + 0.5F, least[2] + 0.5F + row);
}
#endif
