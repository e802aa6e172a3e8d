#include "render/integrators/miss.h"

#include "render/integrators/direct.h"
#include "shading/lights/sky.h"

static v3 sun_discs(const luar_worker *w, const path_state *path, v3 direction) {
    v3 radiance = v3_all(0);
    const luar_emitters *all = &w->shared->emitters;
    for (const luar_emitter *sun = all->direct.items; sun < all->direct.items + all->direct.count; sun++) {
        if (!(sun->kind & LUAR_EMITTER_SUN) || sun->radius == 0) continue;
        v3 off = v3_sub(direction, v3_from(sun->u));
        vmask seen = vless(v3_dot(off, off), 2 * sun->radius) &
                     ~vflagged(path->flags, PATH_CAUSTIC | PATH_HIGHLIGHTED);
        if (sun->kind & LUAR_EMITTER_HIDDEN)
            seen &= w->shared->mode == LUAR_MODE_PATH ? ~is_camera_ray(path) : no_lanes();
        float pdf = (0.5F / PI) / sun->radius;
        radiance = v3_along(radiance, v3_from(sun->color),
                            vselect(seen, pdf * power_heuristic(path->pdf, wide(pdf)), 0));
    }
    return radiance;
}

/* Leaves out what light samples and photons bring. */
static vfloat sky_weight(const luar_sky *sky, const path_state *path, const v3 *direction, v3 radiance) {
    vfloat pdf;
    sky_pdf(sky, direction, &pdf);
    return vselect(vflagged(path->flags, PATH_CAUSTIC) & is_glare(sky, radiance), 0,
                   power_heuristic(path->pdf, pdf));
}

static void shade_some_misses(luar_worker *w, const ray *rays, const path_state *paths, int vectors) {
    const luar_render_shared *shared = w->shared;
    v3 directions[CHUNK_VECTORS], radiances[CHUNK_VECTORS];
    vmask missed[CHUNK_VECTORS], any = no_lanes();
    for (int i = 0; i < vectors; i++) {
        missed[i] = ray_is_active(&rays[i]) & ~ray_hit(&rays[i]);
        if (w->job->transparent) {
            add_transparency(w, paths[i].slot, v3_mean(paths[i].throughput),
                             missed[i] & is_camera_ray(&paths[i]));
            missed[i] &= ~is_camera_ray(&paths[i]);
        }
        directions[i] = rays[i].direction;
        any |= missed[i];
    }
    if (!vany(any) || (w->job->pass != LUAR_PASS_PICTURE && w->job->pass != LUAR_PASS_GUIDE)) return;
    sky_radiance(&w->chunk, &shared->sky, directions, missed, vectors, radiances);
    for (int i = 0; i < vectors; i++) {
        if (!vany(missed[i])) continue;
        const path_state *path = &paths[i];
        v3 radiance = radiances[i];
        if (shared->sky.map)
            radiance = v3_scale(radiance, sky_weight(&shared->sky, path, &directions[i], radiance));
        if (shared->emitters.has_sun_disc) radiance = v3_add(radiance, sun_discs(w, path, directions[i]));
        add_radiance(w, path->slot,
                     attenuate(v3_mul(radiance, path->throughput), &path->medium, wide(INFINITY)), missed[i]);
    }
}

void shade_misses(luar_worker *w, int vectors) {
    for (int first = 0; first < vectors; first += CHUNK_VECTORS)
        shade_some_misses(w, w->wave.rays + first, w->wave.paths + first,
                          vectors - first < CHUNK_VECTORS ? vectors - first : CHUNK_VECTORS);
}
