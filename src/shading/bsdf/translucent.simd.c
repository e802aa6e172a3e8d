/* Lambertian transmission, as through paper. It takes its share of the light from the diffuse lobe. */
#include "shading/surface.h"

static void init(surface *s, const bsdf_options *options, v3 *remaining) {
    (void)options;
    lobe *l = &s->bsdf.lobes[LUAR_LOBE_TRANSLUCENT];
    vfloat share = vselect(l->lanes, s->translucency, 0);
    l->albedo = v3_scale(v3_mul(s->color, *remaining), share);
    l->chance = v3_mean(l->albedo);
    *remaining = v3_scale(*remaining, 1 - share);
}

static void eval(const surface *s, const v3 *wi, lobe_value *value) {
    value->pdf = vmax(-wi->z, 0) * (1 / PI);
    value->f = v3_scale(s->bsdf.lobes[LUAR_LOBE_TRANSLUCENT].albedo, value->pdf);
}

static void sample(const surface *s, const vfloat *uc, const sample2 *u, lobe_sample *out) {
    (void)s, (void)uc;
    out->wi = v3_negate(sample_cosine(*u));
    out->transmitted = ~no_lanes();
}

const lobe_ops translucent_ops = {.init = init, .eval = eval, .sample = sample};
