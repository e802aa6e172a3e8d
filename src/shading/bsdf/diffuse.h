/* Lambertian reflection. */
#ifndef LUAR_DIFFUSE_H
#define LUAR_DIFFUSE_H
#include "shading/surface.h"

INLINE void diffuse_init(surface *s, const bsdf_options *options, v3 *remaining) {
    (void)options;
    lobe *l = &s->bsdf.lobes[LUAR_LOBE_DIFFUSE];
    l->albedo = v3_mul(s->color, *remaining);
    l->chance = v3_mean(l->albedo);
}

INLINE void diffuse_eval(const surface *s, const v3 *wi, lobe_value *value) {
    value->pdf = vmax(wi->z, 0) * (1 / PI);
    value->f = v3_scale(s->bsdf.lobes[LUAR_LOBE_DIFFUSE].albedo, value->pdf);
}

INLINE void diffuse_sample(const surface *s, const vfloat *uc, const sample2 *u, lobe_sample *out) {
    (void)s, (void)uc;
    out->wi = sample_cosine(*u);
}

static const lobe_ops diffuse_ops = {LOBE_DIFFUSE, .init = diffuse_init, .eval = diffuse_eval,
                                     .sample = diffuse_sample};
#endif
