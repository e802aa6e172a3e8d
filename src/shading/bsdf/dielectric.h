/* Microfacet transmission, together with the reflection from the same facets, so that Fresnel's equations
 * choose between them. A rough pane transmits the mirror image of its reflection. */
#ifndef LUAR_DIELECTRIC_H
#define LUAR_DIELECTRIC_H
#include "shading/bsdf/glass.h"

#define ESCAPE_ALPHA 0.3F
#define NEARLY_MATCHED 1e-3F /* so little bending leaves no half vector to evaluate a rough lobe by */

INLINE vint side_of(vfloat eta) { return vint_select(vless(eta, 1), 1, 0); }

/* `eta` is as seen from the side that the direction is on. */
INLINE vfloat loss_at(vfloat eta, vfloat alpha, vfloat cosine) {
    return look_up_dielectric(luar_dielectric_loss, side_of(eta) * (LUAR_MICROFACET_STEPS + 1), eta, alpha,
                              cosine);
}

INLINE vfloat mean_loss(vfloat eta, vfloat alpha) {
    return look_up_slice(luar_dielectric_mean_loss, side_of(eta), alpha, (eta - 1) / (eta + 1));
}

INLINE void prepare_multiple_scattering(surface *s, vmask lanes) {
    dielectric_lobe *d = &s->bsdf.dielectric;
    d->compensated_panes = lanes & s->thin;
    d->compensated_solids = lanes & ~s->thin;
    if (vany(d->compensated_panes)) d->wo_gain = conductor_gain(d->alpha, s->bsdf.wo.z);
    if (!vany(d->compensated_solids)) return;
    vfloat far = mean_loss(1 / s->eta, d->alpha) * s->eta * s->eta;
    d->loss = vselect(d->compensated_solids, loss_at(s->eta, d->alpha, s->bsdf.wo.z), 0);
    d->loss_scale = 1 / vmax(mean_loss(s->eta, d->alpha) + far, 1e-6F);
    d->far_share = far * d->loss_scale;
}

/* Adds what a solid's facets scatter more than once. It is sampled by the cosine. */
INLINE void add_multiple_scattering(const surface *s, v3 wi, vfloat *f, vfloat *pdf) {
    const dielectric_lobe *d = &s->bsdf.dielectric;
    vmask through = vless(wi.z, 0);
    vfloat diffuse = d->loss * vabs(wi.z) * (1 / PI);
    vfloat shape =
        loss_at(vselect(through, 1 / s->eta, s->eta), d->alpha, wi.z) * vselect(through, s->eta * s->eta, 1);
    *f += vselect(d->compensated_solids, diffuse * shape * d->loss_scale, 0);
    *pdf = vselect(d->compensated_solids,
                   *pdf * (1 - d->loss) + diffuse * vselect(through, d->far_share, 1 - d->far_share), *pdf);
}

/* A shading normal can send a ray into an orbit of total internal reflections that no real ray could enter,
 * and that it never leaves. Roughness lets it out, and loses no light. */
INLINE vmask may_trap(const surface *s) {
    return vless(v3_dot(s->shading_normal, s->at.normal), 1 - 1e-5F) &
           vequal(refracted_cosine(s->bsdf.wo.z, s->eta), 0);
}

INLINE void dielectric_init(surface *s, const bsdf_options *options, v3 *remaining) {
    lobe *l = &s->bsdf.lobes[LUAR_LOBE_DIELECTRIC];
    dielectric_lobe *d = &s->bsdf.dielectric;
    vmask constant = has_flag(s, LUAR_CONSTANT_FRESNEL);
    d->weight = v3_scale(*remaining, dielectric_share(s));
    d->tint = dielectric_tint(s);
    d->alpha = s->roughness * s->roughness;
    if (vany(options->long_paths))
        d->alpha = vselect(options->long_paths & may_trap(s), vmax(d->alpha, ESCAPE_ALPHA), d->alpha);
    /* Paths that enter by refraction may leave these through an open side, or by passing through. */
    vmask unscaled = s->thin | has_flag(s, LUAR_CONSTANT_FRESNEL | LUAR_UNSEALED);
    d->transmission_scale = options->carries_radiance ? vselect(unscaled, 1, 1 / (s->eta * s->eta)) : wide(1);
    d->reflects_only = transmits_straight(s); /* bsdf_passthrough has taken the rest */
    l->delta = l->lanes & (vless(d->alpha, DELTA_ALPHA) | vless(vabs(s->eta - 1), NEARLY_MATCHED));
    l->specular = l->lanes;
    prepare_multiple_scattering(s, l->lanes & ~l->delta & vgreater(d->alpha, NEGLIGIBLE_LOSS_ALPHA));
    l->albedo = d->weight;
    l->chance = v3_mean(d->weight);
    *remaining = v3_scale(*remaining, vselect(l->lanes & ~constant, 1 - dielectric_share(s), 1));
}

INLINE v3 weight_of(const dielectric_lobe *d, vmask through) {
    return v3_select(through, v3_mul(d->weight, v3_scale(d->tint, d->transmission_scale)), d->weight);
}

INLINE void dielectric_eval(const surface *s, const v3 *wi, lobe_value *value) {
    const dielectric_lobe *d = &s->bsdf.dielectric;
    vmask through = vless(wi->z, 0), bent = through & ~s->thin;
    v3 wo = s->bsdf.wo, far = v3_select(bent, v3_scale(*wi, s->eta), v3_of(wi->x, wi->y, vabs(wi->z)));
    v3 sum = v3_add(wo, far);
    vfloat square = v3_dot(sum, sum);
    v3 wm = v3_scale(sum, vcopysign(1 / vsqrt(square), sum.z));
    vfloat cosine = v3_dot(wm, wo), onward = -v3_dot(wm, *wi);
    v3 reflectance = dielectric_reflectance(s, cosine, s->eta, s->bsdf.is_extended);
    v3 share = v3_select(through, v3_sub(v3_all(1), reflectance), reflectance);
    ggx alpha = isotropic(d->alpha);
    vfloat jacobian = vselect(bent, cosine * vmax(onward, 0) * s->eta * s->eta / square, 0.25F);
    vfloat density = vselect(vgreater(cosine, 0), visible_normal_pdf(wo, wm, alpha) * jacobian, 0);
    vfloat pdf = density * v3_mean(share), again = wide(0);
    vfloat once =
        density * vselect(bent, smith_shadowing_through(wo, *wi, alpha), smith_shadowing(wo, *wi, alpha));
    if (vany(d->compensated_panes))
        once *= vselect(d->compensated_panes, d->wo_gain * conductor_gain(d->alpha, wi->z), 1);
    if (vany(d->compensated_solids)) add_multiple_scattering(s, *wi, &again, &pdf);
    vmask reached = ~(through & d->reflects_only);
    value->pdf = vselect(reached, pdf, 0);
    value->f = v3_keep(reached, v3_mul(weight_of(d, through), v3_along(v3_all(again), share, once)));
}

/* Gives the reflectance of the facet. */
INLINE v3 scatter_from_facet(const surface *s, const sample2 *u, v3 *reflected, v3 *refracted) {
    const lobe *l = &s->bsdf.lobes[LUAR_LOBE_DIELECTRIC];
    v3 wo = s->bsdf.wo, wm = sample_facet(wo, isotropic(s->bsdf.dielectric.alpha), u, l->delta | ~l->lanes);
    vfloat cosine = vmax(v3_dot(wm, wo), 0);
    *reflected = v3_reflect(wo, wm);
    *refracted =
        v3_select(s->thin, v3_of(reflected->x, reflected->y, -reflected->z), refract(wo, wm, cosine, s->eta));
    return dielectric_reflectance(s, cosine, s->eta, s->bsdf.is_extended);
}

INLINE void dielectric_sample(const surface *s, const vfloat *uc, const sample2 *u, lobe_sample *out) {
    const dielectric_lobe *d = &s->bsdf.dielectric;
    v3 reflected, refracted, reflectance = scatter_from_facet(s, u, &reflected, &refracted);
    vfloat choice = *uc, reflection_chance = v3_mean(reflectance);
    if (vany(d->compensated_solids)) {
        vmask again = choose_and_remap(&choice, d->loss);
        v3 diffuse = sample_cosine(*u);
        reflected = v3_select(again, diffuse, reflected);
        refracted = v3_select(again, v3_negate(diffuse), refracted);
        reflection_chance = vselect(again, 1 - d->far_share, reflection_chance);
    }
    out->transmitted =
        vgreater_equal(choice, reflection_chance) & vless(reflection_chance, 1) & ~d->reflects_only;
    out->wi = v3_select(out->transmitted, refracted, reflected);
    v3 share = v3_select(out->transmitted, v3_sub(v3_all(1), reflectance), reflectance);
    out->weight = v3_mul(weight_of(d, out->transmitted),
                         v3_scale(share, vselect(d->reflects_only, 1, 1 / v3_mean(share))));
}

INLINE void dielectric_split(const surface *s, const sample2 *u, lobe_rays *rays) {
    const dielectric_lobe *d = &s->bsdf.dielectric;
    v3 reflectance = scatter_from_facet(s, u, &rays->reflected, &rays->refracted);
    rays->reflectance = v3_mul(d->weight, reflectance);
    rays->transmittance =
        v3_keep(~d->reflects_only, v3_mul(weight_of(d, ~no_lanes()), v3_sub(v3_all(1), reflectance)));
}

INLINE void dielectric_widen(surface *s, unsigned lanes, float alpha) {
    vmask chosen = vmask_of(lanes) & ~has_flag(s, LUAR_CONSTANT_FRESNEL);
    dielectric_lobe *d = &s->bsdf.dielectric;
    d->alpha = vselect(chosen, vmax(d->alpha, alpha), d->alpha);
    d->reflects_only = ~no_lanes();
    s->bsdf.lobes[LUAR_LOBE_DIELECTRIC].delta &= ~chosen;
}

static const lobe_ops dielectric_ops = {LOBE_TRANSMITS,
                                        dielectric_init,
                                        dielectric_eval,
                                        dielectric_sample,
                                        dielectric_split,
                                        dielectric_widen,
                                        NULL};
#endif
