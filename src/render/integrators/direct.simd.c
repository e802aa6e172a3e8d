/* Light that comes straight from a lamp or the sky. */
#include "render/worker.h"

#define FAINT_RESPONSE 1e-4F

enum { LONE_SAMPLE_BITS = 3 }; /* a lone sample makes up for it with eight shadow rays to emissive shapes */

typedef struct lighting {
    light_sample lights[CHUNK_VECTORS];
    vmask lit[CHUNK_VECTORS]; /* the lanes that can reflect a lamp to their viewer */
    bool is_path;
} lighting;

static void reflect_and_cast(luar_worker *w, lighting *l, bool bundled) {
    chunk *c = &w->chunk;
    for (int i = 0; i < c->vectors; i++) {
        const surface *s = &c->surfaces[i];
        light_sample *in = &l->lights[i];
        vmask facing = vgreater(v3_dot(s->shading, in->direction), 0);
        in->lanes &= l->is_path ? facing | is_kind(s, LUAR_GLASS) : facing;
        if (!vany(in->lanes)) continue;
        bsdf_value r = bsdf_eval(c, s, in->lanes, in->direction);
        vmask custom = is_kind(s, LUAR_CUSTOM);
        vfloat strength = v3_largest(v3_mul(r.value, s->at.path_state.weight));
        if (!w->job->exact) in->lanes &= custom | vgreater(strength, l->is_path ? 0 : FAINT_RESPONSE);
        in->light = v3_select(custom, in->light, v3_mul(in->light, r.value));
        in->pdf = power_heuristic(in->pdf, l->is_path ? r.pdf : wide(0)); /* from here on, its share */
    }
    if (has_kind(c, LUAR_CUSTOM)) run_shaders(c, l->lights);
    if (l->is_path)
        for (int i = 0; i < c->vectors; i++)
            l->lights[i].light = v3_scale(l->lights[i].light, l->lights[i].pdf);
    cast_shadows(w, l->lights, bundled);
}

/* Aims from where the shadow ray will begin, so that it ends where it should. */
INLINE v3 lit_point(const surface *s) { return v3_along(s->at.position, s->at.normal, s->at.margin); }

static void light_by_lamp(luar_worker *w, lighting *l, const luar_emitter *emitter, int number) {
    bool is_wide = emitter->radius > 0 && w->shared->is_soft;
    for (int i = 0; i < w->chunk.vectors; i++) {
        const surface *s = &w->chunk.surfaces[i];
        l->lights[i].lanes = l->lit[i];
        if (!vany(l->lit[i])) continue;
        sample2 r = is_wide ? sample_2d(&s->at.path_state.sampler,
                                        dimension_at(&s->at.path_state, DIM_LIGHT) + (number << 16))
                            : (sample2){0};
        v3 from = lit_point(s);
        sample_light(emitter, &from, &r, &l->lights[i]);
    }
    reflect_and_cast(w, l, w->coherence == COHERENT);
}

static void light_by_many(luar_worker *w, lighting *l, int sample, int sample_bits) {
    for (int i = 0; i < w->chunk.vectors; i++) {
        const surface *s = &w->chunk.surfaces[i];
        light_sample *in = &l->lights[i];
        /* In Whitted's model, a mirror ray is what shows emissive shapes in metal and glass. */
        in->lanes = l->is_path ? l->lit[i] : l->lit[i] & has_diffuse(s);
        if (!vany(in->lanes)) continue;
        sampler d = s->at.path_state.sampler;
        if (sample_bits > 0) d.reversed = d.reversed >> sample_bits | (uint32_t)sample << (32 - sample_bits);
        sample2 r = sample_2d(&d, dimension_at(&s->at.path_state, DIM_LIGHT_BVH));
        v3 from = lit_point(s);
        sample_light_bvh(&w->shared->emitters, &from, &r, in);
        in->light = v3_scale(in->light, 1 / (float)(1 << sample_bits));
    }
    reflect_and_cast(w, l, false);
}

static void light_by_sky(luar_worker *w, lighting *l) {
    chunk *c = &w->chunk;
    v3 directions[CHUNK_VECTORS], radiance[CHUNK_VECTORS];
    sample2 samples[CHUNK_VECTORS];
    for (int i = 0; i < c->vectors; i++)
        samples[i] = sample_2d(&c->surfaces[i].at.path_state.sampler,
                               dimension_at(&c->surfaces[i].at.path_state, DIM_SKY));
    sample_sky(&w->shared->sky, samples, l->lights, c->vectors);
    for (int i = 0; i < c->vectors; i++) directions[i] = l->lights[i].direction;
    sky_radiance(c, &w->shared->sky, directions, l->lit, c->vectors, radiance);
    for (int i = 0; i < c->vectors; i++) {
        l->lights[i].lanes = l->lit[i];
        vfloat share = vselect(is_left_to_photons(w, &c->surfaces[i]),
                               vmin(w->shared->sky.glare / v3_mean(radiance[i]), 1), 1);
        l->lights[i].light = v3_mul(l->lights[i].light, v3_scale(radiance[i], share));
    }
    reflect_and_cast(w, l, false);
}

void light_directly(luar_worker *w) {
    const luar_render_shared *shared = w->shared;
    lighting l;
    l.is_path = shared->mode == LUAR_MODE_PATH;
    for (int i = 0; i < w->chunk.vectors; i++)
        l.lit[i] = has_diffuse(&w->chunk.surfaces[i]) | is_rough(&w->chunk.surfaces[i]);
    if (shared->sky.map) light_by_sky(w, &l);
    for (int i = 0; i < w->chunk.vectors; i++) l.lit[i] &= ~is_left_to_photons(w, &w->chunk.surfaces[i]);
    for (size_t i = 0; i < shared->emitters.direct.count; i++)
        light_by_lamp(w, &l, &shared->emitters.direct.items[i], (int)(i % 0x8000));
    int bits = shared->is_soft || w->coherence != COHERENT ? 0 : LONE_SAMPLE_BITS;
    for (int sample = 0; shared->emitters.many.count > 0 && sample < 1 << bits; sample++)
        light_by_many(w, &l, sample, bits);
}
