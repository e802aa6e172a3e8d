/* An interval of numbers in each lane. */
#ifndef LUAR_VRANGE_H
#define LUAR_VRANGE_H
#include "math/simd.h"

typedef struct vrange {
    vfloat low, high;
} vrange;

INLINE vrange vrange_empty(void) { return (vrange){wide(INFINITY), wide(-INFINITY)}; }
INLINE vrange vrange_of(vfloat value) { return (vrange){value, value}; }
INLINE vrange vrange_around(vfloat middle, vfloat radius) {
    return (vrange){middle - radius, middle + radius};
}
INLINE vfloat vrange_middle(vrange a) { return 0.5F * (a.low + a.high); }
INLINE vfloat vrange_radius(vrange a) { return 0.5F * (a.high - a.low); }
INLINE vrange vrange_union(vrange a, vrange b) { return (vrange){vmin(a.low, b.low), vmax(a.high, b.high)}; }
INLINE vrange vrange_abs(vrange a) {
    return (vrange){vmax(vmax(a.low, -a.high), 0.0F), vmax(-a.low, a.high)};
}

INLINE vrange vrange_product(vrange a, vrange b) {
    vfloat p = a.low * b.low, q = a.low * b.high, r = a.high * b.low, s = a.high * b.high;
    return (vrange){vmin(vmin(p, q), vmin(r, s)), vmax(vmax(p, q), vmax(r, s))};
}

/* Clamps a range to its limits where it is known, and elsewhere gives the limits. */
INLINE vrange vrange_within(vrange a, vmask is_known, float least, float most) {
    return (vrange){vselect(is_known, vclamp(a.low, least, most), least),
                    vselect(is_known, vclamp(a.high, least, most), most)};
}
#endif
