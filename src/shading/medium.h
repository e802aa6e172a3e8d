/* What a ray travels through. */
#ifndef LUAR_MEDIUM_H
#define LUAR_MEDIUM_H
#include "math/elementary.h"
#include "math/sampler.h"
#include "math/v3.h"

typedef struct medium {
    v3 absorption; /* of glass, for each unit of length */
    vint mixture;  /* of volumes: see volumes/mixtures.h */
} medium;

INLINE vmask medium_absorbs(const medium *m) { return vgreater(v3_largest(m->absorption), 0); }
INLINE medium medium_select(vmask mask, const medium *a, const medium *b) {
    return (medium){v3_select(mask, a->absorption, b->absorption), vint_select(mask, a->mixture, b->mixture)};
}

/* The Beer-Lambert law. */
INLINE v3 transmittance(v3 extinction, vfloat distance) {
    v3 exponent = v3_scale(extinction, -vmin(distance, 1e30F));
    return v3_of(vexp(exponent.x), vexp(exponent.y), vexp(exponent.z));
}

/* Its integral from 0 to a finite distance. */
INLINE v3 transmittance_integral(v3 extinction, vfloat distance) {
    v3 integral = transmittance(extinction, distance);
    for (int i = 0; i < 3; i++) {
        vfloat depth = extinction.axis[i] * distance;
        integral.axis[i] = vselect(vless(depth, 0.01F), distance * (1 - 0.5F * depth),
                                   (1 - integral.axis[i]) / extinction.axis[i]);
    }
    return integral;
}

/* The optical depth that light crosses before it collides, for a uniform random number. */
INLINE vfloat free_depth(vfloat u) { return vlog2(1 - u) * (-1 / LOG2_E); }

/* The distance at which transmittance_integral reaches a value. A uniform share of a segment's integral gives
 * distances in proportion to the transmittance. */
INLINE vfloat distance_of_integral(vfloat extinction, vfloat integral) {
    vfloat opacity = integral * extinction;
    return vselect(vless(opacity, 1e-3F), integral, free_depth(vmin(opacity, JUST_UNDER_ONE)) / extinction);
}

/* The light that glass leaves after a distance. Volumes have a stage of their own. */
INLINE v3 attenuate(v3 light, const medium *m, vfloat distance) {
    return vany(medium_absorbs(m)) ? v3_mul(light, transmittance(m->absorption, distance)) : light;
}
#endif
