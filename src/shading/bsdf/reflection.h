/* Microfacet reflection from an opaque surface: a conductor, a dielectric over other lobes, or a mix of the
 * two. What lies beneath gets the light that this lobe's albedo leaves, as in OpenPBR. */
#ifndef LUAR_REFLECTION_H
#define LUAR_REFLECTION_H
#include "shading/bsdf/fresnel.h"
#include "shading/bsdf/microfacet.h"
#include "shading/surface.h"

#define WEAK_SPECULAR_ALPHA 0.04F /* up to which a weak reflection is specular: a roughness of 0.2 */
#define REGULARIZED_ALPHA 0.4F    /* any narrower, and a glossy floor in low sunlight speckles the walls */
#define CHANCE_BOOST 2.0F /* what is mirrored varies more than what is diffused, so it gets more samples */

INLINE v3 conductor_fresnel(const surface *s, vfloat rise) {
    const reflection_lobe *r = &s->bsdf.reflection;
    return v3_mix(r->f0, v3_all(r->conductor), vselect(has_flag(s, LUAR_CONSTANT_FRESNEL), 0, rise));
}

INLINE vfloat dielectric_fresnel(const reflection_lobe *r, vfloat cosine) {
    return vany(vgreater(r->dielectric, 0)) ? r->dielectric * fresnel_dielectric(cosine, r->eta) : wide(0);
}

INLINE v3 facet_reflectance(const surface *s, vfloat cosine) {
    return v3_add(conductor_fresnel(s, schlick_weight(cosine)),
                  v3_all(dielectric_fresnel(&s->bsdf.reflection, cosine)));
}

INLINE void choose_width(surface *s, const bsdf_options *options) {
    lobe *l = &s->bsdf.lobes[LUAR_LOBE_REFLECTION];
    vmask strong =
        vgreater_equal(s->metallic, LUAR_STRONG_METALLIC) | vgreater_equal(s->specular, LUAR_STRONG_SPECULAR);
    vfloat alpha = s->roughness * s->roughness;
    if (options->regularizes)
        alpha = vselect(options->diffused & ~strong, vmax(alpha, REGULARIZED_ALPHA), alpha);
    s->bsdf.reflection.alpha = alpha;
    l->delta = l->lanes & vless(alpha, DELTA_ALPHA);
    l->specular = l->lanes & ((strong & vless_equal(s->roughness, options->specular_roughness)) |
                              (~options->diffused & vless_equal(alpha, WEAK_SPECULAR_ALPHA)));
}

static inline void reflection_init(surface *s, const bsdf_options *options, v3 *remaining) {
    lobe *l = &s->bsdf.lobes[LUAR_LOBE_REFLECTION];
    reflection_lobe *r = &s->bsdf.reflection;
    vmask constant = has_flag(s, LUAR_CONSTANT_FRESNEL);
    vfloat cosine = s->bsdf.wo.z, nonmetal = 1 - s->metallic, albedo = wide(0);
    choose_width(s, options);
    r->conductor = s->metallic;
    r->f0 = v3_along(v3_all(vselect(constant, s->specular * nonmetal, 0)), s->color, s->metallic);
    r->dielectric = vselect(l->lanes & ~constant & vgreater(s->specular, 0), nonmetal, 0);
    vmask coated = vgreater(r->dielectric, 0);
    if (vany(coated)) r->eta = eta_of_reflectance(s->specular);
    if (vany(coated & ~l->delta))
        albedo =
            r->dielectric * look_up_dielectric(luar_dielectric_albedo, wide_int(0), r->eta, r->alpha, cosine);
    if (vany(coated & l->delta)) albedo = vselect(l->delta, dielectric_fresnel(r, cosine), albedo);
    r->compensated = l->lanes & vgreater(s->metallic, 0) & vgreater(r->alpha, NEGLIGIBLE_LOSS_ALPHA);
    if (vany(r->compensated)) r->wo_gain = conductor_gain(r->alpha, cosine);

    l->albedo = v3_add(conductor_fresnel(s, schlick_weight(cosine) * (1 - s->roughness)), v3_all(albedo));
    l->chance = CHANCE_BOOST * v3_mean(l->albedo) + 1e-6F; /* even black metal reflects at a graze */
    *remaining = v3_scale(*remaining, vselect(l->lanes, nonmetal - albedo, 1));
}

static inline void reflection_eval(const surface *s, const v3 *wi, lobe_value *value) {
    const reflection_lobe *r = &s->bsdf.reflection;
    v3 wo = s->bsdf.wo, wm = v3_unit(v3_add(wo, *wi));
    vfloat cosine = v3_dot(wo, wm);
    v3 conducted = conductor_fresnel(s, schlick_weight(cosine));
    if (vany(r->compensated)) { /* light that scatters again is tinted again */
        vfloat extra = vselect(r->compensated, r->wo_gain * conductor_gain(r->alpha, wi->z) - 1, 0);
        conducted = v3_mul(conducted, v3_along(v3_all(1), s->color, extra));
    }
    vmask above = vgreater(wi->z, 0);
    value->pdf = vselect(above, 0.25F * visible_normal_pdf(wo, wm, r->alpha), 0);
    value->f = v3_keep(above, v3_scale(v3_add(conducted, v3_all(dielectric_fresnel(r, cosine))),
                                       value->pdf * smith_shadowing(wo, *wi, r->alpha)));
}

static inline void reflection_split(const surface *s, const sample2 *u, lobe_rays *rays) {
    const lobe *l = &s->bsdf.lobes[LUAR_LOBE_REFLECTION];
    v3 wm = sample_facet(s->bsdf.wo, s->bsdf.reflection.alpha, u, l->delta | ~l->specular);
    rays->reflected = v3_reflect(s->bsdf.wo, wm);
    rays->reflectance = facet_reflectance(s, v3_dot(s->bsdf.wo, wm));
}

static inline void reflection_sample(const surface *s, const vfloat *uc, const sample2 *u, lobe_sample *out) {
    (void)uc;
    const lobe *l = &s->bsdf.lobes[LUAR_LOBE_REFLECTION];
    out->wi =
        v3_reflect(s->bsdf.wo, sample_facet(s->bsdf.wo, s->bsdf.reflection.alpha, u, l->delta | ~l->lanes));
    if (vany(l->delta)) out->weight = facet_reflectance(s, s->bsdf.wo.z);
}

/* An ideal mirror stays one, and the classic model has a highlight of its own. */
static inline void reflection_widen(surface *s, unsigned lanes, float alpha) {
    vmask chosen = vmask_of(lanes) & ~has_flag(s, LUAR_CONSTANT_FRESNEL);
    reflection_lobe *r = &s->bsdf.reflection;
    r->alpha = vselect(chosen, vmax(r->alpha, alpha), r->alpha);
    s->bsdf.lobes[LUAR_LOBE_REFLECTION].delta &= ~chosen;
}

static const lobe_ops reflection_ops = {
    0, reflection_init, reflection_eval, reflection_sample, reflection_split, reflection_widen};
#endif
