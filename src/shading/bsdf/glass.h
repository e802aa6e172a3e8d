/* What the dielectric lobe shares with bsdf_passthrough. The surface's interface has been resolved. */
#ifndef LUAR_GLASS_H
#define LUAR_GLASS_H
#include "shading/bsdf/fresnel.h"
#include "shading/bsdf/microfacet.h"
#include "shading/surface.h"

/* The classic model reflects only what cannot be refracted. */
INLINE vfloat dielectric_reflectance(const surface *s, vfloat cosine, vfloat eta) {
    vmask constant = has_flag(s, LUAR_CONSTANT_FRESNEL);
    vfloat total = vselect(vless_equal(eta * eta, 1 - cosine * cosine), 1, 0);
    if (!vany(has_lobe(s, LUAR_LOBE_DIELECTRIC) & ~constant)) return total;
    vfloat once = fresnel_dielectric(cosine, eta);
    if (vany(s->thin)) once = vselect(s->thin, pane_reflectance(once), once);
    return vselect(constant, total, once);
}

INLINE v3 dielectric_tint(const surface *s) {
    return v3_select(has_flag(s, LUAR_CONSTANT_FRESNEL), v3_all(1), s->color);
}

/* The lanes where what is transmitted goes straight on: smooth panes, and faces between like indices. */
INLINE vmask transmits_straight(const surface *s) {
    return has_lobe(s, LUAR_LOBE_DIELECTRIC) & ((s->thin & vless(s->roughness * s->roughness, DELTA_ALPHA)) |
                                                vless(vabs(s->eta - 1), LUAR_MATCHED_IOR));
}
#endif
