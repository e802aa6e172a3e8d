#include "shading/bsdf/bsdf.h"

INLINE vfloat alpha_of(const surface *s) { return s->roughness * s->roughness; }

void fill_rough_table(rough_table *table) {
    enum { SAMPLES = 256, SIDE = ROUGH_STEPS + 1 };
    float shares[SIDE][SIDE];
    v3_frame up = frame_around(v3_of(0, 0, 1));
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            /* Both go by squares, to have more steps where the share changes fastest. */
            vfloat alpha = wide(fmaxf((float)(row * row), 0.1F) / (ROUGH_STEPS * ROUGH_STEPS)), sum = wide(0);
            vfloat cosine = wide(fmaxf((float)(column * column), 0.1F) / (ROUGH_STEPS * ROUGH_STEPS));
            v3 view = v3_of(vsqrt(1 - cosine * cosine), 0, cosine);
            for (int i = 0; i < SAMPLES; i += LANES) {
                vfloat number = vto_float(vlane_numbers() + i) + 0.5F, golden = number * 0.618034F;
                v3 facet = sample_visible_normal(&up, view, alpha,
                                                 (sample2){number / SAMPLES, golden - vfloor(golden)});
                sum += smith_g1(vmax(v3_reflect(view, facet).z, 0), alpha);
            }
            shares[row][column] = vsum(sum) / SAMPLES;
        }
    }
    for (int cell = 0; cell < ROUGH_STEPS * ROUGH_STEPS; cell++)
        for (int corner = 0; corner < 4; corner++)
            table->corners[cell][corner] =
                shares[cell / ROUGH_STEPS + corner / 2][cell % ROUGH_STEPS + corner % 2];
}

static vfloat single_bounce_share(const rough_table *table, vfloat roughness, vfloat cosine) {
    vfloat row = vclamp(roughness, 0, JUST_UNDER_ONE) * ROUGH_STEPS,
           column = vsqrt(vclamp(cosine, 0, 0.99999F)) * ROUGH_STEPS;
    vrecord at =
        vfetch(table->corners, sizeof table->corners[0], vtruncate(row) * ROUGH_STEPS + vtruncate(column));
    vfloat across = column - vfloor(column), low = at.x + across * (at.y - at.x),
           high = at.z + across * (at.w - at.z);
    return low + (row - vfloor(row)) * (high - low);
}

void ready_to_scatter(const chunk *c, surface *s, const rough_table *table) {
    vfloat facing = v3_dot(s->shading, s->at.view),
           least = vmin(0.05F, 0.5F * v3_dot(s->at.normal, s->at.view));
    vmask averted = s->active & vless(facing, least);
    if (vany(averted))
        s->shading =
            v3_select(averted, v3_unit(v3_along(s->shading, s->at.view, least - facing)), s->shading);
    s->boost = wide(0);
    if (table && has_kind(c, LUAR_METAL) && vany(is_rough(s)))
        s->boost = 1 / single_bounce_share(table, s->roughness, v3_dot(s->shading, s->at.view)) - 1;
}

/* Blinn-Phong, normalised as Ashikhmin and Shirley did (2000), so that it never gives more than it gets. */
INLINE bsdf_value plastic_response(const surface *s, v3 direction, v3 half) {
    vfloat to_light = vmax(v3_dot(s->shading, direction), 0), to_view = v3_dot(s->shading, s->at.view);
    vfloat pdf = (s->shininess + 1) * vpow(vclamp(v3_dot(s->shading, half), 0, 1), s->shininess) /
                 (8 * PI * v3_dot(half, direction));
    return (bsdf_value){v3_scale(gloss_color(s), pdf * to_light / vmax(to_light, to_view)), pdf};
}

/* Light that bounces again is tinted again: Turquin, "Practical multiple scattering compensation" (2019). */
INLINE v3 metal_weight(const surface *s, v3 direction, v3 facet) {
    v3 once = v3_scale(metal_reflectance(v3_dot(facet, s->at.view), s->color),
                       smith_g1(vmax(v3_dot(s->shading, direction), 0), alpha_of(s)));
    return v3_mul(once, v3_along(v3_all(1), s->color, s->boost));
}

/* The density with which facets send the view that way, on whichever side of the surface it is. */
static vfloat glass_density(const surface *s, v3 direction, vmask through) {
    vmask bent = through & ~s->thin;
    v3 sum = v3_along(s->at.view, direction, vselect(bent, s->eta, 1));
    vfloat square = v3_dot(sum, sum);
    v3 facet = v3_scale(sum, vcopysign(1 / vsqrt(square), v3_dot(sum, s->shading)));
    vfloat cosine = v3_dot(facet, s->at.view), onward = -v3_dot(facet, direction);
    vfloat reflectance = glass_reflectance(cosine, s->eta, s->thin);
    vfloat spread = vselect(bent, cosine * vmax(onward, 0) * s->eta * s->eta / square, 0.25F);
    vfloat pdf = visible_normal_pdf(s->shading, s->at.view, facet, alpha_of(s)) * spread *
                 vselect(through, 1 - reflectance, reflectance);
    return vselect(vgreater(cosine, 0), pdf, 0);
}

/* Rough glass loses nothing: what a facet sends to the wrong side is folded back, as its neighbours would. */
static bsdf_value glass_response(const surface *s, v3 direction) {
    vfloat height = v3_dot(s->shading, direction);
    vmask through = vless(height, 0);
    vfloat pdf = glass_density(s, direction, through) +
                 glass_density(s, v3_along(direction, s->shading, -2 * height), through);
    vfloat passed = vselect(s->thin, pdf, pdf / (s->eta * s->eta));
    return (bsdf_value){v3_select(through, v3_scale(s->color, passed), v3_all(pdf)), pdf};
}

INLINE void take(bsdf_value *into, vmask lanes, bsdf_value from) {
    lanes &= vless(from.pdf, INFINITY);
    *into = (bsdf_value){v3_select(lanes, from.value, into->value), vselect(lanes, from.pdf, into->pdf)};
}

unsigned glossy_response(const surface *s, unsigned bits, const v3 *direction, bsdf_value *glossy) {
    vmask lanes = vmask_of(bits), rough = lanes & is_rough(s), metal = rough & is_kind(s, LUAR_METAL);
    vmask plastic = lanes & is_kind(s, LUAR_PLASTIC),
          phong = lanes & is_kind(s, LUAR_PHONG) & vgreater(s->specular, 0);
    if (!vany(rough | plastic | phong)) return 0;
    bsdf_value r = {0};
    if (vany(phong)) {
        vfloat closeness = vclamp(v3_dot(v3_reflect(s->at.view, s->shading), *direction), 0, 1);
        take(&r, phong & vgreater(closeness, 0),
             (bsdf_value){v3_all(s->specular * (1 / PI) * vpow(closeness, s->shininess)), wide(0)});
    }
    if (vany(plastic | metal)) {
        v3 half = v3_unit(v3_add(s->at.view, *direction));
        if (vany(plastic)) take(&r, plastic, plastic_response(s, *direction, half));
        if (vany(metal)) {
            vfloat pdf = 0.25F * visible_normal_pdf(s->shading, s->at.view, half, alpha_of(s));
            take(&r, metal, (bsdf_value){v3_scale(metal_weight(s, *direction, half), pdf), pdf});
        }
    }
    if (vany(rough & ~metal)) take(&r, rough & ~metal, glass_response(s, *direction));
    *glossy = r;
    return vbits(rough | plastic | phong);
}

INLINE void go(bsdf_direction *out, vmask lanes, v3 direction, v3 weight) {
    out->direction = v3_select(lanes, direction, out->direction);
    out->weight = v3_select(lanes, weight, out->weight);
}

static void scatter_gloss(const surface *s, const v3_frame *frame, vmask lanes, sample2 r,
                          bsdf_direction *out) {
    vfloat cosine = vpow(1 - r.a, 1 / (s->shininess + 1));
    v3 half = out_of_frame(frame, from_cylindrical(r.b, vsqrt(vmax(1 - cosine * cosine, 0)), cosine)),
       direction = v3_reflect(s->at.view, half);
    vfloat to_light = vmax(v3_dot(s->shading, direction), 0);
    go(out, lanes, direction,
       v3_scale(gloss_color(s), to_light / vmax(to_light, v3_dot(s->shading, s->at.view))));
}

/* `u` chooses between reflection and refraction. */
static void scatter_glass(const surface *s, vmask lanes, v3 facet, vfloat u, bsdf_direction *out) {
    vmask phong = is_kind(s, LUAR_PHONG), thin = s->thin & ~phong;
    vfloat cosine = vmax(v3_dot(facet, s->at.view), 0), total = s->specular + s->transmission;
    vfloat reflectance = glass_reflectance(cosine, s->eta, thin);
    reflectance = vselect(phong & (vless(reflectance, 1) | vequal(s->transmission, 0)), s->specular / total,
                          reflectance);
    vmask through = lanes & vgreater_equal(u, reflectance);
    v3 direction = v3_select(through & ~thin, refracted(s->at.view, facet, cosine, s->eta),
                             v3_reflect(s->at.view, facet));
    /* Radiance is squeezed into a narrower cone in the denser medium. */
    v3 tint = v3_scale(s->color, vselect(thin, 1, 1 / (s->eta * s->eta)));
    go(out, lanes, folded(direction, s->shading, vselect(through, -1, 1)),
       v3_select(phong, v3_all(total), v3_select(through, tint, v3_all(1))));
    out->through = through;
}

static void scatter_specular(const surface *s, const v3_frame *frame, vmask lanes, sample2 r, vfloat u,
                             bsdf_direction *out) {
    vmask rough = lanes & is_rough(s), clear = lanes & (is_kind(s, LUAR_GLASS) | is_kind(s, LUAR_PHONG));
    v3 facet = s->shading;
    if (vany(rough))
        facet = v3_select(rough, sample_visible_normal(frame, s->at.view, alpha_of(s), r), facet);
    if (vany(lanes & ~clear)) {
        v3 direction = v3_reflect(s->at.view, facet);
        v3 metal = metal_reflectance(v3_dot(facet, s->at.view), s->color);
        if (vany(rough)) metal = v3_select(rough, metal_weight(s, direction, facet), metal);
        go(out, lanes, direction, v3_select(is_kind(s, LUAR_METAL), metal, s->color));
    }
    if (vany(clear)) scatter_glass(s, clear, facet, u, out);
}

void bsdf_sample(const chunk *c, const surface *s, const sample2 *given, bsdf_direction *out) {
    sample2 r = *given;
    vmask lanes = s->active & ~is_kind(s, LUAR_EMISSIVE), diffuse = has_diffuse(s);
    vfloat chance = wide(1);
    bool mixed = has_kind(c, LUAR_PLASTIC) || has_kind(c, LUAR_PHONG);
    if (mixed) {
        chance = vselect(diffuse, diffuse_chance(s), 1);
        diffuse &= choose_and_remap(&r.a, chance);
        chance = vselect(diffuse | ~has_diffuse(s), chance, 1 - chance);
    }
    v3_frame frame = frame_around(s->shading);
    v3 local = sample_cosine(r);
    *out = (bsdf_direction){out_of_frame(&frame, local), diffuse_color(s), local.z * (1 / PI), lanes,
                            no_lanes()};
    vmask gloss = is_kind(s, LUAR_PLASTIC) & ~diffuse, specular = lanes & ~diffuse & ~gloss,
          rough = is_rough(s);
    if (vany(gloss)) scatter_gloss(s, &frame, gloss, r, out);
    if (vany(specular)) {
        /* Smooth glass has the whole roll to choose by. Rough glass makes do with its low digits. */
        vfloat digits = r.a * 509 + r.b * 1021;
        scatter_specular(s, &frame, specular, r, vselect(rough, digits - vfloor(digits), r.a), out);
    }
    if (mixed) out->weight = v3_scale(out->weight, 1 / chance);
    if (mixed || vany(rough)) out->pdf = bsdf_eval(c, s, lanes, out->direction).pdf;
    out->pdf = vselect(specular & ~rough, 0, out->pdf);
    vfloat side = vselect(out->through, -1, 1);
    out->lanes &= vgreater(v3_dot(s->shading, out->direction) * side, 0);
    out->direction = v3_unit(on_side(s, out->direction, side));
}
