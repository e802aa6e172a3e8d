#include "render/worker.h"

#include <string.h>

#define SIDE_BY_SIDE 0.995F /* the cosine between two rays */

static bool grow(ray_stack *stack) {
    int capacity = stack->capacity > 0 ? 2 * stack->capacity : 4 * WAVE;
    ray_stack grown = {luar_allocate_sparse((size_t)capacity / LANES * sizeof(ray)),
                       luar_allocate_sparse((size_t)capacity / LANES * sizeof(path_state)), stack->count,
                       capacity};
    bool ok = grown.rays && grown.states;
    if (ok && stack->count > 0) {
        memcpy(grown.rays, stack->rays, (size_t)vectors_for(stack->count) * sizeof(ray));
        memcpy(grown.states, stack->states, (size_t)vectors_for(stack->count) * sizeof(path_state));
    }
    luar_free(ok ? stack->rays : grown.rays);
    luar_free(ok ? stack->states : grown.states);
    if (ok) *stack = grown;
    return ok;
}

void push_rays(luar_worker *w, ray_stack *stack, const ray *r, const path_state *t, unsigned lanes) {
    if (!lanes) return;
    if (stack->count + 2 * LANES > stack->capacity && !grow(stack)) {
        w->out_of_memory = true;
        return;
    }
    lane_move move = plan_append(&stack->count, vmask_of(lanes));
    APPEND_LANES(&move, stack->rays, r);
    APPEND_LANES(&move, stack->states, t);
}

int pop_wave(luar_worker *w, ray_stack *stack) {
    int all = vectors_for(stack->count), vectors = all < WAVE_VECTORS ? all : WAVE_VECTORS,
        first = all - vectors;
    memcpy(w->rays, stack->rays + first, (size_t)vectors * sizeof(ray));
    memcpy(w->states, stack->states + first, (size_t)vectors * sizeof(path_state));
    ray *last = &w->rays[vectors - 1];
    last->t_max = vselect(vfirst(stack->count - (all - 1) * LANES), last->t_max, INACTIVE);
    stack->count = first * LANES;
    return vectors;
}

/* Packs hits into the chunk. Bundled rays keep their lanes, and so stay side by side. */
static void gather_hits(luar_worker *w, int vector, int *count) {
    const ray *r = &w->rays[vector];
    vmask hit = ray_hit(r);
    if (!vany(hit)) return;
    surface *surfaces = w->chunk.surfaces;
    if (w->coherence == COHERENT || (vall(hit) && *count % LANES == 0)) {
        interaction_of(&surfaces[*count / LANES].at, r, &w->hits[vector], &w->states[vector], hit);
        *count += LANES;
        return;
    }
    interaction at;
    interaction_of(&at, r, &w->hits[vector], &w->states[vector], hit);
    lane_move move = plan_append(count, hit);
    append_lanes(&move, surfaces, sizeof *surfaces, &at, sizeof at);
}

void shade_hits(luar_worker *w, int vectors, chunk_shader *shade) {
    chunk *c = &w->chunk;
    for (int next = 0, count = 0; next < vectors || count > 0;) {
        /* A chunk of bundled rays is cut from one run of neighbours, however few of them hit. */
        int end = w->coherence == COHERENT && next + CHUNK_VECTORS < vectors ? next + CHUNK_VECTORS : vectors;
        while (next < end && count < CHUNK) gather_hits(w, next++, &count);
        if (count == 0) continue;
        c->vectors = count < CHUNK ? vectors_for(count) : CHUNK_VECTORS;
        for (int i = 0; i < c->vectors; i++)
            c->surfaces[i].active =
                vfirst(count - i * LANES) & ~vint_equal(c->surfaces[i].at.primitive, LUAR_NONE);
        describe_surfaces(c);
        shade(w);
        count = count > CHUNK ? count - CHUNK : 0;
        if (count > 0) c->surfaces[0].at = c->surfaces[CHUNK_VECTORS].at;
    }
}

bool should_continue(luar_worker *w) {
    luar_render_shared *shared = w->shared;
    if (w->number == 0) shared->poll(shared);
    if (w->out_of_memory || luar_machine_fault(w->chunk.machine)) shared->stopped = true;
    return !shared->stopped;
}

static void advance(luar_worker *w, int vectors) {
    static chunk_shader *const shaders[] = {
        [LUAR_MODE_FLAT] = shade_flat, [LUAR_MODE_WHITTED] = shade_whitted, [LUAR_MODE_PATH] = shade_path};
    if (w->shared->mode != LUAR_MODE_FLAT) apply_steam(w, vectors);
    shade_misses(w, vectors);
    if (w->job->fog.range > 0 && w->shared->mode != LUAR_MODE_FLAT) apply_fog(w, vectors);
    shade_hits(w, vectors, shaders[w->shared->mode]);
}

/* Rays that have left a flat mirror, or calm water, still run side by side. */
static coherence coherence_of(const luar_worker *w, int vectors) {
    if (w->shared->mode == LUAR_MODE_PATH) return INCOHERENT;
    int strayed = 0;
    for (const ray *r = w->rays; r < w->rays + vectors; r++) {
        v3 first = v3_of(r->direction.x[0], r->direction.y[0], r->direction.z[0]);
        strayed += vany(ray_is_active(r) & vless(v3_dot(r->direction, first), SIDE_BY_SIDE));
    }
    return 5 * strayed <= vectors ? COHERENT : SEMI_COHERENT;
}

bool follow_wave(luar_worker *w, int vectors) {
    w->coherence = COHERENT;
    trace_nearest(w->tracer, w->rays, w->hits, vectors, COHERENT);
    for (int i = 0; i < vectors; i++) {
        w->counts.eye += (uint64_t)vcount(ray_is_active(&w->rays[i]));
        w->counts.eye_hits += (uint64_t)vcount(ray_hit(&w->rays[i]));
    }
    advance(w, vectors);

    while (should_continue(w)) {
        if (w->paths.count == 0 && w->shadow_count > 0) flush_shadows(w);
        bool crossing = w->paths.count == 0 || w->crossings.count >= WAVE;
        if (crossing && w->crossings.count == 0) return !w->shared->stopped;
        vectors = pop_wave(w, crossing ? &w->crossings : &w->paths);
        w->coherence = coherence_of(w, vectors);
        trace_nearest(w->tracer, w->rays, w->hits, vectors, w->coherence);
        if (crossing)
            finish_crossings(w, vectors);
        else
            advance(w, vectors);
    }
    return false;
}
