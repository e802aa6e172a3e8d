#include "render/integrators/passthrough.h"

#include "render/wavefront.h"

void pass_paths_through(luar_worker *w, passthrough kind) {
    chunk *c = &w->chunk;
    for (int i = 0; chunk_may_pass_through(c) && i < c->vectors; i++) {
        surface *s = &c->surfaces[i];
        path_state *path = &w->shaded.paths[i];
        v3 share;
        bsdf_passthrough(c, s, kind, &share);
        vmask lanes = s->active & vgreater(v3_largest(share), NEGLIGIBLE_SHARE);
        if (vany(lanes)) {
            path_state next = *path;
            next.throughput = v3_mul(next.throughput, share);
            next.medium = medium_after(s, lanes, &next.medium);
            ray r = ray_beyond(&s->at, lanes);
            push_paths(w, &r, &next, vbits(lanes & vgreater(v3_largest(next.throughput), 0)));
        }
        path->throughput = v3_scale(path->throughput, s->opacity);
        s->active &= vgreater(s->opacity, 0);
    }
}
