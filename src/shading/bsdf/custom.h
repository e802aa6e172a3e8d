/* A user's shading model. It is sampled as a Lambertian lobe is. Its value comes from a tape, which is run on
 * a whole chunk at once, and so is left to run_shaders. */
#ifndef LUAR_CUSTOM_H
#define LUAR_CUSTOM_H
#include "shading/bsdf/diffuse.h"

INLINE void custom_init(surface *s, const bsdf_options *options, v3 *remaining) {
    (void)options, (void)remaining;
    lobe *l = &s->bsdf.lobes[LUAR_LOBE_CUSTOM];
    l->albedo = s->color; /* the shader's value for a light along the normal */
    l->chance = wide(1);
}

INLINE void custom_eval(const surface *s, const v3 *wi, lobe_value *value) {
    (void)s;
    *value = (lobe_value){v3_all(0), vmax(wi->z, 0) * (1 / PI)};
}

static const lobe_ops custom_ops = {.init = custom_init, .eval = custom_eval, .sample = diffuse_sample};
#endif
