#include "render/wavefront.h"

#include "render/body_media.h"
#include "render/film/hits.h"
#include "render/integrators/fog.h"
#include "render/integrators/integrators.h"
#include "render/integrators/miss.h"
#include "render/integrators/shadows.h"
#include "render/integrators/sized_lights.h"
#include "render/volumes/scatter.h"
#include "render/volumes/transmittance.h"
#include "shading/lights/light_sampling.h"

#define PARALLEL_COSINE 0.995F

static void shade_wave(luar_worker *w, int vectors) {
    static integrator *const integrators[] = {
        [LUAR_MODE_FLAT] = shade_flat, [LUAR_MODE_WHITTED] = shade_whitted, [LUAR_MODE_PATH] = shade_path};
    luar_mode mode = w->shared->mode;
    integrator *shade = w->job->pass == LUAR_PASS_GUIDE ? shade_guide : integrators[mode];
    if (w->shared->emitters.has_sized_lights) add_sized_lights(w, vectors);
    if (w->volumes) apply_haze(w, vectors);
    if (w->volumes) scatter_paths(w, vectors);
    shade_misses(w, vectors);
    if (w->job->fog.range > 0 && mode != LUAR_MODE_FLAT) apply_fog(w, vectors);
    for (wave_cursor cursor = {.kind = PATH_RAYS, .vectors = vectors};
         next_chunk(w, &cursor, sizeof(path_state));) {
        for (int i = 0; i < w->chunk.vectors; i++) {
            path_state *path = &w->shaded.paths[i];
            vfloat distance = w->chunk.surfaces[i].at.distance;
            path->throughput = attenuate(path->throughput, &path->medium, distance);
            path->length += distance;
            if (w->carries_whole_paths) path->cone.width += path->cone.spread * distance;
        }
        shade(w);
    }
}

/* Rays that have left a flat mirror, or calm water, still run side by side. */
static coherence coherence_of(const luar_worker *w, int vectors) {
    if (w->shared->mode == LUAR_MODE_PATH) return INCOHERENT;
    int divergent = 0;
    for (const ray *r = w->wave.rays; r < w->wave.rays + vectors; r++) {
        v3 first = v3_of(r->direction.x[0], r->direction.y[0], r->direction.z[0]);
        divergent += vany(ray_is_active(r) & vless(v3_dot(r->direction, first), PARALLEL_COSINE));
    }
    return 5 * divergent <= vectors ? COHERENT : SEMI_COHERENT;
}

static bool reads_whole_paths(const luar_worker *w) {
    const luar_render_shared *shared = w->shared;
    return shared->learning || shared->filters_textures || w->volumes ||
           (shared->mode == LUAR_MODE_PATH && has_light_bvh(&shared->emitters));
}

bool follow_wave(luar_worker *w, int vectors) {
    w->carries_whole_paths = reads_whole_paths(w);
    w->coherence = COHERENT;
    if (w->volumes) shorten_paths(w, vectors);
    trace_nearest(w->tracer, w->wave.rays, w->hits, vectors, COHERENT);
    for (int i = 0; i < vectors; i++) {
        w->counts.eye += (uint64_t)vcount(ray_is_active(&w->wave.rays[i]));
        w->counts.eye_hits += (uint64_t)vcount(ray_hit(&w->wave.rays[i]));
        w->camera_hits[i] = vselect(ray_hit(&w->wave.rays[i]), 1, 0);
    }
    if (w->records_hits) record_first_hits(w, vectors);
    shade_wave(w, vectors);
    bool is_whole = follow_queued_rays(w);
    if (w->volumes && is_whole) clear_mixtures(&w->volumes->mixtures);
    return is_whole;
}

bool follow_queued_rays(luar_worker *w) {
    while (should_continue(w)) {
        bool has_paths = ray_stack_count(&w->paths) > 0;
        if (!has_paths && w->shadow_count > 0) flush_shadows(w);
        bool crossing = !has_paths || ray_stack_count(&w->crossings) >= WAVE;
        if (crossing && ray_stack_count(&w->crossings) == 0) return !w->shared->stopped;
        int vectors = crossing ? ray_stack_pop(&w->crossings, &w->wave, sizeof(crossing_state))
                               : ray_stack_pop(&w->paths, &w->wave, sizeof(path_state));
        w->coherence = coherence_of(w, vectors);
        w->has_diverged |= w->coherence != COHERENT;
        if (w->volumes) (crossing ? shorten_crossings : shorten_paths)(w, vectors);
        trace_nearest(w->tracer, w->wave.rays, w->hits, vectors, w->coherence);
        if (w->records_hits && !crossing) record_further_hits(w, vectors);
        (crossing ? shade_crossings : shade_wave)(w, vectors);
    }
    return false;
}
