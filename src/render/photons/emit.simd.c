/* Any ray through a sphere leaves it just once. So a shot picks a point on its caster's sphere and samples a
 * light from there, as a surface would. That ray, turned round, is the photon, for every kind of light. */
#include "render/photons/emit.h"

#include "render/integrators/bounce.h"
#include "render/integrators/passthrough.h"
#include "render/integrators/visibility.h"
#include "render/photons/photon_map.h"
#include "render/volumes/transmittance.h"
#include "render/wavefront.h"
#include "shading/interface.h"
#include "shading/lights/light_sampling.h"
#include "shading/lights/sky.h"

/* Floats could not aim a ray at a small caster from very far. So from a light that is over FAR_RADII of the
 * caster's radii away, a photon starts just outside the caster, and a shadow ray covers the rest of its way.
 */
#define FAR_RADII 32.0F
#define START_RADII 2.01F

static void push_photons(luar_worker *w, const ray *r, const photon_state *photon, vmask lanes) {
    if (!ray_stack_push(&w->photons, r, photon, sizeof *photon, sizeof *photon, vbits(lanes)))
        w->out_of_memory = true;
}

static void sample_glare(luar_worker *w, sample2 u, light_sample *light) {
    const luar_sky *sky = &w->shared->sky;
    v3 radiance;
    sample_sky(sky, &u, light, 1);
    sky_radiance(&w->chunk, sky, &light->wi, &light->lanes, 1, &radiance);
    light->light = v3_mul(light->light, radiance);
    light->lanes &= is_glare(sky, radiance);
}

static void sample_source(luar_worker *w, size_t source, const v3 *from, const sample2 *u,
                          light_sample *light) {
    const luar_emitters *emitters = &w->shared->emitters;
    light->lanes = ~no_lanes();
    if (source < emitters->direct.count)
        sample_light(&emitters->direct.items[source], from, u, light);
    else if (source == emitters->direct.count && emitters->many.count > 0)
        sample_light_bvh(emitters, from, u, light);
    else
        sample_glare(w, *u, light);
    light->lanes &= vint_equal(light->emitter, LUAR_NONE); /* paths find the caustics of proxies */
}

/* Shoots a vector of a pair's shots, from number `first` on. */
static void shoot(luar_worker *w, const luar_photon_map *map, size_t pair, uint32_t first) {
    const luar_caster *caster = &map->casters.all.items[pair % map->casters.all.count];
    vuint seed = hash_bits(hash_bits((vuint)wide_int(0) + w->job->seed) + (uint32_t)w->job->first_sample);
    photon_state photon = {.pair = wide_int((int32_t)pair),
                           .caster = wide_int((int32_t)(caster - map->casters.all.items)),
                           .sampler =
                               sampler_of(hash_bits(seed + (uint32_t)pair), (vuint)vlane_numbers() + first)};
    v3 outwards = sample_cap(sample_2d(&photon.sampler, wide_int(DIM_PIXEL)), wide(2)),
       exit = v3_along(v3_from(caster->center), outwards, caster->radius);
    sample2 u = sample_2d(&photon.sampler, wide_int(DIM_LENS));
    light_sample light = {0};
    sample_source(w, pair / map->casters.all.count, &exit, &u, &light);
    vfloat brightness = v3_largest(light.light);
    photon.flux = brightness * -v3_dot(outwards, light.wi) *
                  (float)(4 * LUAR_PI * caster->radius * caster->radius / map->plan.pairs.items[pair].shots);
    vmask lanes = light.lanes & vgreater(photon.flux, 0);
    if (!vany(lanes)) return;
    photon.throughput = v3_scale(light.light, 1 / brightness);
    photon.flags = vint_select(vequal(light.pdf, 0), PATH_DELTA, 0);
    vfloat distance = vselect(vless(light.distance, FAR_RADII * caster->radius), light.distance,
                              START_RADII * caster->radius);
    photon.skipped = light.distance - distance;
    ray r = ray_along(v3_along(exit, light.wi, distance), v3_negate(light.wi), lanes);
    lanes = vmask_of(might_hit(w->tracer, &r, caster->primitive));
    if (vany(lanes) && w->shared->world->media.item_count > 0)
        medium_at(&w->chunk, &r.origin, LUAR_SHADOWLESS, &photon.medium);
    push_photons(w, &r, &photon, lanes);
}

/* Dims the queued photons by what lies on the part of their way that they skipped. They are at most a wave.
 */
static void shadow_skipped_ways(luar_worker *w) {
    ray *rays = w->photons.filling.items.rays;
    photon_state *photons = w->photons.filling.items.photons;
    int vectors = vectors_for(w->photons.filling.count);
    vmask skipping[WAVE_VECTORS];
    for (int i = 0; i < vectors; i++) {
        skipping[i] = vfirst(w->photons.filling.count - i * LANES) & vgreater(photons[i].skipped, 0);
        if (!vany(skipping[i])) continue;
        ray back = {rays[i].origin, photons[i].skipped, v3_negate(rays[i].direction),
                    .transmittance = wide(1)};
        shadow_state state = {
            .radiance = v3_all(1), .medium = photons[i].medium, .slot = vlane_numbers() + i * LANES};
        lane_move move = plan_append(&w->shadow_count, skipping[i]);
        APPEND_LANES(&move, w->shadows, &back);
        APPEND_LANES(&move, w->shadow_states, &state);
    }
    if (w->shadow_count == 0) return;
    memset(w->sums, 0, (size_t)vectors * sizeof *w->sums);
    w->coherence = INCOHERENT;
    follow_queued_rays(w);
    for (int i = 0; i < vectors; i++) {
        v3 share = v3_select(skipping[i], w->sums[i].radiance, v3_all(1));
        photons[i].throughput = v3_mul(photons[i].throughput, share);
        rays[i].t_max = vselect(vgreater(v3_largest(share), 0), rays[i].t_max, INACTIVE);
    }
}

static void pass_through(luar_worker *w, surface *s, photon_state *photon) {
    v3 share;
    vfloat opacity = s->opacity; /* a shape without a shadow is lit by the photons that it lets by */
    if (w->chunk.has_hidden) hide_surface(s, is_shadowless(s));
    bsdf_passthrough(s, PASS_STRAIGHT, &share);
    s->opacity = opacity;
    vmask lanes = s->active & vgreater(v3_largest(share), NEGLIGIBLE_SHARE);
    if (vany(lanes)) {
        photon_state next = *photon;
        next.throughput = v3_mul(next.throughput, share);
        next.medium = medium_after(s, lanes, &next.medium);
        ray r = ray_beyond(s, lanes);
        push_photons(w, &r, &next, lanes);
    }
    photon->throughput = v3_scale(photon->throughput, s->opacity);
    s->active &= vgreater(s->opacity, 0);
}

/* Leaves each photon the share of its first hit that belongs to its own caster. */
static void keep_to_caster(const luar_casters *casters, surface *s, photon_state *photon, vmask lanes) {
    vfloat row[8];
    fetch_rows(row, 2, casters->all.items, sizeof(luar_caster), photon->caster, lanes);
    vfloat away = v3_length(v3_sub(s->at.position, v3_of(row[0], row[1], row[2])));
    vfloat radius = row[3], fade_in = row[4], fade_out = row[5];
    vfloat share = vclamp(vmin(away / fade_in - 1, (radius - away) / (radius - fade_out)), 0, 1);
    photon->flux *= vselect(lanes, share, 1);
    s->active &= ~lanes | (vint_equal(s->at.primitive, (vint)row[6]) & vgreater(share, 0));
}

static void store(luar_worker *w, luar_photons *stored, const surface *s, const photon_state *photon,
                  vmask lanes) {
    const interaction *at = &s->at;
    if (!LUAR_RESERVE(*stored, LANES)) {
        w->out_of_memory = true;
        return;
    }
    v3 position = v3_sub(at->position, v3_of_vec3(w->shared->photons->view.center));
    v3 power = v3_scale(photon->throughput, photon->flux);
    vfloat depth =
        vto_float(depth_of(photon->flags) + 1) * vselect(vflagged(photon->flags, PATH_DELTA), -1, 1);
    FOR_EACH_BIT (i, vbits(lanes & vless(v3_mean(power), INFINITY)))
        stored->items[stored->count++] =
            (luar_photon){{position.x[i], position.y[i], position.z[i]},
                          depth[i],
                          {at->wo.x[i], at->wo.y[i], at->wo.z[i]},
                          {at->normal.x[i], at->normal.y[i], at->normal.z[i]},
                          {power.x[i], power.y[i], power.z[i]},
                          (uint32_t)photon->pair[i],
                          w->shared->photons->casters.all.items[photon->caster[i]].shell};
}

/* Stores the photons that have come by way of a caster, and leaves only the specular lobes to scatter them.
 */
static void arrive(luar_worker *w, luar_photons *stored, surface *s, photon_state *photon) {
    chunk *c = &w->chunk;
    photon->throughput = attenuate(photon->throughput, &photon->medium, s->at.distance);
    if (chunk_may_pass_through(c)) pass_through(w, s, photon);
    vmask direct = s->active & ~vflagged(photon->flags, PATH_SCATTERED);
    if (vany(direct)) keep_to_caster(&w->shared->photons->casters, s, photon, direct);
    sample_wavelength(c, s, &photon->sampler, &photon->flags, &photon->throughput);
    bsdf_init(c, s, &(bsdf_options){.diffused = ~no_lanes(), .specular_roughness = LUAR_CAUSTIC_ROUGHNESS});
    vmask glossy = bsdf_classes(s, true).specular & vflagged(photon->flags, PATH_DELTA);
    store(w, stored, s, photon, (bsdf_classes(s, false).other | glossy) & ~direct);
    bsdf_keep_specular(s);
    if (c->has_hidden) bsdf_drop_lanes(s, is_shadowless(s));
}

static void shade_photons(luar_worker *w, luar_photons *stored) {
    chunk *c = &w->chunk;
    photon_state *photons = w->shaded.photons;
    bsdf_draw draws[CHUNK_VECTORS];
    bsdf_direction bounces[CHUNK_VECTORS];
    prepare_passthrough(w, NULL);
    for (int i = 0; i < c->vectors; i++) {
        arrive(w, stored, &c->surfaces[i], &photons[i]);
        draw_for_bsdf(&c->surfaces[i], &photons[i].sampler, photons[i].flags, &draws[i]);
    }
    bsdf_sample(c, draws, bounces);
    for (int i = 0; i < c->vectors; i++) {
        const surface *s = &c->surfaces[i];
        const bsdf_direction *bounce = &bounces[i];
        photon_state *photon = &photons[i];
        if (!vany(bounce->lanes)) continue;
        photon->throughput = v3_mul(photon->throughput, bounce->weight);
        vmask lanes =
            russian_roulette(&photon->throughput, wide(1), &photon->sampler, photon->flags, bounce->lanes);
        photon->flags = flags_after_bounce(w, photon->flags, bounce->clear);
        photon->flags &= vint_select(vgreater(bounce->pdf, 0), ~PATH_DELTA, ~0);
        photon->medium = medium_after(s, bounce->transmitted, &photon->medium);
        lanes &= vint_less(depth_of(photon->flags), w->job->depth);
        ray r = ray_along(spawn_point(&s->at, bounce->wi), bounce->wi, lanes);
        push_photons(w, &r, photon, lanes);
    }
}

static void follow_photons(luar_worker *w, luar_photons *stored) {
    shadow_skipped_ways(w);
    w->coherence = INCOHERENT;
    while (should_continue(w) && ray_stack_count(&w->photons) > 0) {
        int vectors = ray_stack_pop(&w->photons, &w->wave, sizeof(photon_state));
        trace_nearest(w->tracer, w->wave.rays, w->hits, vectors, w->coherence);
        if (w->volumes) dim_photons(w, vectors);
        for (wave_cursor cursor = {.kind = PHOTON_RAYS, .vectors = vectors};
             next_chunk(w, &cursor, sizeof(photon_state));)
            shade_photons(w, stored);
    }
}

void shoot_photons(luar_worker *w, size_t batch) {
    const luar_photon_map *map = w->shared->photons;
    const luar_shot_plan *plan = &map->plan;
    size_t group = batch * LUAR_GROUPS_PER_BATCH, end = group + LUAR_GROUPS_PER_BATCH;
    if (end > plan->groups) end = plan->groups;
    for (size_t pair = luar_shot_plan_pair_of(plan, group); group < end && !w->shared->stopped; group++) {
        while (group >= plan->pairs.items[pair].groups_end) pair++;
        uint32_t first = plan->pairs.items[pair].first_shot +
                         ((uint32_t)group - luar_first_group_of(plan, pair)) * LUAR_SHOT_GROUP;
        for (uint32_t i = 0; i < LUAR_SHOT_GROUP; i += LANES) shoot(w, map, pair, first + i);
        if (w->photons.filling.count > WAVE - LUAR_SHOT_GROUP || group + 1 == end)
            follow_photons(w, &map->batches.items[batch]);
    }
}
