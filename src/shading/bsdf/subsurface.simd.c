/* The share of the diffuse lobe that goes into the solid, for render/volumes/subsurface.h to follow. To
 * photons and to Whitted's model it stays diffuse. */
#include "shading/surface.h"

static void init(surface *s, const bsdf_options *options, v3 *remaining) {
    lobe *l = &s->bsdf.lobes[LUAR_LOBE_SUBSURFACE];
    l->lanes =
        options->carries_radiance ? l->lanes & vgreater(v3_largest(s->subsurface_radius), 0) : no_lanes();
    l->delta = l->specular = l->lanes; /* no light sample can stand for it */
    vfloat share = vselect(l->lanes, s->subsurface, 0);
    l->albedo = v3_scale(*remaining, share);
    l->chance = v3_mean(l->albedo);
    *remaining = v3_scale(*remaining, 1 - share);
}

static void sample(const surface *s, const vfloat *uc, const sample2 *u, lobe_sample *out) {
    (void)uc;
    out->wi = v3_negate(sample_cosine(*u));
    out->weight = s->bsdf.lobes[LUAR_LOBE_SUBSURFACE].albedo;
    out->transmitted = ~no_lanes();
}

const lobe_ops subsurface_ops = {LOBE_SUBSURFACE, .init = init, .sample = sample};
