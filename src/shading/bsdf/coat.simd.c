/* Clear lacquer over the other lobes, after OpenPBR. */
#include "shading/bsdf/microfacet_reflection.h"

INLINE vfloat eta_of(const surface *s) { return vclamp(s->coat_ior, 1, 100); }

/* The coat sends part of the light from the base back down, where more of it is absorbed. So varnish darkens
 * wood and deepens its colour. It traps most from a diffuse base, and nothing is lost on a white one. */
INLINE v3 darkening(const surface *s, vfloat reflectance) {
    vfloat eta = eta_of(s);
    vfloat mean_reflectance = (eta - 1) / (4.08567F + 1.00071F * eta); /* Kulla and Conty's fit */
    vfloat from_diffuse = 1 - (1 - mean_reflectance) / (eta * eta);
    vfloat trapped = from_diffuse + s->metallic * (1 - s->roughness) * (reflectance - from_diffuse);
    vfloat glass = vselect(has_lobe(s, LUAR_LOBE_DIELECTRIC), s->transmission * (1 - s->metallic), 0);
    v3 base = v3_mix(v3_min(s->color, v3_all(1)), v3_all(1), glass), kept;
    for (int i = 0; i < 3; i++) kept.axis[i] = vmin((1 - trapped) / (1 - base.axis[i] * trapped), 1);
    return kept;
}

INLINE v3 beneath(const surface *s, vfloat albedo, v3 light) {
    v3 through = v3_scale(v3_mul(s->coat_color, darkening(s, albedo)), 1 - albedo);
    return v3_select(has_lobe(s, LUAR_LOBE_COAT), v3_mul(light, v3_mix(v3_all(1), through, s->coat)), light);
}

static void filter(const surface *s, const vfloat *cosine, v3 *light) {
    vfloat alpha = s->coat_roughness * s->coat_roughness;
    *light = beneath(s, dielectric_albedo(eta_of(s), alpha, *cosine, has_lobe(s, LUAR_LOBE_COAT)), *light);
}

static void init(surface *s, const bsdf_options *options, v3 *remaining) {
    lobe *l = &s->bsdf.lobes[LUAR_LOBE_COAT];
    reflection_lobe *r = &s->bsdf.coat;
    /* Photons are aimed at glass in any case. */
    choose_width(l, r, s->coat_roughness, has_lobe(s, LUAR_LOBE_DIELECTRIC), options);
    r->eta = eta_of(s);
    r->weight = v3_scale(*remaining, s->coat);
    vfloat albedo = dielectric_albedo(r->eta, r->alpha, s->bsdf.wo.z, l->lanes);
    l->albedo = v3_scale(r->weight, albedo);
    l->chance = CHANCE_BOOST * v3_mean(l->albedo);
    *remaining = beneath(s, albedo, *remaining);
}

INLINE v3 weighted_fresnel(const surface *s, v3 wm) {
    return v3_scale(s->bsdf.coat.weight, fresnel_dielectric(v3_dot(s->bsdf.wo, wm), s->bsdf.coat.eta));
}

static void eval(const surface *s, const v3 *wi, lobe_value *value) {
    v3 wm = v3_unit(v3_add(s->bsdf.wo, *wi));
    *value = reflection_value(&s->bsdf.coat, s->bsdf.wo, *wi, wm, weighted_fresnel(s, wm));
}

static void split(const surface *s, const sample2 *u, lobe_rays *rays) {
    const lobe *l = &s->bsdf.lobes[LUAR_LOBE_COAT];
    v3 wm = sample_facet(s->bsdf.wo, s->bsdf.coat.widths, u, l->delta | ~l->specular);
    rays->reflected = v3_reflect(s->bsdf.wo, wm);
    rays->reflectance = weighted_fresnel(s, wm);
}

static void sample(const surface *s, const vfloat *uc, const sample2 *u, lobe_sample *out) {
    (void)uc;
    const lobe *l = &s->bsdf.lobes[LUAR_LOBE_COAT];
    out->wi = v3_reflect(s->bsdf.wo, sample_facet(s->bsdf.wo, s->bsdf.coat.widths, u, l->delta | ~l->lanes));
    out->weight = l->albedo;
}

static void widen(surface *s, unsigned lanes, float alpha) {
    widen_reflection(&s->bsdf.lobes[LUAR_LOBE_COAT], &s->bsdf.coat, vmask_of(lanes), alpha);
}

const lobe_ops coat_ops = {0, init, eval, sample, split, widen, filter};
