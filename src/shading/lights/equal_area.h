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
    /* Among the floats of a tree's nodes. */
    FIRST_SKY_CELL = LUAR_SKY_NODES - 1,
    FIRST_PATCH_CELL = LUAR_PATCH_NODES - 1,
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

/* One step down the quadtrees that begin at `roots`. Nodes are counted from there. */
INLINE vint choose_quarter(const float (*nodes)[4], vint roots, vint node, sample2 *r) {
    vrecord quarters = vfetch(nodes, sizeof *nodes, roots + node);
    vmask low = choose_and_remap(&r->b, (quarters.x + quarters.y) /
                                            (quarters.x + quarters.y + quarters.z + quarters.w));
    vmask left = choose_and_remap(&r->a, vselect(low, quarters.x, quarters.z) /
                                             vselect(low, quarters.x + quarters.y, quarters.z + quarters.w));
    return 4 * node + vint_select(low, 1, 3) + vint_select(left, 0, 1);
}

INLINE sample2 point_in_cell(vint cell, sample2 r, float side) {
    return (sample2){(vto_float(even_bits(cell)) + r.a) / side,
                     (vto_float(even_bits(cell >> 1)) + r.b) / side};
}
#endif
