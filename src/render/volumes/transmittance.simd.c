#include "render/volumes/transmittance.h"

#include "render/body_media.h"

#define ROULETTE_DEPTH 1.5F /* the optical depth from which shadow rays may be ended */
#define DENSE_DEPTH 8.0F    /* across the whole volume */

/* The direction is turned, or else all rays to a lamp from a distance of 1 would have the same number. */
INLINE vfloat random_for_ray(const ray *r) {
    return random_at(v3_add(r->origin, v3_of(r->direction.y, -r->direction.z, r->direction.x)));
}

void dim_rays(luar_worker *w, const dimmed_ray *rays, int vectors) {
    volume_work *work = w->volumes;
    bool any_varies = false;
    for (int i = 0; i < vectors; i++) {
        const dimmed_ray *d = &rays[i];
        segment *s = &work->shadow_segments[i];
        vmask lanes = d->lanes & ~vint_equal(d->medium->mixture, 0);
        s->mixture = wide_int(0);
        if (!vany(lanes)) continue;
        mixtures m;
        fetch_mixtures(&m, &work->mixtures, d->medium->mixture, lanes);
        vmask tracked = lanes & varies(&m);
        if (vany(lanes & ~tracked))
            *d->light = v3_select(lanes & ~tracked, v3_mul(*d->light, transmittance(m.extinction, d->length)),
                                  *d->light);
        if (!vany(tracked)) continue;
        any_varies = true;
        set_segment(s, d->ray, d->length, vint_select(tracked, d->medium->mixture, 0), *d->light,
                    random_for_ray(d->ray));
    }
    if (!any_varies) return;
    track_segments(work->tracker, &w->chunk, work->shadow_segments, vectors,
                   w->shared->mode == LUAR_MODE_PATH ? 0 : TRACK_MARCHES);
    for (int i = 0; i < vectors; i++) {
        const segment *s = &work->shadow_segments[i];
        vmask tracked = ~vint_equal(s->mixture, 0);
        if (vany(tracked))
            *rays[i].light = v3_select(tracked, v3_mul(*rays[i].light, s->result.weight), *rays[i].light);
    }
}

INLINE void dim_by_all_media(luar_worker *w, const dimmed_ray *rays, int vectors) {
    dim_by_haze(w, rays, vectors);
    dim_rays(w, rays, vectors);
}

void dim_open_shadows(luar_worker *w, const ray *rays, shadow_state *states, int vectors) {
    dimmed_ray *dimmed = w->volumes->dimmed;
    for (int i = 0; i < vectors; i++)
        dimmed[i] = (dimmed_ray){rays[i].t_max, ray_is_active(&rays[i]) & vgreater(rays[i].transmittance, 0),
                                 &rays[i], &states[i].medium, &states[i].radiance};
    dim_by_all_media(w, dimmed, vectors);
}

void shorten_crossings(luar_worker *w, int vectors) {
    for (int i = 0; i < vectors; i++) {
        ray *r = &w->wave.rays[i];
        const medium *inside = &w->wave.crossings[i].shadow.medium;
        vmask lanes = w->shared->mode == LUAR_MODE_PATH ? in_volume(r, inside) : no_lanes();
        w->volumes->flights[i] = wide(INFINITY);
        if (!vany(lanes)) continue;
        mixtures m;
        fetch_mixtures(&m, &w->volumes->mixtures, inside->mixture, lanes);
        vfloat depth = ROULETTE_DEPTH + free_depth(random_for_ray(r));
        w->volumes->flights[i] = vselect(lanes & ~varies(&m), depth / v3_least(m.extinction), INFINITY);
        r->t_max = vmin(r->t_max, w->volumes->flights[i]);
    }
}

/* Ends the rays that did not get as far as a surface or their light, and makes up for them in the rest. */
INLINE void settle_roulette(luar_worker *w, int vector) {
    ray *r = &w->wave.rays[vector];
    shadow_state *shadow = &w->wave.crossings[vector].shadow;
    vfloat flight = w->volumes->flights[vector], length = traced_length(w, vector);
    vmask lanes = vless(flight, INFINITY);
    if (!vany(lanes)) return;
    r->t_max = vselect(lanes & ~vless(length, flight), INACTIVE, r->t_max);
    if (!vany(lanes &= ray_is_active(r))) return;
    mixtures m;
    fetch_mixtures(&m, &w->volumes->mixtures, shadow->medium.mixture, lanes);
    vfloat gain = vexp(vmax(v3_least(m.extinction) * length - ROULETTE_DEPTH, 0));
    shadow->radiance = v3_scale(shadow->radiance, vselect(lanes, gain, 1));
}

void dim_crossings(luar_worker *w, int vectors) {
    dimmed_ray *dimmed = w->volumes->dimmed;
    for (int i = 0; i < vectors; i++) {
        shadow_state *shadow = &w->wave.crossings[i].shadow;
        settle_roulette(w, i);
        dimmed[i] = (dimmed_ray){traced_length(w, i), ray_is_active(&w->wave.rays[i]), &w->wave.rays[i],
                                 &shadow->medium, &shadow->radiance};
    }
    dim_by_all_media(w, dimmed, vectors);
    for (int i = 0; i < vectors; i++)
        w->wave.rays[i].t_max =
            vselect(vgreater(v3_largest(*dimmed[i].light), 0), w->wave.rays[i].t_max, INACTIVE);
}

void dim_photons(luar_worker *w, int vectors) {
    dimmed_ray *dimmed = w->volumes->dimmed;
    for (int i = 0; i < vectors; i++)
        dimmed[i] = (dimmed_ray){w->hits[i].distance, ray_hit(&w->wave.rays[i]), &w->wave.rays[i],
                                 &w->wave.photons[i].medium, &w->wave.photons[i].throughput};
    dim_by_all_media(w, dimmed, vectors);
}

unsigned in_dense_volume(const luar_worker *w, const medium *m, unsigned lanes) {
    mixtures found;
    fetch_mixtures(&found, &w->volumes->mixtures, m->mixture, vmask_of(lanes));
    vmask is_bounded = vless(found.extent, (float)LUAR_MAX_COORDINATE);
    return lanes & vbits(is_bounded &
                         (varies(&found) | vgreater(v3_least(found.extinction) * found.extent, DENSE_DEPTH)));
}
