/* Microfacet reflection from an opaque surface: a conductor, a dielectric over other lobes, or a mix of the
 * two. It may be anisotropic, and may have a thin film on it. */
#ifndef LUAR_REFLECTION_H
#define LUAR_REFLECTION_H
#include "shading/bsdf/film.h"
#include "shading/bsdf/microfacet_reflection.h"

/* A conductor that is any rougher reflects so many samples into the surface that its weights would vary
 * widely. Those samples are folded back above it. */
#define FOLDED_ALPHA 0.25F

/* The reflectances of the two kinds of facet, each times its weight. */
typedef struct facet_reflectance {
    v3 conductor, dielectric;
} facet_reflectance;

INLINE v3 conductor_fresnel(const surface *s, vfloat rise) {
    const reflection_lobe *r = &s->bsdf.reflection;
    return v3_mix(r->f0, v3_all(r->conductor), vselect(has_flag(s, LUAR_CONSTANT_FRESNEL), 0, rise));
}

OUT_OF_LINE void add_film(const surface *s, const vfloat *cosine, facet_reflectance *facet) {
    const reflection_lobe *r = &s->bsdf.reflection;
    vmask metal = r->filmed & vgreater(r->conductor, 0), nonmetal = r->filmed & vgreater(r->dielectric, 0);
    v3 filmed;
    if (vany(metal)) {
        filmed = v3_mix(s->color, v3_all(1), schlick_weight(*cosine));
        film_on_conductor(s, cosine, &filmed);
        facet->conductor = v3_select(metal, v3_scale(filmed, r->conductor), facet->conductor);
    }
    if (vany(nonmetal)) {
        film_on_dielectric(s, cosine, &r->eta, &filmed);
        facet->dielectric = v3_select(nonmetal, v3_scale(filmed, r->dielectric), facet->dielectric);
    }
}

INLINE facet_reflectance fresnel_by_kind(const surface *s, vfloat cosine) {
    const reflection_lobe *r = &s->bsdf.reflection;
    facet_reflectance facet = {conductor_fresnel(s, schlick_weight(cosine)), v3_all(0)};
    if (vany(vgreater(r->dielectric, 0)))
        facet.dielectric = v3_all(r->dielectric * fresnel_dielectric(cosine, r->eta));
    if (s->bsdf.is_extended && vany(r->filmed)) add_film(s, &cosine, &facet);
    return facet;
}

/* Only an extended BSDF has layers above this one. */
INLINE v3 weighted(const surface *s, v3 light) {
    return s->bsdf.is_extended ? v3_mul(s->bsdf.reflection.weight, light) : light;
}

INLINE v3 weighted_fresnel(const surface *s, vfloat cosine) {
    facet_reflectance facet = fresnel_by_kind(s, cosine);
    return weighted(s, v3_add(facet.conductor, facet.dielectric));
}

/* The tables hold the albedo of isotropic, bare dielectric facets. A few facets give what anisotropy or a
 * film changes of that: most of the error of so short a sum is in both terms, and cancels. */
OUT_OF_LINE void correct_albedo(const surface *s, unsigned bits, v3 *albedo) {
    const reflection_lobe *r = &s->bsdf.reflection;
    vmask lanes = vmask_of(bits), smooth = s->bsdf.lobes[LUAR_LOBE_REFLECTION].delta;
    int count = !vany(lanes & ~smooth) ? 1 : vany(lanes & r->anisotropic) ? 21 : 8;
    v3 wo = s->bsdf.wo, change = v3_all(0);
    for (int i = 0; i < count; i++) {
        vfloat turn = wide(((float)i + 0.5F) * 0.618034F); /* a Fibonacci lattice */
        sample2 u = {wide(((float)i + 0.5F) / (float)count), turn - vfloor(turn)};
        v3 wm = sample_facet(wo, r->widths, &u, smooth), wi = v3_reflect(wo, wm);
        vfloat seen = vselect(vgreater(wi.z, 0), smith_shadowing(wo, wi, r->widths), 0);
        change = v3_along(change, fresnel_by_kind(s, v3_dot(wo, wm)).dielectric, seen);
        if (vany(r->anisotropic)) {
            wm = sample_facet(wo, isotropic(r->alpha), &u, smooth), wi = v3_reflect(wo, wm);
            seen = vselect(vgreater(wi.z, 0), smith_shadowing(wo, wi, isotropic(r->alpha)), 0);
        }
        change = v3_sub(change, v3_all(seen * r->dielectric * fresnel_dielectric(v3_dot(wo, wm), r->eta)));
    }
    *albedo = v3_select(lanes, v3_max(v3_along(*albedo, change, 1 / (float)count), v3_all(0)), *albedo);
}

OUT_OF_LINE void gain_of_anisotropic(const surface *s, const v3 *w, vfloat *gain) {
    const reflection_lobe *r = &s->bsdf.reflection;
    *gain = vselect(r->anisotropic, anisotropic_gain(r->alpha, s->anisotropy, *w), *gain);
}

INLINE vfloat gain_at(const surface *s, const v3 *w) {
    const reflection_lobe *r = &s->bsdf.reflection;
    vfloat gain = conductor_gain(r->alpha, w->z);
    if (s->bsdf.is_extended && vany(r->anisotropic)) gain_of_anisotropic(s, w, &gain);
    return gain;
}

/* The share of this lobe that is metal, once glass has taken its part of the rest. */
INLINE vfloat conductor_share(const surface *s) {
    if (!s->bsdf.is_extended) return s->metallic;
    vmask glass = has_lobe(s, LUAR_LOBE_DIELECTRIC) & vgreater(s->metallic, 0);
    return vany(glass)
               ? vselect(glass, vmin(s->metallic / (1 - s->transmission * (1 - s->metallic)), 1), s->metallic)
               : s->metallic;
}

INLINE void reflection_init(surface *s, const bsdf_options *options, v3 *remaining) {
    lobe *l = &s->bsdf.lobes[LUAR_LOBE_REFLECTION];
    reflection_lobe *r = &s->bsdf.reflection;
    vmask constant = has_flag(s, LUAR_CONSTANT_FRESNEL);
    vmask strong =
        vgreater_equal(s->metallic, LUAR_STRONG_METALLIC) | vgreater_equal(s->specular, LUAR_STRONG_SPECULAR);
    choose_width(l, r, s->roughness, strong, options);
    if (s->bsdf.is_extended) {
        r->anisotropic = has_flag(s, LUAR_ANISOTROPIC);
        if (vany(r->anisotropic))
            r->widths = anisotropic(r->alpha, vselect(r->anisotropic, s->anisotropy, 0));
        r->filmed = has_film(s);
        r->weight = *remaining;
    }
    r->conductor = conductor_share(s);
    vfloat cosine = s->bsdf.wo.z, nonmetal = 1 - r->conductor;
    r->f0 = v3_along(v3_all(vselect(constant, s->specular * nonmetal, 0)), s->color, r->conductor);
    r->dielectric = vselect(l->lanes & ~constant & vgreater(s->specular, 0), nonmetal, 0);
    vmask glossy = vgreater(r->dielectric, 0);
    v3 albedo = v3_all(0);
    if (vany(glossy)) {
        r->eta = eta_of_reflectance(s->specular);
        albedo = v3_all(r->dielectric * dielectric_albedo(r->eta, r->alpha, cosine, glossy));
    }
    if (s->bsdf.is_extended && vany(glossy & (r->anisotropic | r->filmed)))
        correct_albedo(s, vbits(glossy & (r->anisotropic | r->filmed)), &albedo);
    r->compensated = l->lanes & vgreater(s->metallic, 0) & vgreater(r->alpha, NEGLIGIBLE_LOSS_ALPHA);
    r->folded = r->compensated & vgreater(r->alpha, FOLDED_ALPHA);
    if (vany(r->compensated)) r->wo_gain = gain_at(s, &s->bsdf.wo);

    l->albedo =
        weighted(s, v3_add(conductor_fresnel(s, schlick_weight(cosine) * (1 - s->roughness)), albedo));
    l->chance = CHANCE_BOOST * v3_mean(l->albedo) + 1e-6F; /* even black metal reflects at a graze */
    *remaining = v3_select(l->lanes, v3_mul(*remaining, v3_sub(v3_all(nonmetal), albedo)), *remaining);
}

INLINE void reflection_eval(const surface *s, const v3 *wi, lobe_value *value) {
    const reflection_lobe *r = &s->bsdf.reflection;
    v3 wo = s->bsdf.wo, wm = v3_unit(v3_add(wo, *wi));
    facet_reflectance facet = fresnel_by_kind(s, v3_dot(wo, wm));
    if (vany(r->compensated)) { /* light that scatters again is tinted again */
        vfloat extra = vselect(r->compensated, r->wo_gain * gain_at(s, wi) - 1, 0);
        facet.conductor = v3_mul(facet.conductor, v3_along(v3_all(1), s->color, extra));
    }
    *value = reflection_value(r, wo, *wi, wm, weighted(s, v3_add(facet.conductor, facet.dielectric)));
    if (!vany(r->folded)) return;
    v3 steep = v3_unit(v3_of(wo.x + wi->x, wo.y + wi->y, wo.z - wi->z));
    value->pdf += vselect(r->folded & vgreater(wi->z, 0) & vgreater(steep.z, 0),
                          0.25F * visible_normal_pdf(wo, steep, r->widths), 0);
}

INLINE void reflection_split(const surface *s, const sample2 *u, lobe_rays *rays) {
    const lobe *l = &s->bsdf.lobes[LUAR_LOBE_REFLECTION];
    v3 wm = sample_facet(s->bsdf.wo, s->bsdf.reflection.widths, u, l->delta | ~l->specular);
    rays->reflected = v3_reflect(s->bsdf.wo, wm);
    rays->reflectance = weighted_fresnel(s, v3_dot(s->bsdf.wo, wm));
}

INLINE void reflection_sample(const surface *s, const vfloat *uc, const sample2 *u, lobe_sample *out) {
    (void)uc;
    const lobe *l = &s->bsdf.lobes[LUAR_LOBE_REFLECTION];
    out->wi =
        v3_reflect(s->bsdf.wo, sample_facet(s->bsdf.wo, s->bsdf.reflection.widths, u, l->delta | ~l->lanes));
    out->wi.z = vselect(s->bsdf.reflection.folded, vabs(out->wi.z), out->wi.z);
    if (vany(l->delta)) out->weight = weighted_fresnel(s, s->bsdf.wo.z);
}

/* An ideal mirror stays one, and the classic model has a highlight of its own. */
INLINE void reflection_widen(surface *s, unsigned lanes, float alpha) {
    widen_reflection(&s->bsdf.lobes[LUAR_LOBE_REFLECTION], &s->bsdf.reflection,
                     vmask_of(lanes) & ~has_flag(s, LUAR_CONSTANT_FRESNEL), alpha);
}

static const lobe_ops reflection_ops = {
    0, reflection_init, reflection_eval, reflection_sample, reflection_split, reflection_widen, NULL};
#endif
