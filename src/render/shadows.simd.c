/* Shadow rays. Most need only learn whether anything is in the way. Those that cross glass or a cut-out, or
 * that must find their lamp, are then followed from surface to surface. */
#include "render/catcher.h"

static void follow(luar_worker *w, const ray *shadow, const errand *e, vint lamp, vmask lanes) {
    ray r = *shadow;
    r.primitive = wide_int(LUAR_NONE);
    trail t = {e->light, e->absorption, .slot = e->slot, .lamp = lamp, .length = r.limit};
    push_rays(w, &w->crossings, &r, &t, vbits(lanes));
}

void finish_crossings(luar_worker *w, int vectors) {
    for (int i = 0; i < vectors; i++) {
        const trail *t = &w->trails[i];
        vmask arrived = ray_lives(&w->rays[i]) & ~ray_hit(&w->rays[i]) & vint_equal(t->lamp, LUAR_NONE);
        if (vany(arrived))
            add_light(w, t->slot, after_absorbing(t->weight, t->absorption, t->length), arrived);
    }
    shade_hits(w, vectors, shade_crossings);
}

static void trace_errands(luar_worker *w, ray *shadows, errand *errands, int vectors, coherence kind) {
    trace_shadows(w->tracer, shadows, vectors, kind, w->stage->mode == LUAR_MODE_PATH);
    if (w->stage->mode != LUAR_MODE_PATH) light_through_water(w, shadows, errands, vectors);
    for (int i = 0; i < vectors; i++) {
        const ray *r = &shadows[i];
        const errand *e = &errands[i];
        vmask open = ray_lives(r), crossed = open & vless(r->clarity, 0);
        if (!vany(open)) continue;
        if (vany(crossed)) follow(w, r, e, wide_int(LUAR_NONE), crossed);
        add_light(w, e->slot, after_absorbing(v3_scale(e->light, r->clarity), e->absorption, r->limit),
                  open & ~crossed);
    }
}

void flush_shadows(luar_worker *w) {
    int vectors = vectors_for(w->shadow_count);
    ray *last = &w->shadows[vectors - 1];
    last->limit = vselect(vfirst(w->shadow_count - (vectors - 1) * LANES), last->limit, DEAD);
    w->shadow_count = 0;
    trace_errands(w, w->shadows, w->errands, vectors,
                  w->stage->mode == LUAR_MODE_PATH && w->coherence != BUNDLED ? SCATTERED : SPECULAR);
}

INLINE void aim_shadow(ray *r, const surface *s, const incoming *light) {
    r->origin = leaving_point(&s->at, light->direction);
    r->limit = vselect(light->lanes, vmax(light->distance - s->at.margin, 0), DEAD);
    r->direction = light->direction;
    r->clarity = wide(1);
    vmask smoothed = vgreater(s->lift, 0) & vgreater(v3_dot(s->shading, light->direction), 0);
    if (!vany(smoothed)) return;
    /* Only near the edge of the light does a smooth mesh's true height matter, and elsewhere it shifts
     * shadows. */
    vfloat need = vclamp(1 - 4 * v3_dot(s->at.normal, light->direction), 0, 1);
    r->origin =
        v3_select(smoothed, v3_along(s->at.position, s->at.normal, s->at.margin + need * s->lift), r->origin);
}

INLINE void load_errand(errand *e, const chunk *c, const surface *s, const incoming *light) {
    e->light = v3_mul(light->light, s->at.trail.weight);
    e->slot = s->at.trail.slot;
    vmask enters = has_kind(c, LUAR_GLASS)
                       ? is_kind(s, LUAR_GLASS) & vless(v3_dot(s->at.normal, light->direction), 0)
                       : no_lanes();
    e->absorption = v3_select(enters, s->beyond, s->at.trail.absorption);
}

void cast_shadows(luar_worker *w, const incoming lights[CHUNK_VECTORS], bool bundled) {
    ray bundle[CHUNK_VECTORS];
    errand errands[CHUNK_VECTORS];
    int vectors = 0;
    for (int i = 0; i < w->chunk.vectors; i++) {
        const incoming *light = &lights[i];
        if (!vany(light->lanes)) continue;
        const surface *s = &w->chunk.surfaces[i];
        ray *r = &bundle[vectors];
        errand *e = &errands[vectors];
        aim_shadow(r, s, light);
        load_errand(e, &w->chunk, s, light);
        w->counts.shadow += (uint64_t)vcount(light->lanes);
        vmask seeking = light->lanes & ~vint_equal(light->lamp, LUAR_NONE);
        add_light(w, unshadowed_slot(s), e->light, light->lanes & ~seeking & is_catching(w, s));
        if (vany(seeking)) {
            follow(w, r, e, light->lamp, seeking);
            follow(w, r, &(errand){e->light, e->absorption, unshadowed_slot(s)}, light->lamp,
                   seeking & is_catching(w, s));
            r->limit = vselect(seeking, DEAD, r->limit);
        }
        if (bundled) {
            vectors++;
            continue;
        }
        if (w->shadow_count > WAVE - LANES) flush_shadows(w);
        lane_move move = plan_append(&w->shadow_count, light->lanes & ~seeking);
        APPEND_LANES(&move, w->shadows, r);
        APPEND_LANES(&move, w->errands, e);
    }
    if (vectors > 0) trace_errands(w, bundle, errands, vectors, BUNDLED);
}
