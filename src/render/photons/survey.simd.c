#include "render/photons/survey.h"

#include "render/camera.h"
#include "render/integrators/bounce.h"
#include "render/integrators/passthrough.h"
#include "render/wavefront.h"

_Static_assert((int)LUAR_VIEW_RAYS == (int)WAVE, "the survey is one wave");
enum { MOST_VERTICES = 16, BLOCKS_ACROSS = LUAR_VIEW_SIDE / LUAR_VIEW_BLOCK_SIDE };

/* Fills the wave with jittered camera rays, block by block. `shift` moves them all down by so many pixels. */
static void generate_survey_rays(luar_worker *w, float shift) {
    for (int first = 0; first < WAVE_VECTORS; first += CHUNK_VECTORS) {
        vfloat x[CHUNK_VECTORS], y[CHUNK_VECTORS];
        vmask lanes[CHUNK_VECTORS];
        for (int i = 0; i < CHUNK_VECTORS; i++) {
            vint slots = vlane_numbers() + (first + i) * LANES, block = slots / LUAR_VIEW_BLOCK_RAYS;
            sampler samples = sampler_of(hash_bits((vuint)block), (vuint)(slots % LUAR_VIEW_BLOCK_RAYS));
            sample2 within = sample_2d(&samples, wide_int(DIM_PIXEL));
            x[i] = (vto_float(block % BLOCKS_ACROSS) + within.a) * ((float)w->job->width / BLOCKS_ACROSS);
            y[i] = (vto_float(block / BLOCKS_ACROSS) + within.b) * ((float)w->job->height / BLOCKS_ACROSS) +
                   shift;
            lanes[i] = ~no_lanes();
            w->wave.paths[first + i] =
                (path_state){.throughput = v3_all(1), .slot = slots, .sampler = samples};
        }
        generate_camera_rays(w, first, CHUNK_VECTORS, x, y, lanes);
    }
}

/* Each ray's cone is measured against the ray a pixel away, which works for a camera of any kind. */
static void push_survey_paths(luar_worker *w) {
    w->carries_whole_paths = true;
    generate_survey_rays(w, 1);
    for (int i = 0; i < WAVE_VECTORS; i++) w->shadows[i] = w->wave.rays[i];
    generate_survey_rays(w, 0);
    for (int i = 0; i < WAVE_VECTORS; i++) {
        const ray *r = &w->wave.rays[i], *neighbor = &w->shadows[i];
        path_state *path = &w->wave.paths[i];
        path->cone = (ray_cone){v3_length(v3_sub(neighbor->origin, r->origin)),
                                v3_length(v3_sub(neighbor->direction, r->direction))};
        push_paths(w, r, path, vbits(ray_is_active(r) & ray_is_active(neighbor)));
    }
}

static void record_points(luar_photon_view *view, const surface *s, const path_state *path) {
    lobe_classes classes = bsdf_classes(s, true);
    vfloat response =
        v3_mean(v3_mul(path->throughput, v3_select(classes.other, bsdf_albedo(s), v3_all(1)))) * (1 / PI);
    vfloat footprint = path->cone.width + path->cone.spread * path->length;
    vfloat distance = vselect(vgreater(footprint, 2 * path->cone.width), path->length, 0);
    const v3 *p = &s->at.position;
    FOR_EACH_BIT (i, vbits((classes.other | classes.specular) & vgreater(footprint, 0))) {
        if (view->points.count == LUAR_MOST_VIEW_POINTS) return;
        view->points.items[view->points.count++] = (luar_view_point){{p->x[i], p->y[i], p->z[i]},
                                                                     footprint[i],
                                                                     distance[i],
                                                                     response[i],
                                                                     path->slot[i] / LUAR_VIEW_BLOCK_RAYS};
    }
}

static void survey_chunk(luar_worker *w, luar_photon_view *view) {
    chunk *c = &w->chunk;
    path_state *paths = w->shaded.paths;
    bsdf_draw draws[CHUNK_VECTORS];
    bsdf_direction bounces[CHUNK_VECTORS];
    for (int i = 0; i < c->vectors; i++) paths[i].length += c->surfaces[i].at.distance;
    pass_paths_through(w, PASS_STRAIGHT);
    for (int i = 0; i < c->vectors; i++) {
        surface *s = &c->surfaces[i];
        bsdf_init(c, s,
                  &(bsdf_options){.diffused = ~no_lanes(), .specular_roughness = LUAR_CAUSTIC_ROUGHNESS});
        record_points(view, s, &paths[i]);
        bsdf_keep_specular(s);
        draw_for_bsdf(s, &paths[i].sampler, paths[i].flags, &draws[i]);
    }
    bsdf_sample(c, draws, bounces);
    for (int i = 0; i < c->vectors; i++) {
        const bsdf_direction *bounce = &bounces[i];
        path_state *path = &paths[i];
        path->throughput = v3_mul(path->throughput, bounce->weight);
        vmask lanes =
            russian_roulette(&path->throughput, wide(1), &path->sampler, path->flags, bounce->lanes);
        path->flags = flags_after_bounce(w, path->flags, bounce->clear);
        ray r = ray_along(spawn_point(&c->surfaces[i].at, bounce->wi), bounce->wi, lanes);
        push_paths(w, &r, path, vbits(lanes & vint_less(vertices_of(path->flags), MOST_VERTICES)));
    }
}

void find_view_points(luar_worker *w, luar_photon_view *view) {
    push_survey_paths(w);
    w->coherence = INCOHERENT;
    while (should_continue(w) && ray_stack_count(&w->paths) > 0) {
        int vectors = ray_stack_pop(&w->paths, &w->wave, sizeof(path_state));
        trace_nearest(w->tracer, w->wave.rays, w->hits, vectors, w->coherence);
        for (wave_cursor cursor = {.kind = PHOTON_RAYS, .vectors = vectors};
             next_chunk(w, &cursor, sizeof(path_state));)
            survey_chunk(w, view);
    }
}

void measure_view_brightness(luar_worker *w, luar_photon_view *view) {
    luar_render_stats counts = w->counts;
    memset(w->film_sums, 0, sizeof w->film_sums);
    w->round_size = 1;
    generate_survey_rays(w, 0);
    follow_wave(w, WAVE_VECTORS);
    w->counts = counts;
    memset(view->brightness, 0, sizeof view->brightness);
    for (int i = 0; i < WAVE_VECTORS; i++) {
        vfloat radiance = v3_mean(w->sums[i].radiance);
        view->brightness[i * LANES / LUAR_VIEW_BLOCK_RAYS] +=
            vsum(vselect(vless(radiance, INFINITY), radiance, 0)) / LUAR_VIEW_BLOCK_RAYS;
    }
}
