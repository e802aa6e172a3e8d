/* Shadow rays. Most need only learn whether anything is in the way. Those that cross glass or a cut-out, or
 * that must find their lamp, are then followed from surface to surface. */
#include "render/integrators/catcher.h"

static void follow(luar_worker *w, const ray *shadow, const shadow_state *e, vint emitter, vmask lanes) {
    ray r = *shadow;
    r.primitive = wide_int(LUAR_NONE);
    path_state t = {e->light, e->absorption, .slot = e->slot, .emitter = emitter, .length = r.t_max};
    push_rays(w, &w->crossings, &r, &t, vbits(lanes));
}

void finish_crossings(luar_worker *w, int vectors) {
    for (int i = 0; i < vectors; i++) {
        const path_state *t = &w->states[i];
        vmask arrived =
            ray_is_active(&w->rays[i]) & ~ray_hit(&w->rays[i]) & vint_equal(t->emitter, LUAR_NONE);
        if (vany(arrived))
            add_radiance(w, t->slot, beer_lambert(t->weight, t->absorption, t->length), arrived);
    }
    shade_hits(w, vectors, shade_crossings);
}

static void trace_shadow_rays(luar_worker *w, ray *shadows, shadow_state *shadow_states, int vectors,
                              coherence kind) {
    trace_shadows(w->tracer, shadows, vectors, kind, w->shared->mode == LUAR_MODE_PATH);
    if (w->shared->mode != LUAR_MODE_PATH) light_through_water(w, shadows, shadow_states, vectors);
    for (int i = 0; i < vectors; i++) {
        const ray *r = &shadows[i];
        const shadow_state *e = &shadow_states[i];
        vmask open = ray_is_active(r), crossed = open & vless(r->transmittance, 0);
        if (!vany(open)) continue;
        if (vany(crossed)) follow(w, r, e, wide_int(LUAR_NONE), crossed);
        add_radiance(w, e->slot, beer_lambert(v3_scale(e->light, r->transmittance), e->absorption, r->t_max),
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

INLINE void aim_shadow(ray *r, const surface *s, const light_sample *light) {
    r->origin = leaving_point(&s->at, light->direction);
    r->t_max = vselect(light->lanes, vmax(light->distance - s->at.margin, 0), INACTIVE);
    r->direction = light->direction;
    r->transmittance = wide(1);
    vmask smoothed = vgreater(s->lift, 0) & vgreater(v3_dot(s->shading, light->direction), 0);
    if (!vany(smoothed)) return;
    /* Only near the edge of the light does a smooth mesh's true height matter, and elsewhere it shifts
     * shadows. */
    vfloat need = vclamp(1 - 4 * v3_dot(s->at.normal, light->direction), 0, 1);
    r->origin =
        v3_select(smoothed, v3_along(s->at.position, s->at.normal, s->at.margin + need * s->lift), r->origin);
}

INLINE void init_shadow_state(shadow_state *e, const chunk *c, const surface *s, const light_sample *light) {
    e->light = v3_mul(light->light, s->at.path_state.weight);
    e->slot = s->at.path_state.slot;
    vmask enters = has_kind(c, LUAR_GLASS)
                       ? is_kind(s, LUAR_GLASS) & vless(v3_dot(s->at.normal, light->direction), 0)
                       : no_lanes();
    e->absorption = v3_select(enters, s->beyond, s->at.path_state.absorption);
}

void cast_shadows(luar_worker *w, const light_sample lights[CHUNK_VECTORS], bool bundled) {
    ray bundle[CHUNK_VECTORS];
    shadow_state shadow_states[CHUNK_VECTORS];
    int vectors = 0;
    for (int i = 0; i < w->chunk.vectors; i++) {
        const light_sample *light = &lights[i];
        if (!vany(light->lanes)) continue;
        const surface *s = &w->chunk.surfaces[i];
        ray *r = &bundle[vectors];
        shadow_state *e = &shadow_states[vectors];
        aim_shadow(r, s, light);
        init_shadow_state(e, &w->chunk, s, light);
        w->counts.shadow += (uint64_t)vcount(light->lanes);
        vmask seeking = light->lanes & ~vint_equal(light->emitter, LUAR_NONE);
        add_radiance(w, unshadowed_slot(s), e->light, light->lanes & ~seeking & is_catching(w, s));
        if (vany(seeking)) {
            follow(w, r, e, light->emitter, seeking);
            follow(w, r, &(shadow_state){e->light, e->absorption, unshadowed_slot(s)}, light->emitter,
                   seeking & is_catching(w, s));
            r->t_max = vselect(seeking, INACTIVE, r->t_max);
        }
        if (bundled) {
            vectors++;
            continue;
        }
        if (w->shadow_count > WAVE - LANES) flush_shadows(w);
        lane_move move = plan_append(&w->shadow_count, light->lanes & ~seeking);
        APPEND_LANES(&move, w->shadows, r);
        APPEND_LANES(&move, w->shadow_states, e);
    }
    if (vectors > 0) trace_shadow_rays(w, bundle, shadow_states, vectors, COHERENT);
}
