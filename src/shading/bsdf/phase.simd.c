/* The lobe of a point in a volume, by which it is lit as surfaces are. Its normal is wo. */
#include "shading/bsdf/phase.h"

#include "shading/surface.h"

static void init(surface *s, const bsdf_options *options, v3 *remaining) {
    (void)options;
    lobe *l = &s->bsdf.lobes[LUAR_LOBE_PHASE];
    l->albedo = *remaining;
    l->chance = wide(1);
}

static void eval(const surface *s, const v3 *wi, lobe_value *value) {
    value->pdf = phase_function(s->anisotropy, -wi->z);
    value->f = v3_all(value->pdf);
}

const lobe_ops phase_ops = {LOBE_UNSAMPLED, .init = init, .eval = eval};
