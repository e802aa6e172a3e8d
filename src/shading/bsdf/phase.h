/* Henyey and Greenstein's phase function (1941). The cosine is of the angle by which the light turns. */
#ifndef LUAR_PHASE_H
#define LUAR_PHASE_H
#include "math/sampler.h"

/* It is its own pdf. */
INLINE vfloat phase_function(vfloat g, vfloat cosine) {
    vfloat base = vmax(1 + g * g - 2 * g * cosine, 1e-12F);
    return (0.25F / PI) * (1 - g * g) / (base * vsqrt(base));
}

/* Gives a direction about +z, the way that the ray was going. This form holds at g = 0 too. */
INLINE v3 sample_phase_function(vfloat g, sample2 u) {
    vfloat even = 2 * u.a - 1, base = 1 + g * even, first = (even + g) / base;
    vfloat cosine = vclamp(first + 0.5F * g * (1 - first * first), -1, 1);
    return from_cylindrical(u.b, vsqrt(1 - cosine * cosine), cosine);
}
#endif
