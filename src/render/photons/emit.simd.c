/* Shoots photons at the targets, and follows them from shiny surface to shiny surface until they land.
 *
 * Any ray through a sphere leaves it just once. So a shot picks a point on its target's sphere and aims from
 * there at a lamp, as a surface would. That ray, turned round, is the photon, for every kind of lamp. */
#include "render/integrators/bounce.h"
#include "render/photons/photon_map.h"

static void aim_at_glare(luar_worker *w, sample2 r, light_sample *in) {
    const luar_sky *sky = &w->shared->sky;
    v3 radiance;
    sample_sky(sky, &r, in, 1);
    sky_radiance(&w->chunk, sky, &in->direction, &in->lanes, 1, &radiance);
    in->light = v3_mul(in->light, v3_scale(radiance, vmax(1 - sky->glare / v3_mean(radiance), 0)));
}

static void aim_at_source(luar_worker *w, size_t source, const v3 *from, const sample2 *r, light_sample *in) {
    const luar_emitters *emitters = &w->shared->emitters;
    in->lanes = ~no_lanes();
    if (source < emitters->direct.count)
        sample_light(&emitters->direct.items[source], from, r, in);
    else if (source == emitters->direct.count && emitters->many.count > 0)
        sample_light_bvh(emitters, from, r, in);
    else
        aim_at_glare(w, *r, in);
    in->lanes &=
        vint_equal(in->emitter, LUAR_NONE); /* paths from the eye find the caustics of sought lamps */
}

static void shoot(luar_worker *w, const luar_photon_map *map, size_t source, size_t first_shot) {
    double shots = (double)(map->batches_each * LUAR_PHOTON_BATCH);
    vuint seed =
        hash_bits(hash_bits(hash_bits((vuint)wide_int(0) + w->job->seed) + map->round) + (uint32_t)source);
    size_t number =
        luar_casters_choose(&map->casters, ((double)first_shot + LANES * to_unit_float(seed)[0]) / shots);
    const luar_caster *target = &map->casters.all.items[number];
    path_state t = {.state = wide_int(PATH_SCATTERED | target->shell * PATH_SHELL),
                    .target = wide_int((int32_t)number),
                    .sampler = sampler_of(seed, (vuint)vlane_numbers() + (uint32_t)first_shot)};
    v3 outwards = sample_cap(sample_2d(&t.sampler, wide_int(DIM_PIXEL)), wide(2)),
       exit = v3_along(v3_from(target->center), outwards, target->radius);
    sample2 r = sample_2d(&t.sampler, wide_int(DIM_LENS));
    light_sample in;
    aim_at_source(w, source, &exit, &r, &in);
    vfloat brightness = v3_largest(in.light);
    t.flux = brightness * -v3_dot(outwards, in.direction) *
             (float)(4 * LUAR_PI * target->radius * target->radius / (shots * target->chance));
    vmask lanes = in.lanes & vgreater(t.flux, 0);
    if (!vany(lanes)) return;
    t.weight = v3_scale(in.light, 1 / brightness);
    vfloat distance =
        vselect(vless(in.distance, INFINITY), in.distance, map->casters.sky_start + 2 * target->radius);
    ray photon = ray_along(v3_along(exit, in.direction, distance), v3_negate(in.direction), lanes);
    lanes = vmask_of(might_hit(w->tracer, &photon, target->primitive));
    if (vany(lanes) && w->shared->world->media.item_count > 0)
        absorption_at(&w->chunk, &photon.origin, &t.absorption);
    push_rays(w, &w->paths, &photon, &t, vbits(lanes));
}

/* Leaves each photon the share of its first hit that belongs to its own target. */
static void keep_to_target(const luar_casters *casters, surface *s, vmask lanes) {
    vfloat row[8];
    fetch_rows(row, 2, casters->all.items, sizeof(luar_caster), s->at.path_state.target, lanes);
    vfloat away = v3_length(v3_sub(s->at.position, v3_of(row[0], row[1], row[2])));
    vfloat radius = row[3], hollow = row[4], core = row[5];
    vfloat share = vclamp(vmin(away / hollow - 1, (radius - away) / (radius - core)), 0, 1);
    s->at.path_state.flux *= vselect(lanes, share, 1);
    s->active &= ~lanes | (is_shiny(s) & vint_equal(s->at.primitive, (vint)row[6]) & vgreater(share, 0));
}

static void land(luar_worker *w, const surface *s, vmask lanes) {
    const interaction *at = &s->at;
    if (!LUAR_RESERVE(*w->landed, LANES)) {
        w->out_of_memory = true;
        return;
    }
    v3 power = v3_scale(at->path_state.weight, at->path_state.flux);
    FOR_EACH_BIT (i, vbits(lanes & vless(v3_mean(power), INFINITY)))
        w->landed->items[w->landed->count++] =
            (luar_photon){{at->position.x[i], at->position.y[i], at->position.z[i]},
                          (float)depth_of(&at->path_state)[i],
                          {power.x[i], power.y[i], power.z[i]},
                          {at->normal.x[i], at->normal.y[i], at->normal.z[i]},
                          at->path_state.state[i] / PATH_SHELL};
}

static void shade_photons(luar_worker *w) {
    chunk *c = &w->chunk;
    pass_through(w, &w->paths);
    for (surface *s = c->surfaces; s < c->surfaces + c->vectors; s++) {
        vint depth = depth_of(&s->at.path_state);
        vmask fresh = s->active & vint_equal(depth, 0);
        if (vany(fresh)) keep_to_target(&w->shared->photons->casters, s, fresh);
        land(w, s, takes_photons(s));
        s->active = is_shiny(s) & vint_less(depth + 1, w->job->depth);
        if (!vany(s->active)) continue;
        bsdf_direction bounce;
        ready_to_bounce(w, s);
        roll_bounce(c, s, &bounce);
        /* Unlike radiance, power is the same on both sides of glass. */
        bounce.weight =
            v3_select(bounce.through & ~s->thin, v3_scale(bounce.weight, s->eta * s->eta), bounce.weight);
        send_bounce(w, s, &bounce, s->at.path_state.state);
    }
}

void shoot_photons(luar_worker *w, size_t batch) {
    const luar_photon_map *map = w->shared->photons;
    w->landed = &map->batches.items[batch];
    for (size_t i = 0; i < LUAR_PHOTON_BATCH; i += LANES)
        shoot(w, map, batch / map->batches_each, batch % map->batches_each * LUAR_PHOTON_BATCH + i);
    w->coherence = INCOHERENT;
    while (should_continue(w) && w->paths.count > 0) {
        int vectors = pop_wave(w, &w->paths);
        trace_nearest(w->tracer, w->rays, w->hits, vectors, w->coherence);
        shade_hits(w, vectors, shade_photons);
    }
}
