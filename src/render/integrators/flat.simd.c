/* Unlit colours, and the passes that describe the first surface. */
#include "render/integrators/integrators.h"
#include "render/integrators/passthrough.h"

static v3 value_in_pass(const luar_worker *w, const surface *s, const path_state *path) {
    switch (w->job->pass) {
    case LUAR_PASS_DEPTH: return v3_all(path->length);
    case LUAR_PASS_NORMAL: return s->shading_normal;
    case LUAR_PASS_OBJECT: return v3_all(vto_float(s->object + 1));
    case LUAR_PASS_ALBEDO: return v3_min(s->color, v3_all(1));
    case LUAR_PASS_PICTURE: break;
    }
    return unlit_color(&w->chunk, s);
}

void shade_flat(luar_worker *w) {
    chunk *c = &w->chunk;
    if (c->flags & LUAR_PARTLY_OPAQUE) {
        /* A blend of two distances, or of two objects' numbers, would mean nothing. */
        bool is_all_or_none = w->job->pass == LUAR_PASS_DEPTH || w->job->pass == LUAR_PASS_OBJECT;
        for (surface *s = c->surfaces; is_all_or_none && s < c->surfaces + c->vectors; s++)
            s->opacity = vselect(vless(s->opacity, 0.5F), 0, 1);
        pass_paths_through(w, PASS_OPACITY);
    }
    for (int i = 0; i < c->vectors; i++) {
        const surface *s = &c->surfaces[i];
        const path_state *path = &w->shaded.paths[i];
        add_radiance(w, path->slot, v3_mul(value_in_pass(w, s, path), path->throughput), s->active);
    }
}
