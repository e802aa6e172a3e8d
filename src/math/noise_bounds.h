/* Bounds on the noises of noise.h over a box in each lane. They hold up to rounding. */
#ifndef LUAR_NOISE_BOUNDS_H
#define LUAR_NOISE_BOUNDS_H
#include "math/noise.h"
#include "math/vrange.h"

typedef struct noise_box {
    vrange axis[3];
} noise_box;

INLINE noise_point noise_box_center(const noise_box *box) {
    return (noise_point){
        {vrange_middle(box->axis[0]), vrange_middle(box->axis[1]), vrange_middle(box->axis[2])}};
}

/* Whether the box lies within so many lattice cells along each axis. False for NaN and infinities. */
INLINE vmask noise_box_is_within(const noise_box *box, float cells) {
    vmask within = vmask_of(ALL_LANES);
    for (int k = 0; k < 3; k++) within &= vless(vfloor(box->axis[k].high) - vfloor(box->axis[k].low), cells);
    return within;
}

/* One of eight pieces of a box that lies within two cells, each within one. An axis that crosses no side of a
 * cell is halved, which tightens the bounds. */
INLINE noise_box noise_box_piece(const noise_box *box, int piece) {
    noise_box part;
    for (int k = 0; k < 3; k++) {
        vrange whole = box->axis[k];
        vfloat side = vfloor(whole.high), cut = vselect(vless(whole.low, side), side, vrange_middle(whole));
        part.axis[k] = piece >> k & 1 ? (vrange){cut, whole.high} : (vrange){whole.low, cut};
    }
    return part;
}

/* Within a cell, the noise is linear in each coordinate and in each blending weight. Taken as independent,
 * these have their extremes at the ends of their ranges. */
INLINE vrange perlin_range_in_cell(const noise_box *box) {
    vuint key[3][2];
    vfloat offset[3], radius[3], weight[3][2];
    for (int k = 0; k < 3; k++) {
        vfloat cell = vfloor(box->axis[k].low), from = box->axis[k].low - cell, to = box->axis[k].high - cell;
        key[k][0] = noise_lattice_key(cell, k);
        key[k][1] = key[k][0] + noise_strides[k];
        offset[k] = 0.5F * (from + to);
        radius[k] = 0.5F * (to - from);
        weight[k][0] = noise_fade(from);
        weight[k][1] = noise_fade(to);
    }
    vfloat planes[4][8]; /* the value at the box's centre, and the slopes, for each corner */
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++) {
        int x = i & 1, y = i >> 1 & 1, z = i >> 2;
        noise_sample corner = noise_corner(key[0][x] ^ key[1][y] ^ key[2][z], offset[0] - (float)x,
                                           offset[1] - (float)y, offset[2] - (float)z);
        for (int k = 0; k < 3; k++) planes[k][i] = corner.slope.axis[k];
        planes[3][i] = corner.value;
    }
    for (int part = 0; part < 4; part++)
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++)
#pragma GCC unroll 8
            for (int i = 0; i < 8; i++) {
                if (i >> k & 1) continue;
                vfloat start = planes[part][i], rise = planes[part][i | 1 << k] - start;
                planes[part][i] = start + weight[k][0] * rise;
                planes[part][i | 1 << k] = start + weight[k][1] * rise;
            }
    vrange range = vrange_empty();
    for (int i = 0; i < 8; i++) {
        vfloat reach =
            vabs(planes[0][i]) * radius[0] + vabs(planes[1][i]) * radius[1] + vabs(planes[2][i]) * radius[2];
        range = vrange_union(range, vrange_around(planes[3][i], reach));
    }
    return (vrange){range.low * noise_perlin_scale, range.high * noise_perlin_scale};
}

static inline vrange perlin_range(const noise_box *box) {
    vmask is_small = noise_box_is_within(box, 2);
    vrange range = vrange_empty();
    for (int piece = 0; piece < 8 && vany(is_small); piece++) {
        noise_box part = noise_box_piece(box, piece);
        range = vrange_union(range, perlin_range_in_cell(&part));
    }
    return vrange_within(range, is_small, -1, 1);
}

/* Takes the ranges of noise_octaves' three fields. */
INLINE vrange fractal_range(const noise_box *box, const vrange octaves[3], bool turbulence) {
    vrange sum = vrange_of(wide(0.0F)), amplitude = vrange_of(wide(1.0F)), frequency = amplitude;
    for (int i = 0; i < NOISE_MAX_OCTAVES && vany(vgreater(octaves[0].high, (float)i)); i++) {
        noise_box scaled;
        for (int k = 0; k < 3; k++) scaled.axis[k] = vrange_product(box->axis[k], frequency);
        vrange value = perlin_range(&scaled);
        vrange share = {vclamp(octaves[0].low - (float)i, 0.0F, 1.0F),
                        vclamp(octaves[0].high - (float)i, 0.0F, 1.0F)};
        vrange term =
            vrange_product(turbulence ? vrange_abs(value) : value, vrange_product(amplitude, share));
        sum = (vrange){sum.low + term.low, sum.high + term.high};
        frequency = vrange_product(frequency, octaves[1]);
        amplitude = vrange_product(amplitude, octaves[2]);
    }
    return sum;
}

/* The two distances and the label. Within a cell the same feature points compete, so a distance changes no
 * faster than the point moves. */
INLINE void worley_ranges(const noise_box *box, vrange ranges[3]) {
    /* The farthest that the points of a cell, and of its nearest neighbour, can be. */
    static const float farthest[2] = {1.7321F, 2.0616F};
    vmask is_small = noise_box_is_within(box, 2), has_one_label = is_small;
    for (int i = 0; i < 3; i++) ranges[i] = vrange_empty();
    for (int piece = 0; piece < 8 && vany(is_small); piece++) {
        noise_box part = noise_box_piece(box, piece);
        vfloat square = {0};
        for (int k = 0; k < 3; k++) square += vrange_radius(part.axis[k]) * vrange_radius(part.axis[k]);
        vfloat radius = vsqrt(square);
        noise_neighbours found = noise_worley(noise_box_center(&part));
        for (int i = 0; i < 2; i++)
            ranges[i] = vrange_union(ranges[i], vrange_around(found.distance[i], radius));
        ranges[2] = vrange_union(ranges[2], vrange_of(found.label));
        has_one_label &= vless_equal(2 * radius, found.distance[1] - found.distance[0]);
    }
    for (int i = 0; i < 2; i++) ranges[i] = vrange_within(ranges[i], is_small, 0, farthest[i]);
    ranges[2] = vrange_within(ranges[2], has_one_label, 0, 1);
}

/* Its slope along each axis is at most 1/64 of the sum of 32 numbers whose mean is under 0.6. */
INLINE vrange sines_range(const noise_box *box) {
    vfloat reach =
        0.3F * (vrange_radius(box->axis[0]) + vrange_radius(box->axis[1]) + vrange_radius(box->axis[2]));
    return vrange_within(vrange_around(noise_sines(noise_box_center(box), NULL), reach), vless(reach, 1.0F),
                         0, 1);
}

INLINE vrange hash_range(const noise_box *box) {
    noise_point corner = {{box->axis[0].low, box->axis[1].low, box->axis[2].low}};
    return vrange_within(vrange_of(noise_hash(corner)), noise_box_is_within(box, 1), 0, 1);
}
#endif
