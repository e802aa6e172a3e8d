/* Light that comes straight from a lamp or the sky. */
#include "render/worker.h"

#define FAINT_RESPONSE 1e-4F

enum { LONE_SAMPLE_BITS = 3 }; /* a lone sample makes up for it with eight shadow rays to emissive shapes */

typedef struct lighting {
    incoming lights[CHUNK_VECTORS];
    vmask lit[CHUNK_VECTORS]; /* the lanes that can reflect a lamp to their viewer */
    bool is_path;
} lighting;

static void reflect_and_cast(luar_worker *w, lighting *l, bool bundled) {
    chunk *c = &w->chunk;
    for (int i = 0; i < c->vectors; i++) {
        const surface *s = &c->surfaces[i];
        incoming *in = &l->lights[i];
        vmask facing = vgreater(v3_dot(s->shading, in->direction), 0);
        in->lanes &= l->is_path ? facing | is_kind(s, LUAR_GLASS) : facing;
        if (!vany(in->lanes)) continue;
        response r = respond(c, s, in->lanes, in->direction);
        vmask custom = is_kind(s, LUAR_CUSTOM);
        vfloat strength = v3_largest(v3_mul(r.value, s->at.trail.weight));
        if (!w->job->exact) in->lanes &= custom | vgreater(strength, l->is_path ? 0 : FAINT_RESPONSE);
        in->light = v3_select(custom, in->light, v3_mul(in->light, r.value));
        in->pdf = share_by_density(in->pdf, l->is_path ? r.pdf : wide(0)); /* from here on, its share */
    }
    if (has_kind(c, LUAR_CUSTOM)) run_shaders(c, l->lights);
    if (l->is_path)
        for (int i = 0; i < c->vectors; i++)
            l->lights[i].light = v3_scale(l->lights[i].light, l->lights[i].pdf);
    cast_shadows(w, l->lights, bundled);
}

/* Aims from where the shadow ray will begin, so that it ends where it should. */
INLINE v3 lit_point(const surface *s) { return v3_along(s->at.position, s->at.normal, s->at.margin); }

static void light_by_lamp(luar_worker *w, lighting *l, const luar_lamp *lamp, int number) {
    bool is_wide = lamp->radius > 0 && w->stage->is_soft;
    for (int i = 0; i < w->chunk.vectors; i++) {
        const surface *s = &w->chunk.surfaces[i];
        l->lights[i].lanes = l->lit[i];
        if (!vany(l->lit[i])) continue;
        roll r = is_wide ? roll_pair(&s->at.trail.dice, purpose_at(&s->at.trail, FOR_DIRECT) + (number << 16))
                         : (roll){0};
        v3 from = lit_point(s);
        aim_at_lamp(lamp, &from, &r, &l->lights[i]);
    }
    reflect_and_cast(w, l, w->coherence == BUNDLED);
}

static void light_by_many(luar_worker *w, lighting *l, int sample, int sample_bits) {
    for (int i = 0; i < w->chunk.vectors; i++) {
        const surface *s = &w->chunk.surfaces[i];
        incoming *in = &l->lights[i];
        /* In Whitted's model, a mirror ray is what shows emissive shapes in metal and glass. */
        in->lanes = l->is_path ? l->lit[i] : l->lit[i] & has_diffuse(s);
        if (!vany(in->lanes)) continue;
        dice d = s->at.trail.dice;
        if (sample_bits > 0) d.reversed = d.reversed >> sample_bits | (uint32_t)sample << (32 - sample_bits);
        roll r = roll_pair(&d, purpose_at(&s->at.trail, FOR_MANY));
        v3 from = lit_point(s);
        aim_at_many(&w->stage->lamps, &from, &r, in);
        in->light = v3_scale(in->light, 1 / (float)(1 << sample_bits));
    }
    reflect_and_cast(w, l, false);
}

static void light_by_sky(luar_worker *w, lighting *l) {
    chunk *c = &w->chunk;
    v3 directions[CHUNK_VECTORS], radiance[CHUNK_VECTORS];
    roll rolls[CHUNK_VECTORS];
    for (int i = 0; i < c->vectors; i++)
        rolls[i] = roll_pair(&c->surfaces[i].at.trail.dice, purpose_at(&c->surfaces[i].at.trail, FOR_SKY));
    aim_at_sky(&w->stage->sky, rolls, l->lights, c->vectors);
    for (int i = 0; i < c->vectors; i++) directions[i] = l->lights[i].direction;
    look_at_sky(c, &w->stage->sky, directions, l->lit, c->vectors, radiance);
    for (int i = 0; i < c->vectors; i++) {
        l->lights[i].lanes = l->lit[i];
        vfloat share = vselect(is_left_to_photons(w, &c->surfaces[i]),
                               vmin(w->stage->sky.glare / v3_mean(radiance[i]), 1), 1);
        l->lights[i].light = v3_mul(l->lights[i].light, v3_scale(radiance[i], share));
    }
    reflect_and_cast(w, l, false);
}

void light_directly(luar_worker *w) {
    const luar_stage *stage = w->stage;
    lighting l;
    l.is_path = stage->mode == LUAR_MODE_PATH;
    for (int i = 0; i < w->chunk.vectors; i++)
        l.lit[i] = has_diffuse(&w->chunk.surfaces[i]) | is_rough(&w->chunk.surfaces[i]);
    if (stage->sky.map) light_by_sky(w, &l);
    for (int i = 0; i < w->chunk.vectors; i++) l.lit[i] &= ~is_left_to_photons(w, &w->chunk.surfaces[i]);
    for (size_t i = 0; i < stage->lamps.direct.count; i++)
        light_by_lamp(w, &l, &stage->lamps.direct.items[i], (int)(i % 0x8000));
    int bits = stage->is_soft || w->coherence != BUNDLED ? 0 : LONE_SAMPLE_BITS;
    for (int sample = 0; stage->lamps.many.count > 0 && sample < 1 << bits; sample++)
        light_by_many(w, &l, sample, bits);
}
