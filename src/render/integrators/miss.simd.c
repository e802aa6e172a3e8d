/* Rays that hit nothing see the sky and, in a path, any sun that has a disc. */
#include "render/worker.h"

static v3 sunlight(const luar_worker *w, const path_state *t, v3 direction) {
    v3 light = v3_all(0);
    const luar_emitters *emitters = &w->shared->emitters;
    for (const luar_emitter *sun = emitters->direct.items;
         sun < emitters->direct.items + emitters->direct.count; sun++) {
        if (sun->kind != LUAR_EMITTER_SUN || sun->radius == 0) continue;
        v3 off = v3_sub(direction, v3_from(sun->u));
        vmask seen =
            vless(v3_dot(off, off), 2 * sun->radius) & ~vflagged(t->state, PATH_CAUSTIC) & ~is_direct_view(t);
        float pdf = (0.5F / PI) / sun->radius;
        light =
            v3_along(light, v3_from(sun->color), vselect(seen, pdf * power_heuristic(t->pdf, wide(pdf)), 0));
    }
    return light;
}

/* Leaves out what aimed rays and photons bring. */
static v3 own_share(const luar_worker *w, const path_state *t, const v3 *direction, v3 radiance) {
    const luar_sky *sky = &w->shared->sky;
    if (sky->map) {
        vfloat pdf, share;
        sky_pdf(sky, direction, &pdf);
        share = vselect(vflagged(t->state, PATH_CAUSTIC), vmin(sky->glare / v3_mean(radiance), 1), 1);
        radiance = v3_scale(radiance, share * power_heuristic(t->pdf, pdf));
    }
    return w->shared->emitters.direct.count > 0 ? v3_add(radiance, sunlight(w, t, *direction)) : radiance;
}

static void shade_some_misses(luar_worker *w, const ray *rays, const path_state *states, int vectors) {
    v3 directions[CHUNK_VECTORS], radiance[CHUNK_VECTORS];
    vmask missed[CHUNK_VECTORS], any = no_lanes();
    for (int i = 0; i < vectors; i++) {
        missed[i] = ray_is_active(&rays[i]) & ~ray_hit(&rays[i]);
        if (w->job->transparent) {
            add_transparency(w, states[i].slot, v3_mean(states[i].weight),
                             missed[i] & is_direct_view(&states[i]));
            missed[i] &= ~is_direct_view(&states[i]);
        }
        directions[i] = rays[i].direction;
        any |= missed[i];
    }
    if (!vany(any) || w->job->pass != LUAR_PASS_PICTURE) return;
    sky_radiance(&w->chunk, &w->shared->sky, directions, missed, vectors, radiance);
    for (int i = 0; i < vectors; i++) {
        if (!vany(missed[i])) continue;
        const path_state *t = &states[i];
        v3 light =
            w->shared->mode == LUAR_MODE_PATH ? own_share(w, t, &directions[i], radiance[i]) : radiance[i];
        add_radiance(w, t->slot, beer_lambert(v3_mul(light, t->weight), t->absorption, wide(INFINITY)),
                     missed[i]);
    }
}

void shade_misses(luar_worker *w, int vectors) {
    for (int first = 0; first < vectors; first += CHUNK_VECTORS)
        shade_some_misses(w, w->rays + first, w->states + first,
                          vectors - first < CHUNK_VECTORS ? vectors - first : CHUNK_VECTORS);
}
