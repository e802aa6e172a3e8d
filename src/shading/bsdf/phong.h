/* Phong's highlight (1975), as NFF files define it. It stands for the image of a light in the classic model's
 * mirror, and so shows only lights. It has no physical basis, and is neither reciprocal nor normalised. */
#ifndef LUAR_PHONG_H
#define LUAR_PHONG_H
#include "shading/surface.h"

INLINE void phong_init(surface *s, const bsdf_options *options, v3 *remaining) {
    (void)options, (void)remaining;
    lobe *l = &s->bsdf.lobes[LUAR_LOBE_PHONG];
    l->albedo = v3_all(0);
    l->chance = wide(0);
}

INLINE void phong_eval(const surface *s, const v3 *wi, lobe_value *value) {
    const v3 *wo = &s->bsdf.wo;
    vfloat closeness = vmin(wo->z * wi->z - wo->x * wi->x - wo->y * wi->y, 1), strength = wide(0);
    vmask lit = vgreater(closeness, 0) & vgreater(wi->z, 0);
    if (vany(lit)) strength = vselect(lit, s->specular * (1 / PI) * vpow(closeness, s->shininess), 0);
    *value = (lobe_value){v3_all(strength), wide(0)};
}

static const lobe_ops phong_ops = {LOBE_UNSAMPLED, .init = phong_init, .eval = phong_eval};
#endif
