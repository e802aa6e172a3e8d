/* Unlit colours, and the passes that describe the first surface. */
#include "render/worker.h"

static v3 shown(luar_pass pass, const surface *s) {
    switch (pass) {
    case LUAR_PASS_DEPTH: return v3_all(s->at.distance + s->at.path_state.length);
    case LUAR_PASS_NORMAL: return s->shading;
    case LUAR_PASS_OBJECT: return v3_all(vto_float(s->object + 1));
    case LUAR_PASS_ALBEDO: return v3_of(vmin(s->color.x, 1), vmin(s->color.y, 1), vmin(s->color.z, 1));
    case LUAR_PASS_PICTURE: break;
    }
    return flat_color(s);
}

void shade_flat(luar_worker *w) {
    chunk *c = &w->chunk;
    luar_pass pass = w->job->pass;
    if (c->flags & LUAR_PARTLY_OPAQUE) {
        for (surface *s = c->surfaces; s < c->surfaces + c->vectors; s++) {
            s->kind = vint_select(is_kind(s, LUAR_GLASS), LUAR_MATTE, s->kind);
            /* A blend of two distances, or of two objects' numbers, would mean nothing. */
            if (pass == LUAR_PASS_DEPTH || pass == LUAR_PASS_OBJECT)
                s->opacity = vselect(vless(s->opacity, 0.5F), 0, 1);
        }
        pass_through(w, &w->paths);
    }
    for (surface *s = c->surfaces; s < c->surfaces + c->vectors; s++)
        add_radiance(w, s->at.path_state.slot, v3_mul(shown(pass, s), s->at.path_state.weight), s->active);
}
