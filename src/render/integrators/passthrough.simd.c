#include "render/integrators/passthrough.h"

#include "render/integrators/thin_walls.h"
#include "render/integrators/visibility.h"
#include "render/wavefront.h"
#include "shading/interface.h"

#define FAINT_OPACITY 0.25F

bool prepare_passthrough(luar_worker *w, const vmask *wall_lanes) {
    chunk *c = &w->chunk;
    bool may_pass = chunk_may_pass_through(c), has_volumes = w->volumes && c->world->volume_count > 0;
    if (!may_pass && !(c->flags & LUAR_UNSEALED)) return false;
    resolve_interfaces(c);
    if (w->shared->mode == LUAR_MODE_PATH && !w->job->exact && chunk_has_lobe(c, LUAR_LOBE_DIELECTRIC)) {
        vmask all[CHUNK_VECTORS];
        for (int i = 0; !wall_lanes && i < c->vectors; i++) all[i] = ~no_lanes();
        find_thin_walls(w, wall_lanes ? wall_lanes : all);
    }
    if (has_volumes) resolve_volumes(c);
    return may_pass;
}

/* Leaves the path the share that the surface stops. Of many faint layers, a path is lit at only a few. */
INLINE void keep_opaque_share(const luar_worker *w, surface *s, path_state *path) {
    vfloat share = s->opacity;
    if (w->shared->mode == LUAR_MODE_PATH && vany(s->active & vless(share, FAINT_OPACITY))) {
        sampler own = {path->sampler.seed ^ (vuint)s->at.primitive * 0x632BE5ABU, path->sampler.reversed};
        vmask is_lit = vless(FAINT_OPACITY * sample_1d(&own, dimension_at(path->flags, DIM_OPACITY)), share);
        share = vselect(is_lit, vmax(share, FAINT_OPACITY), 0);
    }
    path->throughput = v3_scale(path->throughput, share);
    s->active &= vgreater(share, 0);
}

void pass_paths_through(luar_worker *w, passthrough kind) {
    chunk *c = &w->chunk;
    vmask blurred[CHUNK_VECTORS]; /* or what light samples have been taken for */
    for (int i = 0; chunk_has_lobe(c, LUAR_LOBE_DIELECTRIC) && i < c->vectors; i++)
        blurred[i] = is_diffused(&w->shaded.paths[i]) | vgreater(w->shaded.paths[i].pdf, 0);
    if (!prepare_passthrough(w, blurred)) return;
    for (int i = 0; i < c->vectors; i++) {
        surface *s = &c->surfaces[i];
        path_state *path = &w->shaded.paths[i];
        v3 share;
        if (c->has_hidden) hide_surface(s, is_hidden_from(s->primitive_flags, path->flags));
        bsdf_passthrough(s, kind, &share);
        vmask lanes = s->active & vgreater(v3_largest(share), NEGLIGIBLE_SHARE);
        if (vany(lanes)) {
            path_state next = *path;
            next.throughput = v3_mul(next.throughput, share);
            next.medium = medium_after(s, lanes, &next.medium);
            ray r = ray_beyond(s, lanes);
            push_paths(w, &r, &next, vbits(lanes & vgreater(v3_largest(next.throughput), 0)));
        }
        keep_opaque_share(w, s, path);
    }
}
