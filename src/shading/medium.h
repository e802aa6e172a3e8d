/* What a ray travels through. */
#ifndef LUAR_MEDIUM_H
#define LUAR_MEDIUM_H
#include "math/elementary.h"
#include "math/v3.h"

typedef struct medium {
    v3 absorption; /* for each unit of length */
} medium;

INLINE vmask medium_absorbs(const medium *m) { return vgreater(v3_largest(m->absorption), 0); }
INLINE medium medium_select(vmask mask, const medium *a, const medium *b) {
    return (medium){v3_select(mask, a->absorption, b->absorption)};
}

/* The light times the transmittance over a distance, by the Beer-Lambert law. */
INLINE v3 attenuate(v3 light, const medium *m, vfloat distance) {
    if (!vany(medium_absorbs(m))) return light;
    v3 exponent = v3_scale(m->absorption, -vmin(distance, 1e30F));
    return v3_mul(light, v3_of(vexp(exponent.x), vexp(exponent.y), vexp(exponent.z)));
}
#endif
