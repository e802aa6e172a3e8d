#include "render/integrators/fog.h"

#include "shading/lights/sky.h"

/* The share of a surface's light that is left after so far. */
INLINE vfloat clearness(const luar_fog *fog, vfloat distance) {
    vfloat along = vclamp((distance - (float)fog->start) * (float)(1 / fog->range), 0, 1);
    return 1 - along * along * (3 - 2 * along);
}

static luar_sky backdrop_of(const luar_worker *w) {
    luar_sky backdrop = w->shared->sky;
    if (w->job->fog.backdrop) backdrop.program = w->job->fog.backdrop;
    return backdrop;
}

static void fog_some_hits(luar_worker *w, int first, int vectors) {
    const luar_fog *fog = &w->job->fog;
    v3 directions[CHUNK_VECTORS], behind[CHUNK_VECTORS];
    vmask fogged[CHUNK_VECTORS], any = no_lanes();
    for (int i = 0; i < vectors; i++) {
        const ray *r = &w->rays[first + i];
        const path_state *path = &w->wave.paths[first + i];
        fogged[i] = ray_hit(r) & ~is_diffused(path) &
                    vgreater(path->length + w->hits[first + i].distance, (float)fog->start);
        directions[i] = r->direction;
        any |= fogged[i];
    }
    if (!vany(any)) return;
    luar_sky backdrop = backdrop_of(w);
    sky_radiance(&w->chunk, &backdrop, directions, fogged, vectors, behind);
    v3 own = v3_of(wide((float)fog->color.x), wide((float)fog->color.y), wide((float)fog->color.z));
    for (int i = 0; i < vectors; i++) {
        if (!vany(fogged[i])) continue;
        path_state *path = &w->wave.paths[first + i];
        vfloat distance = w->hits[first + i].distance, clear = clearness(fog, path->length + distance);
        /* A ray that has come through a cut-out or a pane has been fogged that far already. */
        vfloat before = vselect(vgreater(path->length, 0), clearness(fog, path->length), 1);
        vfloat kept = vselect(fogged[i], clear / vmax(before, 1e-12F), 1);
        v3 lost = v3_scale(path->throughput, 1 - kept),
           color = fog->has_color ? v3_mix(behind[i], own, clear) : behind[i];
        vmask transparency = w->job->transparent ? fogged[i] & is_camera_ray(path) : no_lanes();
        add_transparency(w, path->slot, v3_mean(lost), transparency);
        add_radiance(w, path->slot, attenuate(v3_mul(lost, color), &path->medium, distance),
                     fogged[i] & ~transparency);
        path->throughput = v3_scale(path->throughput, kept);
        w->rays[first + i].t_max = vselect(vgreater(kept, 0), w->rays[first + i].t_max, INACTIVE);
    }
}

void apply_fog(luar_worker *w, int vectors) {
    for (int first = 0; first < vectors; first += CHUNK_VECTORS)
        fog_some_hits(w, first, vectors - first < CHUNK_VECTORS ? vectors - first : CHUNK_VECTORS);
}
