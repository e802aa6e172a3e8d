/* Low-discrepancy samples that depend only on a seed, a sample index and a dimension. Each pair
 * is the first two Sobol dimensions, shuffled and scrambled by its own hash: Burley, "Practical Hash-based
 * Owen Scrambling" (2020). Any run of 2^k samples that begins at a multiple of 2^k is stratified. */
#ifndef LUAR_SAMPLER_H
#define LUAR_SAMPLER_H
#include "math/elementary.h"
#include "math/v3.h"

typedef struct sampler {
    vuint seed;
    vuint reversed; /* the sample's number, with its bits in reverse */
} sampler;

typedef struct sample2 {
    vfloat a, b; /* in [0, 1) */
} sample2;

INLINE vuint hash_bits(vuint x) {
    x = (x ^ x >> 16) * 0x7FEB352DU;
    x = (x ^ x >> 15) * 0x846CA68BU;
    return x ^ x >> 16;
}

INLINE vuint swap_bits(vuint x, int distance, uint32_t low) {
    return (x >> distance & low) | (x << distance & ~low);
}
INLINE vuint reverse_bits(vuint x) {
#if LANES == 16
    /* Reverses the bytes, and looks up the reverse of each half of a byte. */
    __m512i halves = _mm512_set4_epi32(0x0F070B03, 0x0D050901, 0x0E060A02, 0x0C040800);
    x = (vuint)_mm512_shuffle_epi8((__m512i)x,
                                   _mm512_set4_epi32(0x0C0D0E0F, 0x08090A0B, 0x04050607, 0x00010203));
    return (vuint)_mm512_shuffle_epi8((__m512i)((vuint)halves << 4), (__m512i)(x & 0x0F0F0F0F)) |
           (vuint)_mm512_shuffle_epi8(halves, (__m512i)(x >> 4 & 0x0F0F0F0F));
#else
    x = swap_bits(swap_bits(swap_bits(x, 1, 0x55555555), 2, 0x33333333), 4, 0x0F0F0F0F);
    return swap_bits(x >> 16 | x << 16, 8, 0x00FF00FF);
#endif
}

/* Each bit changes only with those below it, which in reverse is Owen's scramble. Vegdahl's constants. */
INLINE vuint scramble_reversed(vuint x, vuint seed) {
    x = ((x ^ x * 0x3D20ADEAU) + seed) * (seed >> 16 | 1);
    x ^= x * 0x05526C56U;
    return reverse_bits(x ^ x * 0x53A22864U);
}

/* Times Pascal's triangle modulo 2, which is the second dimension's matrix. */
INLINE vuint second_dimension(vuint x) {
    x ^= x >> 1 & 0x55555555;
    x ^= x >> 2 & 0x33333333;
    x ^= x >> 4 & 0x0F0F0F0F;
    x ^= x >> 8 & 0x00FF00FF;
    return x ^ x >> 16;
}

INLINE vfloat to_unit_float(vuint x) { return vto_float((vint)(x >> 8)) * 0x1p-24F; }
/* White noise, for a choice at a hit that has no sampler at hand. */
INLINE vfloat random_at(v3 p) {
    return to_unit_float(hash_bits((vuint)p.x + hash_bits((vuint)p.y + hash_bits((vuint)p.z))));
}
INLINE sampler sampler_of(vuint seed, vuint sample) { return (sampler){seed, reverse_bits(sample)}; }

INLINE sample2 sample_2d(const sampler *d, vint dimension) {
    vuint seed = hash_bits(d->seed + (vuint)dimension * 0x9E3779B9U);
    vuint index = scramble_reversed(d->reversed, seed);
    return (sample2){to_unit_float(scramble_reversed(index, seed * 0x2C1B3C6DU)),
                     to_unit_float(scramble_reversed(second_dimension(index), seed * 0x297A2D39U))};
}

/* One stratified number, at under half the cost of a pair. */
INLINE vfloat sample_1d(const sampler *d, vint dimension) {
    vuint seed = hash_bits(d->seed + (vuint)dimension * 0x9E3779B9U);
    return to_unit_float(scramble_reversed(scramble_reversed(d->reversed, seed), seed * 0x2C1B3C6DU));
}

#define JUST_UNDER_ONE 0x1.fffffep-1F

/* Chooses with the given probability, and remaps *u to [0, 1) so that it can be used again. */
INLINE vmask choose_and_remap(vfloat *u, vfloat chance) {
    vmask chosen = vless(*u, chance);
    *u = vmin(vselect(chosen, *u, *u - chance) / vselect(chosen, chance, 1 - chance), JUST_UNDER_ONE);
    return chosen;
}

/* The point at a fraction of a turn round z, at that distance from the axis and that height. */
INLINE v3 from_cylindrical(vfloat turn, vfloat radius, vfloat z) {
    vfloat sine, cosine;
    vsincos((2 * PI) * turn, &sine, &cosine);
    return v3_of(radius * cosine, radius * sine, z);
}

INLINE v3 sample_disc(sample2 r) { return from_cylindrical(r.b, vsqrt(r.a), wide(0)); }
/* Its pdf is z / pi. */
INLINE v3 sample_cosine(sample2 r) { return from_cylindrical(r.b, vsqrt(r.a), vsqrt(1 - r.a)); }
/* Uniform over the spherical cap that reaches down by `depth` from z = 1; 2 is the whole sphere. Its area is
 * 2 pi depth. */
INLINE v3 sample_cap(sample2 r, vfloat depth) {
    vfloat drop = r.a * depth;
    return from_cylindrical(r.b, vsqrt(vmax(drop * (2 - drop), 0)), 1 - drop);
}
#endif
