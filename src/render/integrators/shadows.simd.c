#include "render/integrators/shadows.h"

#include "render/body_media.h"
#include "render/integrators/catcher.h"
#include "render/integrators/passthrough.h"
#include "render/integrators/visibility.h"
#include "render/volumes/transmittance.h"
#include "render/wavefront.h"
#include "shading/lights/light_sampling.h"

static void push_crossings(luar_worker *w, const ray *r, const crossing_state *crossing, vmask lanes) {
    if (!ray_stack_push(&w->crossings, r, crossing, sizeof *crossing, sizeof *crossing, vbits(lanes)))
        w->out_of_memory = true;
}

static void begin_crossing(luar_worker *w, const ray *shadow, const shadow_state *state, vint emitter,
                           int flags, vmask lanes) {
    ray r = *shadow;
    r.primitive = wide_int(LUAR_NONE);
    push_crossings(w, &r, &(crossing_state){*state, emitter, r.t_max, wide_int(flags), wide(1)}, lanes);
}

/* A thin wall shifts a ray aside, which must still end where it would have. Gives the lanes whose light is
 * not within the wall. */
INLINE vmask aim_again(const surface *s, ray *r, vfloat *remaining) {
    vmask lanes = s->is_wall & vless(*remaining, INFINITY);
    v3 to_end = v3_along(v3_sub(s->at.position, r->origin), r->direction, *remaining);
    vmask is_beyond = vgreater(v3_dot(to_end, r->direction), 0);
    *remaining = vselect(lanes, v3_length(to_end), *remaining);
    r->direction = v3_select(lanes, v3_scale(to_end, 1 / *remaining), r->direction);
    return ~lanes | is_beyond;
}

static void cross_surface(luar_worker *w, surface *s, crossing_state *crossing, bool may_pass) {
    chunk *c = &w->chunk;
    shadow_state *shadow = &crossing->shadow;
    shadow->radiance = attenuate(shadow->radiance, &shadow->medium, s->at.distance);
    vmask emits = has_flag(s, LUAR_EMITS) & ~vint_equal(crossing->emitter, LUAR_NONE);
    if (c->has_hidden) emits &= ~cross_shadowless_emitter(s, is_shadowless(s), &crossing->flags);
    if (vany(emits)) {
        light_choice found;
        find_emitters(&w->shared->emitters, c, s, vbits(emits), &found);
        add_radiance(w, shadow->slot, v3_mul(shadow->radiance, v3_scale(s->emission, s->opacity)),
                     emits & vint_equal(emitter_identity(&w->shared->emitters, &found), crossing->emitter));
    }
    v3 share = v3_all(0);
    if (may_pass) {
        if (c->has_hidden) hide_surface(s, is_shadowless(s));
        bsdf_passthrough(s, w->shared->mode == LUAR_MODE_PATH ? PASS_STRAIGHT : PASS_UNBENT, &share);
        vmask unbent = has_lobe(s, LUAR_LOBE_DIELECTRIC) & vflagged(crossing->flags, PATH_FROM_VOLUME);
        if (vany(unbent)) {
            v3 refracted;
            bsdf_passthrough(s, PASS_UNBENT, &refracted);
            share = v3_select(unbent, refracted, share);
        }
        shadow->medium = medium_after(s, s->active, &shadow->medium);
    }
    /* For a catcher's unshadowed light, only emitters are there. */
    vmask absent = w->catches ? vflagged(shadow->slot, CAUGHT_UNSHADOWED) & ~emits : no_lanes();
    shadow->radiance = v3_select(absent, shadow->radiance, v3_mul(shadow->radiance, share));
    crossing->remaining -= s->at.distance + restart_offset(&s->at);
    vmask lanes = s->active & vgreater(v3_largest(shadow->radiance), 0);
    if (!may_pass) s->is_wall = no_lanes();
    ray r = ray_beyond(s, lanes);
    if (vany(s->is_wall)) lanes &= aim_again(s, &r, &crossing->remaining);
    r.t_max = vmax(crossing->remaining - 2 * s->at.margin, 0);
    push_crossings(w, &r, crossing, lanes);
}

void shade_crossings(luar_worker *w, int vectors) {
    if (w->volumes) dim_crossings(w, vectors);
    for (int i = 0; i < vectors; i++) {
        const crossing_state *crossing = &w->wave.crossings[i];
        const shadow_state *shadow = &crossing->shadow;
        vmask arrived = ray_is_active(&w->wave.rays[i]) & ~ray_hit(&w->wave.rays[i]) &
                        vint_equal(crossing->emitter, LUAR_NONE);
        if (vany(arrived))
            add_radiance(w, shadow->slot, attenuate(shadow->radiance, &shadow->medium, crossing->remaining),
                         arrived);
    }
    for (wave_cursor cursor = {.kind = SHADOW_RAYS, .vectors = vectors};
         next_chunk(w, &cursor, sizeof(crossing_state));) {
        bool may_pass = prepare_passthrough(w, NULL);
        for (int i = 0; i < w->chunk.vectors; i++)
            cross_surface(w, &w->chunk.surfaces[i], &w->shaded.crossings[i], may_pass);
    }
}

static void trace_shadow_rays(luar_worker *w, ray *rays, shadow_state *states, int vectors, coherence kind) {
    trace_shadows(w->tracer, rays, vectors, kind, w->shared->mode == LUAR_MODE_PATH);
    if (w->shared->mode != LUAR_MODE_PATH) filter_shadow_rays(w, rays, states, vectors);
    if (w->volumes) dim_open_shadows(w, rays, states, vectors);
    for (int i = 0; i < vectors; i++) {
        const ray *r = &rays[i];
        const shadow_state *state = &states[i];
        vmask open = ray_is_active(r), crossed = open & vless(r->transmittance, 0);
        if (!vany(open)) continue;
        if (vany(crossed)) begin_crossing(w, r, state, wide_int(LUAR_NONE), 0, crossed);
        add_radiance(w, state->slot,
                     attenuate(v3_scale(state->radiance, r->transmittance), &state->medium, r->t_max),
                     open & ~crossed);
    }
}

void flush_shadows(luar_worker *w) {
    int vectors = vectors_for(w->shadow_count);
    ray *last = &w->shadows[vectors - 1];
    last->t_max = vselect(vfirst(w->shadow_count - (vectors - 1) * LANES), last->t_max, INACTIVE);
    w->shadow_count = 0;
    trace_shadow_rays(w, w->shadows, w->shadow_states, vectors,
                      w->shared->mode == LUAR_MODE_PATH && w->coherence != COHERENT ? INCOHERENT
                                                                                    : SEMI_COHERENT);
}

/* The ray begins on the side that the BSDF took the light to be on, so none leaks through a surface whose
 * shading normal leans towards a light behind it. */
INLINE void spawn_shadow_ray(ray *r, shadow_state *state, const surface *s, const path_state *path,
                             const light_sample *light) {
    vmask crosses = light->lanes & vless(v3_dot(s->shading_normal, light->wi), 0);
    vfloat height = s->at.margin;
    /* Only near the terminator does a smooth mesh's true height matter, and elsewhere it shifts shadows. */
    if (vany(vgreater(s->lift, 0))) height += s->lift * vclamp(1 - 4 * v3_dot(s->at.normal, light->wi), 0, 1);
    r->origin = v3_along(s->at.position, s->at.normal, vselect(crosses, -s->at.margin, height));
    r->t_max = vselect(light->lanes, vmax(light->distance - s->at.margin, 0), INACTIVE);
    r->direction = light->wi;
    r->transmittance = wide(1);
    *state = (shadow_state){light->light, medium_after(s, crosses, &path->medium), path->slot};
}

void cast_shadows(luar_worker *w, const light_sample lights[CHUNK_VECTORS], bool coherent, int slot_offset) {
    ray rays[CHUNK_VECTORS];
    shadow_state states[CHUNK_VECTORS];
    int vectors = 0;
    bool from_volume = chunk_has_lobe(&w->chunk, LUAR_LOBE_PHASE);
    int flags = from_volume && lights_volumes_through_glass(w) ? PATH_FROM_VOLUME : 0;
    for (int i = 0; i < w->chunk.vectors; i++) {
        const light_sample *light = &lights[i];
        if (!vany(light->lanes)) continue;
        const surface *s = &w->chunk.surfaces[i];
        const path_state *path = &w->shaded.paths[i];
        ray *r = &rays[vectors];
        shadow_state *state = &states[vectors];
        spawn_shadow_ray(r, state, s, path, light);
        state->slot += slot_offset;
        w->counts.shadow += (uint64_t)vcount(light->lanes);
        vmask proxied = light->lanes & ~vint_equal(light->emitter, LUAR_NONE),
              caught = is_catching(w, s, path);
        add_radiance(w, unshadowed_slot(path), state->radiance, light->lanes & ~proxied & caught);
        vmask followed = flags ? light->lanes : proxied;
        if (from_volume) followed |= vmask_of(in_dense_volume(w, &state->medium, vbits(light->lanes)));
        if (vany(followed)) {
            begin_crossing(w, r, state, light->emitter, flags, followed);
            begin_crossing(w, r, &(shadow_state){state->radiance, state->medium, unshadowed_slot(path)},
                           light->emitter, 0, proxied & caught);
            r->t_max = vselect(followed, INACTIVE, r->t_max);
        }
        if (coherent) {
            vectors++;
            continue;
        }
        if (w->shadow_count > WAVE - LANES) flush_shadows(w);
        lane_move move = plan_append(&w->shadow_count, light->lanes & ~followed);
        APPEND_LANES(&move, w->shadows, r);
        APPEND_LANES(&move, w->shadow_states, state);
    }
    if (vectors > 0) trace_shadow_rays(w, rays, states, vectors, COHERENT);
}
