/* Elementary functions on vectors, good to a few units in the last place. Zeros, infinities and NaNs give
 * what C's functions give, except that results below 2^-125 become zero. The polynomials are minimax fits of
 * the relative error over the range that each one names. */
#ifndef LUAR_ELEMENTARY_H
#define LUAR_ELEMENTARY_H
#include "math/simd.h"

#define PI_FLOAT 3.14159265F
#define LOG2_E 1.44269504F
/* Adding this rounds a small number to a whole one, and leaves that in the low bits of the sum. */
#define ROUNDER 0x1.8p23F

/* c[0] + c[1] x + c[2] x^2 + ... */
INLINE vfloat horner(vfloat x, const float *c, int count) {
    vfloat sum = wide(c[count - 1]);
#pragma GCC unroll 16
    for (int i = count - 2; i >= 0; i--) sum = vfma(sum, x, c[i]);
    return sum;
}
#define POLYNOMIAL(x, ...)                                                                                   \
    horner(x, (const float[]){__VA_ARGS__}, sizeof((const float[]){__VA_ARGS__}) / sizeof(float))

/* 2^(n + fraction), where `rounded` is n + ROUNDER, n is in -126..128 and |fraction| <= 1/2. */
INLINE vfloat power_of_two(vfloat rounded, vfloat fraction) {
    vfloat slope = POLYNOMIAL(fraction, 0.693147182F, 0.240226477F, 0.0555033237F, 0.00961843692F,
                              0.00133988739F, 0.00015353362F);
    vfloat half_scale = (vfloat)(((vuint)rounded + 126) << 23); /* 2^128 itself is not a float */
    return vfma(slope, fraction + fraction, 2.0F) * half_scale;
}

INLINE vfloat vexp2(vfloat x) {
    x = vmin(128.0F, vmax(-126.0F, x));
    vfloat rounded = x + ROUNDER;
    return power_of_two(rounded, x - (rounded - ROUNDER));
}

INLINE vfloat vexp(vfloat x) {
    x = vmin(88.8F, vmax(-87.3F, x));
    vfloat rounded = vfma(x, LOG2_E, ROUNDER), n = rounded - ROUNDER;
    vfloat rest = vfma(n, -0x1.7f7d1cp-20F, vfma(n, -0x1.62e4p-1F, x)); /* ln 2, in two parts */
    return power_of_two(rounded, rest * LOG2_E);
}

INLINE vfloat vlog2(vfloat x) {
    vmask subnormal = vless(x, 0x1p-126F);
    vuint bits = (vuint)vselect(subnormal, x * 0x1p24F, x);
    const uint32_t root_half = 0x3F3504F3;
    vint exponent = (vint)(bits - root_half) >> 23;
    vfloat m = (vfloat)(bits - ((vuint)exponent << 23)) - 1; /* 1 + m is from sqrt(1/2) to sqrt(2) */
    vfloat slope = POLYNOMIAL(m, 1.44269502F, -0.721347332F, 0.480910629F, -0.360703677F, 0.287916243F,
                              -0.238944829F, 0.215715617F, -0.207269728F, 0.125836983F);
    vfloat result = vfma(slope, m, vto_float(exponent) - vselect(subnormal, 24.0F, 0.0F));
    vfloat special = vselect(vequal(x, 0.0F), -INFINITY, vselect(vless(x, 0.0F), NAN, x));
    return vselect(vgreater(x, 0.0F) & vless(x, INFINITY), result, special);
}

/* For x >= 0. The error grows with the size of the result's exponent: about one unit for each step of it. */
INLINE vfloat vpow(vfloat x, vfloat y) {
    return vselect(vequal(y, 0.0F) | vequal(x, 1.0F), 1.0F, vexp2(y * vlog2(x)));
}

/* Range reduction in double precision, for angles too large for vsincos to reduce in single. */
INLINE vfloat reduce_large_angles(vfloat x) {
    const double turn = 6.283185307179586, rounder = 0x1.8p52;
    for (vmask large; __builtin_expect(vany(large = vgreater(vabs(x), 8192.0F)), 0);) {
        vdouble angle = vto_double(x);
        angle -= turn * (angle * (1 / turn) + rounder - rounder);
        x = vselect(large, __builtin_convertvector(angle, vfloat), x);
    }
    return x;
}

INLINE void vsincos(vfloat x, vfloat *sine, vfloat *cosine) {
    x = reduce_large_angles(x);
    vfloat rounded = vfma(x, 2 / PI_FLOAT, ROUNDER), n = rounded - ROUNDER;
    /* pi / 2 in parts, short enough that their products with n are exact. */
    vfloat r = vfma(n, -0x1.fb4p-12F, vfma(n, -0x1.92p0F, x));
    r = vfma(n, -0x1.68c234p-39F, vfma(n, -0x1.444p-24F, r));
    vfloat square = r * r; /* up to 0.65 */
    vfloat s = vfma(POLYNOMIAL(square, -0.166666523F, 0.00833205134F, -0.000195000321F), square * r, r);
    vfloat c = POLYNOMIAL(square, 1, -0.5F, 0.0416666158F, -0.00138865307F, 2.43685354e-05F);
    vuint quadrant = (vuint)rounded;
    vmask even = vint_equal((vint)(quadrant & 1), 0);
    *sine = (vfloat)((vuint)vselect(even, s, c) ^ (quadrant >> 1 << 31));
    *cosine = (vfloat)((vuint)vselect(even, c, s) ^ ((quadrant + 1) >> 1 << 31));
}

INLINE vfloat vsin(vfloat x) {
    vfloat sine, cosine;
    vsincos(x, &sine, &cosine);
    return sine;
}

INLINE vfloat vcos(vfloat x) {
    vfloat sine, cosine;
    vsincos(x, &sine, &cosine);
    return cosine;
}

INLINE vfloat vatan2(vfloat y, vfloat x) {
    vfloat rise = vabs(y), run = vabs(x);
    vmask steep = vgreater(rise, run);
    vfloat t = vselect(steep, run, rise) / vselect(steep, rise, run);
    t = vselect(vequal(rise, run), vselect(vequal(run, 0.0F), 0.0F, 1.0F), t); /* 0 / 0 and inf / inf */
    vfloat square = t * t;                                                     /* up to 1 */
    vfloat rest = POLYNOMIAL(square, -0.333331674F, 0.199941367F, -0.142142087F, 0.106789403F, -0.0758057758F,
                             0.0435535312F, -0.0165811777F, 0.00297458889F);
    vfloat angle = vfma(rest, square * t, t);
    angle = vselect(steep, PI_FLOAT / 2 - angle, angle);
    return vcopysign(vselect(vint_less((vint)x, 0), PI_FLOAT - angle, angle), y);
}

/* asin(size) up to 1/2; beyond that, where asin grows steep, acos(size) / 2. */
INLINE vfloat folded_arcsine(vfloat size, vmask beyond_half) {
    vfloat square = vselect(beyond_half, 0.5F - 0.5F * size, size * size); /* up to 1/4 */
    vfloat s = vselect(beyond_half, vsqrt(square), size);
    vfloat rest =
        POLYNOMIAL(square, 0.166667536F, 0.0749524161F, 0.0454770997F, 0.0241475999F, 0.0422185659F);
    return vfma(rest, square * s, s);
}

INLINE vfloat vasin(vfloat x) {
    vmask beyond_half = vgreater(vabs(x), 0.5F);
    vfloat angle = folded_arcsine(vabs(x), beyond_half);
    return vcopysign(vselect(beyond_half, PI_FLOAT / 2 - 2 * angle, angle), x);
}

INLINE vfloat vacos(vfloat x) {
    vmask beyond_half = vgreater(vabs(x), 0.5F);
    vfloat angle = folded_arcsine(vabs(x), beyond_half);
    vfloat outer = vselect(vless(x, 0.0F), PI_FLOAT - 2 * angle, 2 * angle);
    return vselect(beyond_half, outer, PI_FLOAT / 2 - vcopysign(angle, x));
}
#endif
