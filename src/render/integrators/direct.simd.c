#include "render/integrators/direct.h"

#include "render/integrators/shadows.h"
#include "render/integrators/visibility.h"
#include "render/learning/region_lookup.h"
#include "render/learning/training.h"
#include "shading/lights/light_sampling.h"
#include "shading/lights/sky.h"

#define FAINT_RESPONSE 1e-4F /* in Whitted's model, a light that a pixel gets less of has no shadow ray */

enum { LONE_SAMPLE_BITS = 3 }; /* a lone sample makes up for it with eight shadow rays to what has a size */

/* One light sample for each vector of the chunk. */
typedef struct lighting {
    light_sample lights[CHUNK_VECTORS];
    lobe_classes classes[CHUNK_VECTORS]; /* the lobes that are to reflect it */
    bool is_path;
} lighting;

INLINE vmask lit_lanes(const lighting *l, int i) { return l->classes[i].specular | l->classes[i].other; }

static void evaluate_and_cast(luar_worker *w, lighting *l, bool coherent, int slot_offset) {
    chunk *c = &w->chunk;
    vfloat bsdf_pdfs[CHUNK_VECTORS], faint[CHUNK_VECTORS];
    bool drops_faint = !l->is_path && !w->job->exact;
    for (int i = 0; drops_faint && i < c->vectors; i++)
        faint[i] = FAINT_RESPONSE * v3_largest(l->lights[i].light);
    bsdf_eval(c, l->classes, l->lights, bsdf_pdfs);
    for (int i = 0; i < c->vectors; i++) {
        light_sample *sample = &l->lights[i];
        if (!vany(sample->lanes)) continue;
        sample->light = v3_mul(sample->light, w->shaded.paths[i].throughput);
        if (l->is_path) {
            vfloat other = mixture_pdf(w, &w->vertices[i], sample->lanes & vgreater(sample->pdf, 0),
                                       &sample->wi, bsdf_pdfs[i]);
            sample->light = v3_scale(sample->light, power_heuristic(sample->pdf, other));
        }
        if (drops_faint) sample->lanes &= vgreater(v3_largest(sample->light), faint[i]);
    }
    cast_shadows(w, l->lights, coherent, slot_offset);
}

/* Lights are sampled from where the shadow ray will begin, so that it ends where it should. */
INLINE v3 lit_point(const surface *s) { return v3_along(s->at.position, s->at.normal, s->at.margin); }

/* Each hit takes 2 to this power samples of what has a size. */
INLINE int split_bits(const luar_worker *w) {
    return w->shared->is_soft || w->coherence != COHERENT ? 0 : LONE_SAMPLE_BITS;
}

INLINE sample2 split_sample(const path_state *path, vint use, int sample, int sample_bits) {
    sampler split = path->sampler;
    if (sample_bits > 0)
        split.reversed = split.reversed >> sample_bits | (uint32_t)sample << (32 - sample_bits);
    return sample_2d(&split, use);
}

static void light_by_emitter(luar_worker *w, lighting *l, size_t number, int sample, int sample_bits) {
    const luar_emitter *emitter = &w->shared->emitters.direct.items[number];
    bool is_sized = emitter->kind & LUAR_EMITTER_SIZED,
         is_wide = is_sized || (emitter->radius > 0 && w->shared->is_soft);
    for (int i = 0; i < w->chunk.vectors; i++) {
        const path_state *path = &w->shaded.paths[i];
        light_sample *light = &l->lights[i];
        light->lanes = lit_lanes(l, i);
        if (!vany(light->lanes)) continue;
        vint use = dimension_at(path->flags, DIM_LIGHT) + (int)(number % 0x8000 << 16);
        sample2 u = is_wide ? split_sample(path, use, sample, sample_bits) : (sample2){0};
        v3 from = lit_point(&w->chunk.surfaces[i]);
        sample_light(emitter, &from, &u, light);
        if (sample_bits > 0) light->light = v3_scale(light->light, wide(1 / (float)(1 << sample_bits)));
    }
    evaluate_and_cast(w, l, w->coherence == COHERENT && !is_sized, 0);
}

static void light_by_direct_emitters(luar_worker *w, lighting *l, bool sized) {
    const luar_emitters *all = &w->shared->emitters;
    int bits = sized ? split_bits(w) : 0;
    for (size_t i = 0; i < all->direct.count; i++) {
        if (sized != ((all->direct.items[i].kind & LUAR_EMITTER_SIZED) != 0)) continue;
        for (int sample = 0; sample < 1 << bits; sample++) light_by_emitter(w, l, i, sample, bits);
    }
}

/* The lanes where a specular bounce towards the light would not see its shape. */
INLINE vmask is_hidden_from_specular(const surface *s, const path_state *path, const light_sample *light,
                                     vint hidden) {
    vmask transmitted = vless(v3_dot(s->shading_normal, light->wi), 0);
    return light->lanes & ~is_diffused(path) &
           is_hidden_from(hidden, path->flags | PATH_SCATTERED | reflection_flag(s, transmitted));
}

static void light_by_bvh(luar_worker *w, lighting *l, int sample, int sample_bits) {
    for (int i = 0; i < w->chunk.vectors; i++) {
        const path_state *path = &w->shaded.paths[i];
        light_sample *light = &l->lights[i];
        light->lanes = lit_lanes(l, i);
        if (!vany(light->lanes)) continue;
        sample2 u = split_sample(path, dimension_at(path->flags, DIM_LIGHT_BVH), sample, sample_bits);
        v3 from = lit_point(&w->chunk.surfaces[i]);
        light_choice choice;
        choose_light(w, &w->vertices[i].light_context, &from, vbits(light->lanes), &u.a, &choice);
        if (w->training) record_light_choice(w, i, &choice);
        vfloat chance = choice.cluster_chance * choice.inner_chance * (float)(1 << sample_bits);
        sample_chosen_light(&w->shared->emitters, &choice, &chance, &from, &u, light);
        if (!vany(light->lanes)) continue;
        /* The shape of a proxy lies somewhere beyond it. */
        light->distance = vselect(vint_equal(light->emitter, LUAR_NONE), light->distance, INFINITY);
        if (!w->shared->emitters.has_hidden_shapes) continue;
        vint hidden = kind_of_chosen(&w->shared->emitters, &choice, light->lanes);
        l->classes[i].specular &= ~is_hidden_from_specular(&w->chunk.surfaces[i], path, light, hidden);
    }
    evaluate_and_cast(w, l, false, light_slot_offset(w));
}

static void light_by_sky(luar_worker *w, lighting *l) {
    chunk *c = &w->chunk;
    const path_state *paths = w->shaded.paths;
    v3 directions[CHUNK_VECTORS], radiance[CHUNK_VECTORS];
    sample2 samples[CHUNK_VECTORS];
    vmask lanes[CHUNK_VECTORS];
    for (int i = 0; i < c->vectors; i++)
        samples[i] = sample_2d(&paths[i].sampler, dimension_at(paths[i].flags, DIM_SKY));
    sample_sky(&w->shared->sky, samples, l->lights, c->vectors);
    for (int i = 0; i < c->vectors; i++) {
        directions[i] = l->lights[i].wi;
        lanes[i] = l->lights[i].lanes = lit_lanes(l, i);
    }
    sky_radiance(c, &w->shared->sky, directions, lanes, c->vectors, radiance);
    for (int i = 0; i < c->vectors; i++) {
        l->lights[i].light = v3_mul(l->lights[i].light, radiance[i]);
        l->classes[i].specular &=
            ~(is_left_to_photons(w, &paths[i]) & is_glare(&w->shared->sky, radiance[i]));
    }
    evaluate_and_cast(w, l, false, 0);
}

void sample_direct_light(luar_worker *w) {
    const luar_render_shared *shared = w->shared;
    const chunk *c = &w->chunk;
    lighting l;
    l.is_path = shared->mode == LUAR_MODE_PATH;
    for (int i = 0; i < c->vectors; i++) {
        l.classes[i] = bsdf_classes(&c->surfaces[i], true);
        l.lights[i].is_for_volume = chunk_has_lobe(c, LUAR_LOBE_PHASE);
    }
    if (shared->sky.map) light_by_sky(w, &l);
    for (int i = 0; i < c->vectors; i++) l.classes[i].specular &= ~is_left_to_photons(w, &w->shaded.paths[i]);
    light_by_direct_emitters(w, &l, false);
    if (shared->emitters.has_sized_lights) {
        for (int i = 0; !l.is_path && i < c->vectors; i++) l.classes[i].specular &= w->vertices[i].is_rough;
        light_by_direct_emitters(w, &l, true);
    }
    if (!has_light_bvh(&shared->emitters)) return;
    for (int i = 0; i < c->vectors; i++) {
        const surface *s = &c->surfaces[i];
        w->vertices[i].light_context =
            pack_light_context(l.is_path ? w->vertices[i].region : wide_int(LUAR_NONE),
                               v3_keep(s->active & ~bsdf_transmits(s), s->shading_normal));
    }
    /* In Whitted's model, the rays of specular lobes are what shows emissive shapes in them. */
    for (int i = 0; !l.is_path && i < c->vectors; i++) l.classes[i].specular = no_lanes();
    int bits = split_bits(w);
    for (int sample = 0; sample < 1 << bits; sample++) light_by_bvh(w, &l, sample, bits);
}
