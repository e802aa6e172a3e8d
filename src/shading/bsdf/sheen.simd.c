/* Fuzz, as OpenPBR describes it: a layer of fibres of unit optical depth that stand on the surface, and so
 * scatter most at a graze. The fibres are SGGX microflakes: Heitz and others, "The SGGX Microflake
 * Distribution" (2015). One scattering event has a closed form, and a gain stands for the rest. What the
 * layer does not reflect reaches the lobes beneath it untinted. */
#include "shading/bsdf/microfacet.h"
#include "shading/surface.h"

#define LEAST_ALPHA 0.06F
#define MULTIPLE_SCATTERING_GAIN 1.9F /* one event reflects half of the light at most */

INLINE vfloat width_of(const surface *s) { return vmax(s->sheen_roughness, LEAST_ALPHA); }

/* Of white fibres. */
INLINE vfloat albedo_at(const surface *s, vfloat cosine) {
    return MULTIPLE_SCATTERING_GAIN * look_up_slice(luar_sheen_albedo, wide_int(0), width_of(s), cosine);
}

INLINE v3 beneath(const surface *s, vfloat albedo, v3 light) {
    return v3_scale(light, vselect(has_lobe(s, LUAR_LOBE_SHEEN), 1 - v3_largest(s->sheen) * albedo, 1));
}

static void filter(const surface *s, const vfloat *cosine, v3 *light) {
    *light = beneath(s, albedo_at(s, *cosine), *light);
}

static void init(surface *s, const bsdf_options *options, v3 *remaining) {
    (void)options;
    lobe *l = &s->bsdf.lobes[LUAR_LOBE_SHEEN];
    vfloat albedo = albedo_at(s, s->bsdf.wo.z);
    s->bsdf.sheen = (sheen_lobe){v3_mul(s->sheen, *remaining), width_of(s)};
    l->albedo = v3_scale(s->bsdf.sheen.color, albedo);
    l->chance = v3_mean(l->albedo);
    *remaining = beneath(s, albedo, *remaining);
}

/* The area that the flakes show to a direction. */
INLINE vfloat extinction(v3 w, vfloat alpha) { return v3_length(v3_of(w.x, w.y, alpha * w.z)); }

static void eval(const surface *s, const v3 *wi, lobe_value *value) {
    vfloat alpha = s->bsdf.sheen.alpha;
    v3 wo = s->bsdf.wo, wm = v3_unit(v3_add(wo, *wi));
    vfloat spread = alpha * alpha * (wm.x * wm.x + wm.y * wm.y) + wm.z * wm.z;
    vfloat depth = extinction(*wi, alpha) * wo.z + extinction(wo, alpha) * wi->z; /* times both cosines */
    vfloat scattered = 1 - vexp(-vmin(depth / (wo.z * wi->z), 80));
    vfloat f = (MULTIPLE_SCATTERING_GAIN / (4 * PI)) * alpha * alpha * alpha * scattered * wi->z /
               (spread * spread * depth);
    vmask above = vgreater(wi->z, 0);
    value->pdf = vselect(above, 0.5F / PI, 0);
    value->f = v3_keep(above, v3_scale(s->bsdf.sheen.color, f));
}

static void sample(const surface *s, const vfloat *uc, const sample2 *u, lobe_sample *out) {
    (void)s, (void)uc;
    out->wi = sample_cap(*u, wide(1));
}

const lobe_ops sheen_ops = {.init = init, .eval = eval, .sample = sample, .filter = filter};
