/* Builds a BSDF from a material's lobes, and combines their values and samples. */
#include "shading/bsdf/bsdf.h"

#include "shading/bsdf/custom.h"
#include "shading/bsdf/dielectric.h"
#include "shading/bsdf/diffuse.h"
#include "shading/bsdf/phong.h"
#include "shading/bsdf/reflection.h"

/* What most chunks have none of. */
enum {
    RARE_LOBES = 1 << LUAR_LOBE_SHEEN | 1 << LUAR_LOBE_COAT | 1 << LUAR_LOBE_TRANSLUCENT |
                 1 << LUAR_LOBE_SUBSURFACE | 1 << LUAR_LOBE_PHASE,
    EXTENDED_FLAGS = RARE_LOBES | LUAR_PRINCIPLED | LUAR_ANISOTROPIC | LUAR_HAS_FILM,
};

/* Defines `name` with two copies of `body`, which takes a surface `s`. In the inline copy the compiler knows
 * that the BSDF is not extended, and drops the code for that. This saves 4% of a picture of plain materials.
 */
#define SPECIALIZED(name, body, parameters, ...)                                                             \
    OUT_OF_LINE void body##_extended parameters { body(__VA_ARGS__); }                                       \
    name parameters {                                                                                        \
        if (s->bsdf.is_extended)                                                                             \
            body##_extended(__VA_ARGS__);                                                                    \
        else                                                                                                 \
            body(__VA_ARGS__);                                                                               \
    }

/* Calls step(lobe, its operations, ...) for each lobe of `s` in a set of bits, from the top layer down.
 * Unlike a loop over a table, this lets the operations be inlined. */
#define FOR_EACH_LOBE(bits, step, ...)                                                                       \
    do {                                                                                                     \
        unsigned lobes_ = (unsigned)(bits) & (s->bsdf.is_extended ? ~0U : ~(unsigned)RARE_LOBES);            \
        if (lobes_ >> LUAR_LOBE_SHEEN & 1) step(LUAR_LOBE_SHEEN, &sheen_ops, __VA_ARGS__);                   \
        if (lobes_ >> LUAR_LOBE_COAT & 1) step(LUAR_LOBE_COAT, &coat_ops, __VA_ARGS__);                      \
        if (lobes_ >> LUAR_LOBE_DIELECTRIC & 1) step(LUAR_LOBE_DIELECTRIC, &dielectric_ops, __VA_ARGS__);    \
        if (lobes_ >> LUAR_LOBE_REFLECTION & 1) step(LUAR_LOBE_REFLECTION, &reflection_ops, __VA_ARGS__);    \
        if (lobes_ >> LUAR_LOBE_TRANSLUCENT & 1) step(LUAR_LOBE_TRANSLUCENT, &translucent_ops, __VA_ARGS__); \
        if (lobes_ >> LUAR_LOBE_SUBSURFACE & 1) step(LUAR_LOBE_SUBSURFACE, &subsurface_ops, __VA_ARGS__);    \
        if (lobes_ >> LUAR_LOBE_DIFFUSE & 1) step(LUAR_LOBE_DIFFUSE, &diffuse_ops, __VA_ARGS__);             \
        if (lobes_ >> LUAR_LOBE_PHONG & 1) step(LUAR_LOBE_PHONG, &phong_ops, __VA_ARGS__);                   \
        if (lobes_ >> LUAR_LOBE_CUSTOM & 1) step(LUAR_LOBE_CUSTOM, &custom_ops, __VA_ARGS__);                \
        if (lobes_ >> LUAR_LOBE_PHASE & 1) step(LUAR_LOBE_PHASE, &phase_ops, __VA_ARGS__);                   \
    } while (0)

/* A smoothed or bumped normal must not face away from the viewer. */
INLINE void face_viewer(surface *s) {
    vfloat facing = v3_dot(s->shading_normal, s->at.wo),
           least = vmin(0.05F, 0.5F * v3_dot(s->at.normal, s->at.wo));
    vmask averted = s->active & vless(facing, least);
    if (vany(averted))
        s->shading_normal = v3_select(averted, v3_unit(v3_along(s->shading_normal, s->at.wo, least - facing)),
                                      s->shading_normal);
}

/* Turns the frame about the normal, so that x lies along the tangent turned by the angle of anisotropy. */
static void align_frame(surface *s) {
    v3_frame *frame = &s->bsdf.frame;
    vmask lanes = has_flag(s, LUAR_ANISOTROPIC);
    vfloat turns = s->anisotropy_angle * (1.0F / 360), sine, cosine;
    vsincos((2 * PI) * s->at.side * (turns - vfloor(turns)), &sine, &cosine);
    v3 across = v3_unit(v3_cross(frame->z, s->tangent));
    lanes &= vgreater(v3_dot(across, across), 0.5F);
    v3 x = v3_along(v3_scale(v3_cross(across, frame->z), cosine), across, sine);
    frame->x = v3_select(lanes, x, frame->x);
    frame->y = v3_select(lanes, v3_cross(frame->z, x), frame->y);
}

INLINE void normalize_chances(bsdf *b) {
    if (__builtin_popcount(b->present) == 1) {
        b->lobes[__builtin_ctz(b->present)].chance = wide(1);
        return;
    }
    vfloat total = wide(0);
    FOR_EACH_BIT (i, b->present)
        total += b->lobes[i].chance = vselect(b->lobes[i].lanes, b->lobes[i].chance, 0);
    vfloat scale = 1 / vmax(total, 1e-30F);
    FOR_EACH_BIT (i, b->present) b->lobes[i].chance *= scale;
}

INLINE void init_lobe(luar_lobe name, const lobe_ops *ops, surface *s, const bsdf_options *options,
                      v3 *remaining) {
    lobe *l = &s->bsdf.lobes[name];
    l->lanes = has_lobe(s, name);
    if (!vany(l->lanes)) return;
    s->bsdf.present |= 1U << name;
    l->delta = l->specular = no_lanes();
    ops->init(s, options, remaining);
}

INLINE void init_lobes(const chunk *c, surface *s, const bsdf_options *options) {
    bsdf *b = &s->bsdf;
    face_viewer(s);
    b->frame = frame_around(s->shading_normal);
    if (b->is_extended && c->flags & LUAR_ANISOTROPIC) align_frame(s);
    b->wo = into_frame(&b->frame, s->at.wo);
    b->present = 0;
    v3 remaining = v3_all(1);
    FOR_EACH_LOBE(c->flags, init_lobe, s, options, &remaining);
    if (!options->is_whitted) normalize_chances(b);
}

SPECIALIZED(INLINE void init_surface, init_lobes, (const chunk *c, surface *s, const bsdf_options *options),
            c, s, options)

void bsdf_init(const chunk *c, surface *s, const bsdf_options *options) {
    s->bsdf.is_extended = c->flags & EXTENDED_FLAGS;
    init_surface(c, s, options);
}

void bsdf_keep_specular(surface *s) {
    bsdf *b = &s->bsdf;
    FOR_EACH_BIT (i, b->present)
        if (!vany(b->lobes[i].lanes = b->lobes[i].specular)) b->present &= ~(1U << i);
    normalize_chances(b);
}

INLINE void widen_lobe(luar_lobe name, const lobe_ops *ops, surface *s, unsigned lanes, float alpha) {
    (void)name;
    if (ops->widen) ops->widen(s, lanes, alpha);
}

INLINE void widen_lobes(surface *s, unsigned lanes, float roughness) {
    FOR_EACH_LOBE(s->bsdf.present, widen_lobe, s, lanes, roughness * roughness);
}

SPECIALIZED(void bsdf_widen, widen_lobes, (surface * s, unsigned lanes, float roughness), s, lanes, roughness)

INLINE void add_share(luar_lobe name, const lobe_ops *ops, const surface *s, diffuse_share *share) {
    const lobe *l = &s->bsdf.lobes[name];
    if (ops->flags & LOBE_DIFFUSE)
        share->chance += vselect(l->lanes, l->chance, 0);
    else
        share->glossy_albedo += vselect(l->lanes, v3_largest(l->albedo), 0);
}

void bsdf_diffuse_share(const surface *s, diffuse_share *share) {
    *share = (diffuse_share){0};
    FOR_EACH_LOBE(s->bsdf.present, add_share, s, share);
}

typedef struct lobe_sum {
    v3 f;
    vfloat pdf, class_pdf; /* of all the lobes, and of those whose f was wanted */
} lobe_sum;

INLINE void add_lobe(luar_lobe name, const lobe_ops *ops, const surface *s, const v3 *wi, vmask lanes,
                     lobe_classes classes, int skipped_flags, lobe_sum *sum) {
    const lobe *l = &s->bsdf.lobes[name];
    vmask evaluated = lanes & l->lanes & ~l->delta;
    if (ops->flags & skipped_flags || !vany(evaluated)) return;
    lobe_value value;
    ops->eval(s, wi, &value);
    evaluated &= vless(value.pdf, INFINITY);
    vmask wanted = evaluated & ((l->specular & classes.specular) | (~l->specular & classes.other));
    vfloat pdf = l->chance * value.pdf;
    sum->f = v3_add(sum->f, v3_keep(wanted, value.f));
    sum->pdf += vselect(evaluated, pdf, 0);
    sum->class_pdf += vselect(wanted, pdf, 0);
}

INLINE lobe_sum sum_lobes(const surface *s, v3 wi, vmask lanes, lobe_classes classes, int skipped_flags) {
    lobe_sum sum = {0};
    FOR_EACH_LOBE(s->bsdf.present, add_lobe, s, &wi, lanes, classes, skipped_flags, &sum);
    return sum;
}

/* Bumps shade each other as the light nears the horizon, or it would end at a hard line. The ratio is that of
 * Chiang and others, "Taming the Shadow Terminator" (2019). It is doubled, so that bumps keep their mean
 * brightness until close to the terminator, and eased at both ends. */
INLINE vfloat bump_shadowing(const surface *s, v3 wi, vfloat shading_cosine) {
    vfloat g = vclamp(2 * v3_dot(s->smooth_normal, wi) / shading_cosine, 0, 1);
    return vselect(has_flag(s, LUAR_BUMPED), g * g * (3 - 2 * g), 1);
}

INLINE void eval_lobes(const chunk *c, const surface *s, const lobe_classes *classes, light_sample *light,
                       vfloat *pdf) {
    v3 wi = into_frame(&s->bsdf.frame, light->wi);
    light->lanes &= vgreater(wi.z, 0) | bsdf_transmits(s);
    lobe_sum sum = sum_lobes(s, wi, light->lanes, *classes, 0);
    if (chunk_has_lobe(c, LUAR_LOBE_CUSTOM))
        sum.f = v3_select(has_lobe(s, LUAR_LOBE_CUSTOM), v3_all(1), sum.f);
    if (c->flags & LUAR_BUMPED) sum.f = v3_scale(sum.f, bump_shadowing(s, light->wi, wi.z));
    light->lanes &= vgreater(v3_largest(sum.f), 0);
    light->light = v3_mul(light->light, sum.f);
    *pdf = sum.pdf;
}

SPECIALIZED(void bsdf_eval_surface, eval_lobes,
            (const chunk *c, const surface *s, const lobe_classes *classes, light_sample *light, vfloat *pdf),
            c, s, classes, light, pdf)

void bsdf_eval(chunk *c, const lobe_classes classes[], light_sample lights[], vfloat pdfs[]) {
    for (int i = 0; i < c->vectors; i++)
        if (vany(lights[i].lanes)) bsdf_eval_surface(c, &c->surfaces[i], &classes[i], &lights[i], &pdfs[i]);
    if (chunk_has_lobe(c, LUAR_LOBE_CUSTOM)) run_shaders(c, lights);
}

/* A smoothed or bumped normal can send a ray to the wrong side of the true surface. Folding it back to the
 * near side, for 1, or the far, for -1, loses no light. */
INLINE v3 fold_to_side(const surface *s, v3 direction, vfloat side) {
    vfloat wrong = vmin(side * v3_dot(s->at.normal, direction), 0);
    direction = v3_along(direction, s->at.normal, -2 * side * wrong);
    /* It is unit but for rounding, which one step of Newton's method keeps from building up. */
    return v3_scale(direction, 1.5F - 0.5F * v3_dot(direction, direction));
}

INLINE v3 to_world_on_side(const surface *s, v3 local, vfloat side) {
    return fold_to_side(s, out_of_frame(&s->bsdf.frame, local), side);
}

typedef struct lobe_choice {
    vfloat uc; /* less the chances of the lobes that have been passed over */
    vmask undecided, delta;
} lobe_choice;

/* Leaves wi in the shading frame, and sets the weight only in the delta lanes. */
INLINE void sample_lobe(luar_lobe name, const lobe_ops *ops, const surface *s, const sample2 *u,
                        lobe_choice *choice, bsdf_direction *out) {
    const lobe *l = &s->bsdf.lobes[name];
    vmask chosen = choice->undecided & l->lanes & vless(choice->uc, l->chance);
    if (ops->sample && vany(chosen)) {
        vfloat remapped = choice->uc / l->chance;
        lobe_sample sample = {.transmitted = no_lanes()};
        ops->sample(s, &remapped, u, &sample);
        out->wi = v3_select(chosen, sample.wi, out->wi);
        if (vany(chosen & l->delta))
            out->weight = v3_select(chosen, v3_scale(sample.weight, 1 / l->chance), out->weight);
        out->lanes |= chosen;
        out->transmitted |= chosen & sample.transmitted;
        out->specular |= chosen & l->specular;
        if (ops->flags & LOBE_DIFFUSE) out->diffuse |= chosen;
        if (ops->flags & LOBE_SUBSURFACE) out->subsurface |= chosen;
        if (ops->flags & LOBE_TRANSMITS) out->clear |= chosen & bsdf_is_clear(s);
        choice->delta |= chosen & l->delta;
    }
    choice->undecided &= ~chosen;
    choice->uc -= l->chance;
}

/* The weight takes in every lobe of the chosen one's class, which keeps it bounded where lobes overlap. */
INLINE void sample_lobes(const surface *s, const bsdf_draw *draw, bsdf_direction *out) {
    lobe_choice choice = {draw->uc, s->active & ~draw->given, no_lanes()};
    *out = (bsdf_direction){.wi = v3_of(0, 0, 1)};
    FOR_EACH_LOBE(s->bsdf.present, sample_lobe, s, &draw->u, &choice, out);
    vmask delta = choice.delta;
    if (vany(draw->given)) {
        out->wi = v3_select(draw->given, into_frame(&s->bsdf.frame, draw->wi), out->wi);
        out->lanes |= draw->given;
        out->transmitted |= draw->given & vless(out->wi.z, 0);
    }
    vfloat side = vselect(out->transmitted, -1, 1);
    out->lanes &= vgreater(out->wi.z * side, 0);
    vmask spread = out->lanes & ~delta;
    if (vany(spread)) {
        lobe_sum sum =
            sum_lobes(s, out->wi, spread, (lobe_classes){out->specular, ~out->specular}, LOBE_UNSAMPLED);
        out->weight = v3_select(spread, v3_scale(sum.f, 1 / sum.class_pdf), out->weight);
        out->pdf = sum.pdf;
        out->class_pdf = sum.class_pdf;
        out->lanes &= delta | vgreater(sum.class_pdf, 0);
    }
    out->unfolded = out_of_frame(&s->bsdf.frame, out->wi);
    out->wi = fold_to_side(s, out->unfolded, side);
}

SPECIALIZED(INLINE void sample_surface, sample_lobes,
            (const surface *s, const bsdf_draw *draw, bsdf_direction *out), s, draw, out)

/* A user's shader is evaluated for the sampled direction as for a light from there. */
static void weigh_custom_lobes(chunk *c, bsdf_direction *directions) {
    light_sample lights[CHUNK_VECTORS];
    for (int i = 0; i < c->vectors; i++)
        lights[i] =
            (light_sample){directions[i].wi, v3_all(1 / directions[i].pdf), .lanes = directions[i].lanes};
    run_shaders(c, lights);
    for (int i = 0; i < c->vectors; i++)
        directions[i].weight =
            v3_select(has_lobe(&c->surfaces[i], LUAR_LOBE_CUSTOM), lights[i].light, directions[i].weight);
}

void bsdf_sample(chunk *c, const bsdf_draw draws[], bsdf_direction directions[]) {
    for (int i = 0; i < c->vectors; i++) sample_surface(&c->surfaces[i], &draws[i], &directions[i]);
    if (chunk_has_lobe(c, LUAR_LOBE_CUSTOM)) weigh_custom_lobes(c, directions);
}

INLINE v3 above(v3 w, float side) { return v3_of(w.x, w.y, side * vabs(w.z)); }

/* The lobes share one reflected ray. Where they send it different ways, one is chosen by its reflectance. */
INLINE void choose_reflection(const lobe_rays *own, vmask lanes, const sample2 *u, lobe_rays *rays) {
    vfloat before = v3_mean(rays->reflectance), added = v3_mean(own->reflectance), total = before + added;
    vfloat choice = to_unit_float(hash_bits((vuint)u->a + hash_bits((vuint)u->b + (vuint)total)));
    vmask chosen = lanes & vless(choice * total, added);
    rays->reflected = v3_select(chosen, own->reflected, rays->reflected);
    v3 kept = v3_select(chosen, own->reflectance, rays->reflectance);
    rays->reflectance = v3_select(lanes, v3_scale(kept, total / v3_mean(kept)), rays->reflectance);
}

INLINE void split_lobe(luar_lobe name, const lobe_ops *ops, const surface *s, const sample2 *u,
                       lobe_rays *rays) {
    vmask lanes = s->bsdf.lobes[name].specular;
    if (!ops->split || !vany(lanes)) return;
    lobe_rays own;
    ops->split(s, u, &own);
    vmask apart = no_lanes();
    if (u && s->bsdf.is_extended) {
        apart = lanes & vgreater(v3_mean(rays->reflectance), 0) &
                vless(v3_dot(own.reflected, rays->reflected), 1 - 1e-6F);
        if (vany(apart)) choose_reflection(&own, apart, u, rays);
    }
    rays->reflected = v3_select(lanes & ~apart, own.reflected, rays->reflected);
    rays->reflectance = v3_add(rays->reflectance, v3_keep(lanes & ~apart, own.reflectance));
    if (!(ops->flags & LOBE_TRANSMITS)) return;
    rays->refracted = to_world_on_side(s, above(own.refracted, -1), wide(-1));
    rays->transmittance = v3_keep(lanes, own.transmittance);
}

INLINE void split_lobes(const surface *s, const sample2 *u, lobe_rays *rays) {
    lobe_rays sum = {0};
    FOR_EACH_LOBE(s->bsdf.present, split_lobe, s, u, &sum);
    sum.reflected = to_world_on_side(s, above(sum.reflected, 1), wide(1));
    *rays = sum;
}

SPECIALIZED(void bsdf_delta_lobes, split_lobes, (const surface *s, const sample2 *u, lobe_rays *rays), s, u,
            rays)

INLINE void take_mirror(luar_lobe name, const lobe_ops *ops, surface *s, vmask lanes,
                        bsdf_direction *mirror) {
    lobe *l = &s->bsdf.lobes[name];
    if (!ops->split || !vany(lanes &= l->delta)) return;
    lobe_rays own;
    ops->split(s, NULL, &own);
    mirror->weight = v3_add(mirror->weight, v3_keep(lanes, own.reflectance));
    mirror->lanes |= lanes;
    if (!vany(l->lanes &= ~lanes)) s->bsdf.present &= ~(1U << name);
    l->delta &= l->lanes;
    l->specular &= l->lanes;
}

void bsdf_take_mirror(surface *s, unsigned lanes, bsdf_direction *mirror) {
    lobe_classes evaluated = bsdf_classes(s, true);
    vmask layered =
        vmask_of(lanes) & (evaluated.specular | evaluated.other | has_lobe(s, LUAR_LOBE_DIELECTRIC));
    *mirror = (bsdf_direction){0};
    FOR_EACH_LOBE(s->bsdf.present & (1U << LUAR_LOBE_COAT | 1U << LUAR_LOBE_REFLECTION), take_mirror, s,
                  layered, mirror);
    if (!vany(mirror->lanes)) return;
    normalize_chances(&s->bsdf);
    mirror->wi = to_world_on_side(s, v3_reflect(s->bsdf.wo, v3_of(0, 0, 1)), wide(1));
    mirror->specular = mirror->lanes;
}
