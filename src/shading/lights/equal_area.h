/* The sky as a unit square, with areas kept and no thin cells at the poles: Clarberg, "Fast Equal-Area
 * Mapping of the (Hemi)Sphere using SIMD" (2008). Its middle is straight up, and its corners are straight
 * down. */
#ifndef LUAR_EQUAL_AREA_H
#define LUAR_EQUAL_AREA_H
#include "math/morton.h"
#include "math/sampler.h"
#include "shading/lights/sky_map.h"

enum {
    SKY_CELLS = LUAR_SKY_SIDE * LUAR_SKY_SIDE,
    FIRST_LEAF_FORK = (LUAR_SKY_FORKS - 1) / 4,
    FIRST_PATCH_LEAF_FORK = (LUAR_PATCH_FORKS - 1) / 4,
};

INLINE v3 direction_at(vfloat x, vfloat y) {
    vfloat u = 2 * x - 1, v = 2 * y - 1, height = 1 - vabs(u) - vabs(v), ring = 1 - vabs(height);
    vfloat slant = vclamp((vabs(v) - vabs(u)) / ring, -1, 1);
    v3 d = from_cylindrical(0.125F * (slant + 1), ring * vsqrt(2 - ring * ring), 1 - ring * ring);
    return v3_of(vcopysign(d.x, u), vcopysign(d.z, height), vcopysign(d.y, v));
}

INLINE void place_of(v3 d, vfloat *x, vfloat *y) {
    vfloat ring = vsqrt((d.x * d.x + d.z * d.z) / (1 + vabs(d.y)));
    vfloat v = ring * vatan2(vabs(d.z), vabs(d.x)) * (2 / PI), u = ring - v;
    vmask below = vless(d.y, 0);
    *x = 0.5F + 0.5F * vcopysign(vselect(below, 1 - v, u), d.x);
    *y = 0.5F + 0.5F * vcopysign(vselect(below, 1 - u, v), d.z);
}

INLINE vint cell_at(vfloat column, vfloat row) {
    return spread_bits(vtruncate(column)) | spread_bits(vtruncate(row)) << 1;
}
#endif
