/* Unlit colours, and the passes that describe the first surface. */
#include "render/integrators/flat.h"

#include "render/integrators/integrators.h"
#include "render/integrators/passthrough.h"

void shade_flat(luar_worker *w) {
    chunk *c = &w->chunk;
    if (c->flags & LUAR_PARTLY_OPAQUE) {
        /* Distances and object numbers cannot be blended, so opacity is rounded for those passes. */
        bool is_all_or_none = luar_pass_is_point_sampled(w->job->pass);
        for (surface *s = c->surfaces; is_all_or_none && s < c->surfaces + c->vectors; s++)
            s->opacity = vselect(vless(s->opacity, 0.5F), 0, 1);
        pass_paths_through(w, PASS_OPACITY);
    }
    for (int i = 0; i < c->vectors; i++) {
        const surface *s = &c->surfaces[i];
        const path_state *path = &w->shaded.paths[i];
        v3 value = flat_value(c, s, w->job->pass, path->length);
        add_radiance(w, path->slot, v3_mul(value, path->throughput), s->active);
    }
}
