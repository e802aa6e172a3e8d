/* Along a ray, a cell's trilinear value is a cubic. Split at its extremes, each piece crosses zero at most
 * once: Marmitt et al., "Fast and Accurate Ray-Voxel Intersection Techniques" (2004). */
#ifndef LUAR_CELL_CUBIC_H
#define LUAR_CELL_CUBIC_H
#include "math/v3.h"
#include "tape/voxels/voxel_loads.h"

enum { MOST_ROOT_STEPS = 24 };
#define ROOT_PRECISION 0x1p-21F /* of the segment */

/* A cell's value less the level, as a polynomial in a point of the unit cube. The bits of an index say which
 * of x, y and z that term is multiplied by. It is scaled, so that no product overflows. */
typedef struct cell_polynomial {
    vfloat terms[8];
} cell_polynomial;

typedef struct cubic {
    vfloat terms[4]; /* from the constant up */
} cubic;

INLINE cell_polynomial polynomial_of_cell(const luar_voxels *samples, const vint cell[3], float level) {
    cell_polynomial f;
    gather_cell_corners(samples, cell, f.terms);
    vfloat largest = wide(0x1p-126F);
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++) largest = vmax(largest, vabs(f.terms[i] -= level));
    vfloat scale = 1 / largest;
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++) f.terms[i] *= scale;
#pragma GCC unroll 3
    for (int bit = 1; bit < 8; bit *= 2)
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++)
            if (i & bit) f.terms[i] -= f.terms[i - bit];
    return f;
}

INLINE v3 cell_gradient(const cell_polynomial *f, v3 p) {
    const vfloat *k = f->terms;
    return v3_of(k[1] + k[3] * p.y + (k[5] + k[7] * p.y) * p.z, k[2] + k[3] * p.x + (k[6] + k[7] * p.x) * p.z,
                 k[4] + k[5] * p.x + (k[6] + k[7] * p.x) * p.y);
}

/* At from + s * span. */
INLINE cubic cubic_along(const cell_polynomial *f, v3 from, v3 span) {
    const vfloat *k = f->terms;
    v3 gradient = cell_gradient(f, from);
    return (cubic){{k[0] + k[1] * from.x + (k[2] + k[3] * from.x) * from.y + gradient.z * from.z,
                    v3_dot(gradient, span),
                    span.x * span.y * (k[3] + k[7] * from.z) + span.x * span.z * (k[5] + k[7] * from.y) +
                        span.y * span.z * (k[6] + k[7] * from.x),
                    k[7] * span.x * span.y * span.z}};
}

INLINE vfloat cubic_at(const cubic *c, vfloat s) {
    return ((c->terms[3] * s + c->terms[2]) * s + c->terms[1]) * s + c->terms[0];
}

/* 0, the two extremes clamped to the segment, and 1. Where there are no extremes, any points will do. */
INLINE void monotonic_pieces(const cubic *c, vfloat ends[4]) {
    vfloat a = 3 * c->terms[3], b = c->terms[2];
    vfloat q = -(b + vcopysign(vsqrt(vmax(b * b - a * c->terms[1], 0.0F)), b));
    vfloat one = vclamp(q / a, 0.0F, 1.0F), other = vclamp(c->terms[1] / q, 0.0F, 1.0F);
    ends[0] = wide(0.0F), ends[1] = vmin(one, other), ends[2] = vmax(one, other), ends[3] = wide(1.0F);
}

/* Newton's method, with bisection where it leaves the bracket. */
INLINE vfloat cubic_root(const cubic *c, vfloat low, vfloat high, vmask lanes) {
    vfloat at_low = cubic_at(c, low),
           s = low + (high - low) * vclamp(at_low / (at_low - cubic_at(c, high)), 0.0F, 1.0F);
    vmask falls = vgreater_equal(at_low, 0.0F);
    for (int step = 0; step < MOST_ROOT_STEPS && vany(lanes); step++) {
        vfloat value = cubic_at(c, s), slope = (3 * c->terms[3] * s + 2 * c->terms[2]) * s + c->terms[1];
        vmask is_past = falls ^ vgreater_equal(value, 0.0F);
        low = vselect(is_past, low, s);
        high = vselect(is_past, s, high);
        vfloat next = s - value / slope;
        next = vselect(vgreater_equal(next, low) & vless_equal(next, high), next, 0.5F * (low + high));
        vmask moves = lanes & vgreater(vabs(next - s), ROOT_PRECISION);
        s = vselect(lanes, next, s);
        lanes = moves;
    }
    return s;
}
#endif
