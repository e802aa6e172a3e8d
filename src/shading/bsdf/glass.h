/* What the dielectric lobe shares with bsdf_passthrough. The surface's interface has been resolved. */
#ifndef LUAR_GLASS_H
#define LUAR_GLASS_H
#include "shading/bsdf/film.h"
#include "shading/bsdf/fresnel.h"
#include "shading/bsdf/microfacet.h"
#include "shading/surface.h"

/* The film is on the outside of a solid, and on the near face of a pane. The tables of multiple scattering
 * are for bare glass, so on a solid the change fades as it gets rougher. */
OUT_OF_LINE void adjust_glass_reflectance(const surface *s, const vfloat *cosine, const vfloat *eta,
                                          v3 *reflectance) {
    vmask filmed = has_film(s), lanes = has_flag(s, LUAR_PRINCIPLED) & (filmed | vless(s->glass_specular, 1));
    if (!vany(lanes)) return;
    vfloat bare = fresnel_dielectric(*cosine, *eta);
    v3 front = v3_all(bare * s->glass_specular);
    if (vany(filmed)) {
        vmask leaving = vless(*eta, 1);
        vfloat outer_cosine = vselect(leaving, refracted_cosine(*cosine, *eta), *cosine),
               outer_eta = vselect(leaving, 1 / *eta, *eta);
        v3 with_film;
        film_on_dielectric(s, &outer_cosine, &outer_eta, &with_film);
        front = v3_select(filmed, with_film, front);
    }
    vfloat back = bare * vselect(has_lobe(s, LUAR_LOBE_COAT), 1, s->glass_specular),
           smoothness = 1 - s->roughness * s->roughness;
    for (int i = 0; i < 3; i++) {
        vfloat changed = vselect(s->thin, pane_reflectance(front.axis[i], back),
                                 bare + smoothness * smoothness * (front.axis[i] - bare));
        reflectance->axis[i] = vselect(lanes & vless(bare, 1), changed, reflectance->axis[i]);
    }
}

/* The classic model reflects only what cannot be refracted. */
INLINE v3 dielectric_reflectance(const surface *s, vfloat cosine, vfloat eta, bool may_be_principled) {
    vmask constant = has_flag(s, LUAR_CONSTANT_FRESNEL);
    vfloat total = vselect(vless_equal(eta * eta, 1 - cosine * cosine), 1, 0);
    if (!vany(has_lobe(s, LUAR_LOBE_DIELECTRIC) & ~constant)) return v3_all(total);
    vfloat once = fresnel_dielectric(cosine, eta);
    if (vany(s->thin)) once = vselect(s->thin, pane_reflectance(once, once), once);
    v3 reflectance = v3_all(vselect(constant, total, once));
    if (!may_be_principled) return reflectance;
    v3 adjusted = reflectance;
    adjust_glass_reflectance(s, &cosine, &eta, &adjusted);
    return adjusted;
}

/* The share of the base that is glass. */
INLINE vfloat dielectric_share(const surface *s) { return s->transmission * (1 - s->metallic); }

INLINE v3 dielectric_tint(const surface *s) {
    return v3_select(has_flag(s, LUAR_CONSTANT_FRESNEL | LUAR_UNTINTED), v3_all(1), s->color);
}

/* The lanes where what is transmitted goes straight on: smooth panes, and faces between like indices. */
INLINE vmask transmits_straight(const surface *s) {
    return has_lobe(s, LUAR_LOBE_DIELECTRIC) & ((s->thin & vless(s->roughness * s->roughness, DELTA_ALPHA)) |
                                                vless(vabs(s->eta - 1), LUAR_MATCHED_IOR));
}
#endif
