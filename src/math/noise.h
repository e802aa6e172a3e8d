/* Solid noise on vectors. It is made from hashes of the cells' coordinates, so it needs no tables and does
 * not repeat. Where a function takes `slope`, it stores its gradient there, unless that is NULL. */
#ifndef LUAR_NOISE_H
#define LUAR_NOISE_H
#include "math/elementary.h"

enum { NOISE_MAX_OCTAVES = 32 };

typedef struct noise_point {
    vfloat axis[3];
} noise_point;

/* Odd numbers with well-mixed bits: one for each axis, and one for hashing. */
static const uint32_t noise_strides[3] = {0x8DA6B343, 0xD8163841, 0xCB1AB31F};
static const uint32_t noise_multiplier = 0x9E3779B1;

INLINE vuint noise_scramble(vuint key) {
    key = (key ^ key >> 16) * noise_multiplier;
    return (key ^ key >> 15) * noise_strides[0];
}

/* The top 24 bits, as a number from 0 up to but not including 1. */
INLINE vfloat noise_fraction(vuint hash) { return vto_float((vint)(hash >> 8)) * 0x1p-24F; }

/* One value for each unit cell. */
INLINE vfloat noise_hash(noise_point p) {
    vuint hash = (vuint){0} + noise_multiplier;
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) hash = noise_scramble(hash ^ (vuint)(vfloor(p.axis[k]) + 0.0F)); /* no -0 */
    return noise_fraction(hash);
}

/* A value and its gradient. */
typedef struct noise_sample {
    vfloat value;
    noise_point slope;
} noise_sample;

/* A lattice point's random gradient, and its dot product with an offset from that point, both times 2^31. */
INLINE noise_sample noise_corner(vuint key, vfloat x, vfloat y, vfloat z) {
    vuint hash = (key ^ key >> 15) * noise_multiplier;
    noise_point slope = {
        {vto_float((vint)hash), vto_float((vint)(hash << 8)), vto_float((vint)(hash << 16))}};
    return (noise_sample){slope.axis[0] * x + slope.axis[1] * y + slope.axis[2] * z, slope};
}

/* A lattice point's key is the exclusive or of these, for its three whole coordinates. */
INLINE vuint noise_lattice_key(vfloat cell, int axis) {
    return (vuint)vtruncate(cell) * noise_strides[axis] + noise_multiplier;
}

/* Rises from 0 to 1 as t does, with no slope or curvature at the ends. */
INLINE vfloat noise_fade(vfloat t) { return t * t * t * (t * (t * 6 - 15) + 10); }

/* Goes from a to b as t goes from 0 to 1 along an axis. */
INLINE noise_sample noise_blend(noise_sample a, noise_sample b, vfloat t, int axis) {
    vfloat weight = noise_fade(t), rise = b.value - a.value, bell = t * (1 - t);
    a.value += weight * rise;
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) a.slope.axis[k] += weight * (b.slope.axis[k] - a.slope.axis[k]);
    a.slope.axis[axis] += 30 * bell * bell * rise;
    return a;
}

static const float noise_perlin_scale = 1.35F * 0x1p-31F; /* about one point in 100,000 needs clamping */

/* Gradient noise, after Perlin, "Improving Noise" (2002): from -1 to 1, and zero at whole coordinates. */
INLINE vfloat noise_perlin(noise_point p, noise_point *slope) {
    vuint key[3][2];
    vfloat offset[3][2];
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        vfloat cell = vfloor(p.axis[k]);
        key[k][0] = noise_lattice_key(cell, k);
        key[k][1] = key[k][0] + noise_strides[k];
        offset[k][0] = p.axis[k] - cell;
        offset[k][1] = offset[k][0] - 1;
    }
    noise_sample edges[4];
#pragma GCC unroll 4
    for (int edge = 0; edge < 4; edge++) {
        vuint rest = key[1][edge & 1] ^ key[2][edge >> 1];
        vfloat y = offset[1][edge & 1], z = offset[2][edge >> 1];
        edges[edge] = noise_blend(noise_corner(key[0][0] ^ rest, offset[0][0], y, z),
                                  noise_corner(key[0][1] ^ rest, offset[0][1], y, z), offset[0][0], 0);
    }
    noise_sample sample = noise_blend(noise_blend(edges[0], edges[1], offset[1][0], 1),
                                      noise_blend(edges[2], edges[3], offset[1][0], 1), offset[2][0], 2);
#pragma GCC unroll 3
    for (int k = 0; slope && k < 3; k++) slope->axis[k] = sample.slope.axis[k] * noise_perlin_scale;
    return vmin(1.0F, vmax(-1.0F, sample.value * noise_perlin_scale));
}

typedef struct noise_octaves {
    vfloat count; /* a fraction fades the last one in */
    vfloat lacunarity, gain;
} noise_octaves;

/* The sum of gain^i * perlin(lacunarity^i * p), or for `turbulence` of the terms' absolute values. */
INLINE vfloat noise_fractal(noise_point p, noise_octaves octaves, bool turbulence, noise_point *slope) {
    vfloat sum = {0}, amplitude = wide(1.0F), frequency = wide(1.0F);
    vfloat left = vmin((float)NOISE_MAX_OCTAVES, octaves.count);
    if (slope) *slope = (noise_point){0};
    for (vmask wanted; vany(wanted = vgreater(left, 0.0F)); left -= 1) {
        noise_point scaled = {{p.axis[0] * frequency, p.axis[1] * frequency, p.axis[2] * frequency}}, rise;
        vfloat value = noise_perlin(scaled, slope ? &rise : NULL), weight = amplitude * vmin(left, 1.0F);
        if (turbulence) weight = vselect(vless(value, 0.0F), -weight, weight);
        sum = vselect(wanted, sum + weight * value, sum);
#pragma GCC unroll 3
        for (int k = 0; slope && k < 3; k++)
            slope->axis[k] += vselect(wanted, weight * frequency * rise.axis[k], 0.0F);
        amplitude *= octaves.gain;
        frequency *= octaves.lacunarity;
    }
    return sum;
}

/* The two nearest feature points, of which each cell has one. */
typedef struct noise_neighbours {
    vfloat distance[2];
    noise_point slope[2];
    vfloat label; /* of the nearest, from 0 to 1 */
} noise_neighbours;

INLINE void noise_try_feature_point(noise_neighbours *found, noise_point away, vuint hash) {
    vfloat square = away.axis[0] * away.axis[0] + away.axis[1] * away.axis[1] + away.axis[2] * away.axis[2];
    vmask first = vless(square, found->distance[0]), second = vless(square, found->distance[1]);
    found->distance[1] = vmin(vmax(square, found->distance[0]), found->distance[1]);
    found->distance[0] = vmin(square, found->distance[0]);
    found->label = vselect(first, (vfloat)hash, found->label);
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        vfloat *nearest = &found->slope[0].axis[k], *next = &found->slope[1].axis[k];
        *next = vselect(first, *nearest, vselect(second, away.axis[k], *next));
        *nearest = vselect(first, away.axis[k], *nearest);
    }
}

/* After Worley, "A Cellular Texture Basis Function" (1996). */
INLINE noise_neighbours noise_worley(noise_point p) {
    vuint key[3][3];
    vfloat offset[3][3];
    for (int k = 0; k < 3; k++) {
        vfloat cell = vfloor(p.axis[k]);
        for (int step = 0; step < 3; step++) {
            key[k][step] = ((vuint)vtruncate(cell) + (uint32_t)step) * noise_strides[k];
            offset[k][step] = p.axis[k] - cell - (float)(step - 1);
        }
    }
    noise_neighbours found = {.distance = {wide(INFINITY), wide(INFINITY)}};
    for (int row = 0; row < 9; row++) {
#pragma GCC unroll 3
        for (int x = 0; x < 3; x++) {
            vuint hash = noise_scramble(key[0][x] ^ key[1][row % 3] ^ key[2][row / 3]);
            noise_point away = {{offset[0][x] - noise_fraction(hash),
                                 offset[1][row % 3] - noise_fraction(hash << 8),
                                 offset[2][row / 3] - noise_fraction(hash << 16)}};
            noise_try_feature_point(&found, away, hash);
        }
    }
    found.label = noise_fraction(noise_scramble((vuint)found.label));
#pragma GCC unroll 2
    for (int rank = 0; rank < 2; rank++) {
        found.distance[rank] = vsqrt(found.distance[rank]);
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++) found.slope[rank].axis[k] /= found.distance[rank];
    }
    return found;
}

/* 1/2 plus 1/64 of the sum of 32 plane waves, whose directions are the rotations of three words' bits. */
INLINE vfloat noise_sines(noise_point p, noise_point *slope) {
    uint32_t words[3] = {0x0625DF73, 0xD1B84B45, 0x152AD8D0};
    vfloat sum = {0};
    if (slope) *slope = (noise_point){0};
    for (int wave = 0; wave < 32; wave++) {
        float direction[3];
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++) {
            direction[k] = (float)words[k] * 0x1p-32F;
            words[k] = words[k] << 1 | words[k] >> 31;
        }
        vfloat sine, cosine;
        vsincos(direction[0] * p.axis[0] + direction[1] * p.axis[1] + direction[2] * p.axis[2], &sine,
                &cosine);
        sum += sine;
#pragma GCC unroll 3
        for (int k = 0; slope && k < 3; k++) slope->axis[k] += direction[k] / 64 * cosine;
    }
    return sum / 64 + 0.5F;
}
#endif
