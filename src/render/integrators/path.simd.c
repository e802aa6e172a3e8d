/* Path tracing (Kajiya, 1986). At each surface a path samples the lights and then the BSDF, and multiple
 * importance sampling shares out the light that either could have found. */
#include "render/integrators/bounce.h"
#include "render/integrators/catcher.h"
#include "render/integrators/direct.h"
#include "render/integrators/integrators.h"
#include "render/integrators/passthrough.h"
#include "render/integrators/shadows.h"
#include "render/integrators/visibility.h"
#include "render/learning/cache_lookup.h"
#include "render/learning/region_lookup.h"
#include "render/learning/training.h"
#include "render/photons/gather.h"
#include "render/volumes/subsurface.h"
#include "render/wavefront.h"
#include "shading/lights/light_sampling.h"

enum { LONG_PATH = 16 }; /* vertices */
#define LEAST_SPLIT_THROUGHPUT 0.25F
/* Only paths find the light that a mirror throws into a volume. From a small lamp it would come as fireflies,
 * so it is weighed as if the path had this pdf, and fades out for lamps under about 6 degrees across. */
#define FIREFLY_PDF 100.0F

/* The share of an emitter's light that is a path's to bring, and not that of a light sample or a photon. */
static vfloat emission_weight(const luar_worker *w, const surface *s, const path_state *path) {
    const luar_emitters *all = &w->shared->emitters;
    vmask emits = has_flag(s, LUAR_EMITS), caustic = emits & vflagged(path->flags, PATH_CAUSTIC);
    vmask weighed = emits & ~caustic & vgreater(path->pdf, 0);
    if (!vany(weighed | caustic)) return wide(1);
    light_choice choice;
    vfloat pdf;
    find_emitters(all, &w->chunk, s, vbits(weighed | caustic), &choice);
    vmask proxies =
        vmask_of(chosen_light_pdf(all, &choice, &s->at, &path->length, vbits(weighed | caustic), &pdf));
    vfloat weight = vselect(caustic & ~proxies, 0, 1);
    if (!vany(weighed)) return weight;
    v3 from = v3_along(s->at.position, s->at.wo, path->length);
    find_light_chances(w, &path->light_context, &from, vbits(weighed), &choice);
    return vselect(weighed, power_heuristic(path->pdf, pdf * choice.cluster_chance * choice.inner_chance),
                   weight);
}

static void add_emission(luar_worker *w, const surface *s, const path_state *path) {
    vmask lanes = has_flag(s, LUAR_EMITS | LUAR_GLOWS);
    if (vany(lanes))
        add_radiance(w, path->slot,
                     v3_mul(s->emission, v3_scale(path->throughput, emission_weight(w, s, path))), lanes);
}

/* A shape without a shadow lets a diffused path by, but lights it all the same. */
static void add_shadowless_emission(luar_worker *w, surface *s, path_state *path) {
    vmask active = s->active, lanes = is_shadowless(s) & is_diffused(path);
    s->active = lanes & ~cross_shadowless_emitter(s, lanes, &path->flags);
    if (chunk_emits(&w->chunk)) {
        s->emission = v3_select(lanes, v3_scale(s->emission, s->opacity), s->emission);
        add_emission(w, s, path);
    }
    s->active = active;
}

/* Makes a bounce one sample of the mixture of BSDF and guide. Gives what that has divided its weight by. */
static vfloat weigh_by_mixture(luar_worker *w, int vector, bsdf_direction *bounce) {
    const path_vertex *vertex = &w->vertices[vector];
    vfloat chance = vertex->guide_chance, bsdf_pdf = bounce->pdf, guided = wide(0), gain = wide(1);
    vmask lanes = bounce->lanes & vgreater(chance, 0), spread = lanes & vgreater(bsdf_pdf, 0);
    if (vany(spread)) {
        guide_pdf(w, &vertex->region, vbits(spread), &bounce->unfolded, &guided);
        bounce->pdf = vselect(spread, bsdf_pdf + chance * (guided - bsdf_pdf), bsdf_pdf);
    }
    if (vany(lanes)) {
        gain = 1 - chance + vselect(spread & ~bounce->specular, chance * guided / bounce->class_pdf, 0);
        bounce->weight = v3_scale(bounce->weight, 1 / gain);
    }
    if (w->training) record_bounce(w, vector, bounce, &bsdf_pdf, &guided);
    return gain;
}

/* Amends the bounces that concern volumes. */
static void bounce_with_volumes(luar_worker *w, int vector, const bsdf_direction *bounce, path_state *next) {
    const path_state *path = &w->shaded.paths[vector];
    if (vany(bounce->subsurface)) { /* its way out is what counts as the bounce */
        enter_subsurface(w, &w->chunk.surfaces[vector], vbits(bounce->subsurface), next);
        next->flags = vint_select(bounce->subsurface,
                                  (path->flags + PATH_VERTEX) | PATH_SCATTERED | PATH_REFLECTED, next->flags);
    }
    if (w->shared->photons && !w->job->exact)
        next->pdf =
            vselect(vflagged(next->flags, PATH_AFTER_VOLUME) & vequal(next->pdf, 0), FIREFLY_PDF, next->pdf);
    if (!lights_volumes_through_glass(w)) return;
    /* The light sample of the point in the volume has come this way too, and shares in what the path finds.
     */
    vmask refracted = bounce->clear & bounce->transmitted & vflagged(path->flags, PATH_FROM_VOLUME);
    next->flags = vint_select(refracted, (next->flags & ~PATH_CAUSTIC) | PATH_FROM_VOLUME, next->flags);
    next->pdf = vselect(refracted, path->pdf, next->pdf);
    next->length = vselect(refracted, path->length, next->length);
    next->light_context = vint_select(refracted, path->light_context, next->light_context);
}

/* A bounce that `is_certain` was not drawn at random, and neither guiding nor roulette applies to it. */
static void extend_path(luar_worker *w, int vector, bsdf_direction *bounce, bool is_certain) {
    const surface *s = &w->chunk.surfaces[vector];
    const path_state *path = &w->shaded.paths[vector];
    path_state next;
    copy_path(w, &next, path);
    /* A sample stands for a solid angle of 1 / pdf. */
    if (w->carries_whole_paths)
        next.cone.spread += vselect(vgreater(bounce->pdf, 0), 1 / vsqrt(1 + bounce->pdf), 0);
    if (w->shared->learning && !is_certain)
        next.guiding_gain = (1 + path->guiding_gain) * weigh_by_mixture(w, vector, bounce) - 1;
    next.throughput = v3_mul(path->throughput, bounce->weight);
    vmask lanes = is_certain ? bounce->lanes
                             : russian_roulette(&next.throughput, 1 + next.guiding_gain, &path->sampler,
                                                path->flags, bounce->lanes);
    vint flags =
        vint_select(bounce->specular, path->flags | vint_select(is_left_to_photons(w, path), PATH_CAUSTIC, 0),
                    (path->flags & ~(PATH_CAUSTIC | PATH_AFTER_VOLUME)) | PATH_DIFFUSED);
    next.flags = flags_after_bounce(w, flags, bounce->clear) | reflection_flag(s, bounce->transmitted);
    next.medium = medium_after(s, bounce->transmitted & ~bounce->subsurface, &path->medium);
    next.pdf = bounce->pdf;
    next.length = wide(0);
    next.slot += bounce_slot_offset(w);
    next.light_context = w->vertices[vector].light_context;
    if (w->volumes) bounce_with_volumes(w, vector, bounce, &next);
    ray r = ray_along(spawn_point(&s->at, bounce->wi), bounce->wi, lanes);
    push_paths(w, &r, &next, vbits(lanes));
    w->counts.reflect += (uint64_t)vcount(lanes & ~bounce->transmitted);
    w->counts.refract += (uint64_t)vcount(lanes & bounce->transmitted);
    vmask caught = lanes & is_catching(w, s, path);
    if (vany(caught)) { /* a twin too short to hit anything sees the sky unshadowed */
        next.slot = unshadowed_slot(path);
        r.t_max = wide(0);
        push_paths(w, &r, &next, vbits(caught));
    }
}

static void extend_paths(luar_worker *w) {
    chunk *c = &w->chunk;
    const path_state *paths = w->shaded.paths;
    bsdf_draw draws[CHUNK_VECTORS];
    bsdf_direction bounces[CHUNK_VECTORS];
    for (int i = 0; i < c->vectors; i++)
        draw_for_bsdf(&c->surfaces[i], &paths[i].sampler, paths[i].flags, &draws[i]);
    if (w->shared->learning) sample_guides(w, draws);
    bsdf_sample(c, draws, bounces);
    for (int i = 0; i < c->vectors; i++)
        if (vany(bounces[i].lanes)) extend_path(w, i, &bounces[i], false);
}

/* A path that is still sharp follows both the mirror image in a principled material and what lies beneath. */
static void follow_mirrors(luar_worker *w) {
    for (int i = 0; i < w->chunk.vectors; i++) {
        surface *s = &w->chunk.surfaces[i];
        const path_state *path = &w->shaded.paths[i];
        vmask lanes = has_flag(s, LUAR_PRINCIPLED) & ~is_diffused(path) &
                      vgreater(v3_largest(path->throughput), LEAST_SPLIT_THROUGHPUT);
        if (!vany(lanes)) continue;
        bsdf_direction mirror;
        bsdf_take_mirror(s, vbits(lanes), &mirror);
        if (vany(mirror.lanes)) extend_path(w, i, &mirror, true);
    }
}

static void shade_surfaces(luar_worker *w) {
    chunk *c = &w->chunk;
    for (int i = 0; c->has_hidden && i < c->vectors; i++)
        add_shadowless_emission(w, &c->surfaces[i], &w->shaded.paths[i]);
    pass_paths_through(w, PASS_STRAIGHT);

    for (int i = 0; i < c->vectors; i++) {
        surface *s = &c->surfaces[i];
        path_state *path = &w->shaded.paths[i];
        if (chunk_emits(c)) add_emission(w, s, path);
        s->active &= vint_less(depth_of(path->flags), w->depth);
        begin_catching(w, s, path);
        sample_wavelength(c, s, &path->sampler, &path->flags, &path->throughput);
        bsdf_init(c, s,
                  &(bsdf_options){is_diffused(path), vint_less(LONG_PATH, vertices_of(path->flags)),
                                  LUAR_CAUSTIC_ROUGHNESS, .regularizes = !w->job->exact,
                                  .carries_radiance = true});
    }
    if (w->training)
        begin_training_vertices(w);
    else if (w->shared->learning && w->shared->learning->uses_cache)
        end_paths_in_cache(w);
    vmask any = no_lanes();
    for (int i = 0; i < c->vectors; i++) any |= c->surfaces[i].active;
    if (!vany(any)) return;
    if (w->shared->photons) gather_photons(w);
    if (c->flags & LUAR_PRINCIPLED && !w->training) follow_mirrors(w);
    find_regions(w);
    sample_direct_light(w);
    extend_paths(w);
}

void shade_path(luar_worker *w) {
    vmask exits[CHUNK_VECTORS];
    bool may_exit = w->volumes && w->chunk.world->tables.has_subsurface;
    if (may_exit) leave_subsurface(w, exits);
    shade_surfaces(w);
    if (may_exit) turn_exits(w, exits);
}
