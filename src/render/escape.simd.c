/* Rays that hit nothing see the sky and, in a path, any sun that has a disc. */
#include "render/worker.h"

static v3 sunlight(const luar_worker *w, const trail *t, v3 direction) {
    v3 light = v3_all(0);
    const luar_lamps *lamps = &w->stage->lamps;
    for (const luar_lamp *sun = lamps->direct.items; sun < lamps->direct.items + lamps->direct.count; sun++) {
        if (sun->kind != LUAR_LAMP_SUN || sun->radius == 0) continue;
        v3 off = v3_sub(direction, v3_from(sun->u));
        vmask seen = vless(v3_dot(off, off), 2 * sun->radius) & ~vflagged(t->state, TRAIL_CAUSTIC) &
                     ~is_direct_view(t);
        float pdf = (0.5F / PI) / sun->radius;
        light =
            v3_along(light, v3_from(sun->color), vselect(seen, pdf * share_by_density(t->pdf, wide(pdf)), 0));
    }
    return light;
}

/* Leaves out what aimed rays and photons bring. */
static v3 own_share(const luar_worker *w, const trail *t, const v3 *direction, v3 radiance) {
    const luar_sky *sky = &w->stage->sky;
    if (sky->map) {
        vfloat pdf, share;
        sky_density(sky, direction, &pdf);
        share = vselect(vflagged(t->state, TRAIL_CAUSTIC), vmin(sky->glare / v3_mean(radiance), 1), 1);
        radiance = v3_scale(radiance, share * share_by_density(t->pdf, pdf));
    }
    return w->stage->lamps.direct.count > 0 ? v3_add(radiance, sunlight(w, t, *direction)) : radiance;
}

static void shade_some_misses(luar_worker *w, const ray *rays, const trail *trails, int vectors) {
    v3 directions[CHUNK_VECTORS], radiance[CHUNK_VECTORS];
    vmask missed[CHUNK_VECTORS], any = no_lanes();
    for (int i = 0; i < vectors; i++) {
        missed[i] = ray_lives(&rays[i]) & ~ray_hit(&rays[i]);
        if (w->job->transparent) {
            add_gap(w, trails[i].slot, v3_mean(trails[i].weight), missed[i] & is_direct_view(&trails[i]));
            missed[i] &= ~is_direct_view(&trails[i]);
        }
        directions[i] = rays[i].direction;
        any |= missed[i];
    }
    if (!vany(any) || w->job->pass != LUAR_PASS_PICTURE) return;
    look_at_sky(&w->chunk, &w->stage->sky, directions, missed, vectors, radiance);
    for (int i = 0; i < vectors; i++) {
        if (!vany(missed[i])) continue;
        const trail *t = &trails[i];
        v3 light =
            w->stage->mode == LUAR_MODE_PATH ? own_share(w, t, &directions[i], radiance[i]) : radiance[i];
        add_light(w, t->slot, after_absorbing(v3_mul(light, t->weight), t->absorption, wide(INFINITY)),
                  missed[i]);
    }
}

void shade_misses(luar_worker *w, int vectors) {
    for (int first = 0; first < vectors; first += CHUNK_VECTORS)
        shade_some_misses(w, w->rays + first, w->trails + first,
                          vectors - first < CHUNK_VECTORS ? vectors - first : CHUNK_VECTORS);
}
