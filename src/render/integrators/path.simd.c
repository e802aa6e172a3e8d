/* Path tracing (Kajiya, 1986). At each surface a path samples the lights and then the BSDF, and multiple
 * importance sampling shares out the light that either could have found. */
#include "render/integrators/bounce.h"
#include "render/integrators/catcher.h"
#include "render/integrators/direct.h"
#include "render/integrators/integrators.h"
#include "render/integrators/passthrough.h"
#include "render/photons/gather.h"
#include "render/wavefront.h"
#include "shading/lights/light_sampling.h"

enum { LONG_PATH = 16 }; /* vertices */

static void add_emission(luar_worker *w, const surface *s, const path_state *path) {
    const luar_emitters *all = &w->shared->emitters;
    vmask emits = has_flag(s, LUAR_EMITS), caustic = emits & vflagged(path->flags, PATH_CAUSTIC);
    vmask weighed = emits & ~caustic & vgreater(path->pdf, 0);
    vfloat weight = wide(1), pdf;
    vint emitters;
    if (vany(weighed | caustic)) find_emitters(all, &w->chunk, s, vbits(weighed | caustic), &emitters);
    if (vany(weighed)) {
        light_pdf(all, &s->at, &path->length, vbits(weighed), &emitters, &pdf);
        weight = vselect(weighed, power_heuristic(path->pdf, pdf), 1);
    }
    FOR_EACH_BIT (lane, vbits(caustic))
        weight[lane] = all->many.items[emitters[lane]].kind & LUAR_EMITTER_PROXY ? 1 : 0;
    add_radiance(w, path->slot, v3_mul(s->emission, v3_scale(path->throughput, weight)),
                 has_flag(s, LUAR_EMITS | LUAR_GLOWS));
}

static void extend_path(luar_worker *w, const surface *s, const path_state *path,
                        const bsdf_direction *bounce) {
    path_state next = *path;
    next.throughput = v3_mul(path->throughput, bounce->weight);
    vmask lanes = russian_roulette(&next.throughput, &path->sampler, path->flags, bounce->lanes);
    vint flags =
        vint_select(bounce->specular, path->flags | vint_select(is_left_to_photons(w, path), PATH_CAUSTIC, 0),
                    (path->flags & ~PATH_CAUSTIC) | PATH_DIFFUSED);
    next.flags = flags_after_bounce(w, flags, bounce->clear);
    next.medium = medium_after(s, bounce->transmitted, &path->medium);
    next.pdf = bounce->pdf;
    next.length = wide(0);
    /* A sample stands for a solid angle of 1 / pdf. */
    next.cone.spread += vselect(vgreater(bounce->pdf, 0), 1 / vsqrt(1 + bounce->pdf), 0);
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
        draws[i] = draw_for_bsdf(&c->surfaces[i], &paths[i].sampler, paths[i].flags);
    bsdf_sample(c, draws, bounces);
    for (int i = 0; i < c->vectors; i++) extend_path(w, &c->surfaces[i], &paths[i], &bounces[i]);
}

void shade_path(luar_worker *w) {
    chunk *c = &w->chunk;
    pass_paths_through(w, PASS_STRAIGHT);
    vmask any = no_lanes();
    for (int i = 0; i < c->vectors; i++) {
        surface *s = &c->surfaces[i];
        path_state *path = &w->shaded.paths[i];
        if (chunk_emits(c)) add_emission(w, s, path);
        s->active &= vint_less(depth_of(path->flags), w->job->depth);
        any |= s->active;
        begin_catching(w, s, path);
        sample_wavelength(c, s, &path->sampler, &path->flags, &path->throughput);
        bsdf_init(c, s,
                  &(bsdf_options){is_diffused(path), vint_less(LONG_PATH, vertices_of(path->flags)),
                                  LUAR_CAUSTIC_ROUGHNESS, .regularizes = !w->job->exact,
                                  .carries_radiance = true});
        if (w->shared->photons) gather_photons(w, s, path);
    }
    if (!vany(any)) return;
    sample_direct_light(w);
    extend_paths(w);
}
