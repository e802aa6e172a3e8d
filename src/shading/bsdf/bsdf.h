/* How surfaces scatter light: how much goes from one direction to the viewer, and a way to choose directions
 * in proportion to that. */
#ifndef LUAR_BSDF_H
#define LUAR_BSDF_H
#include "shading/bsdf/optics.h"
#include "shading/surface.h"

#define SMOOTH 0.03F /* a roughness under this is none */

enum { ROUGH_STEPS = 24 };
/* The share of light that white rough metal returns after one bounce, at the corners of each cell of a grid
 * of roughness and cosine. */
typedef struct rough_table {
    float corners[ROUGH_STEPS * ROUGH_STEPS][4];
} rough_table;

typedef struct bsdf_value {
    v3 value;   /* radiance to the viewer for a unit of irradiance face on */
    vfloat pdf; /* with which scatter() chooses that direction */
} bsdf_value;

typedef struct bsdf_direction {
    v3 direction, weight;
    vfloat pdf;           /* 0 from a smooth surface */
    vmask lanes, through; /* those that go on, and which of them crossed */
} bsdf_direction;

void fill_rough_table(rough_table *table) KERNEL(fill_rough_table);

/* Keeps the shading normal from turning its back on the viewer, and sets `boost`. The table may be NULL. */
void ready_to_scatter(const chunk *c, surface *s, const rough_table *table) KERNEL(ready_to_scatter);
/* All but the diffuse part. Gives the lanes that have any. */
unsigned glossy_response(const surface *s, unsigned bits, const v3 *direction, bsdf_value *glossy)
    KERNEL(glossy_response);
/* A custom material is taken to be matte. */
void bsdf_sample(const chunk *c, const surface *s, const sample2 *given, bsdf_direction *out)
    KERNEL(bsdf_sample);

INLINE vmask has_diffuse(const surface *s) {
    enum { KINDS = 1 << LUAR_MATTE | 1 << LUAR_PLASTIC | 1 << LUAR_CUSTOM | 1 << LUAR_PHONG };
    return s->active & vflagged(wide_int(1) << s->kind, KINDS);
}

INLINE v3 gloss_color(const surface *s) { return v3_mix(v3_all(s->specular), s->color, s->metallic); }

/* Plastic's diffuse part gets only what its gloss leaves. */
INLINE v3 diffuse_color(const surface *s) {
    vfloat share = vselect(is_kind(s, LUAR_PLASTIC), (1 - s->specular) * (1 - s->metallic), 1);
    return v3_scale(s->color, vselect(has_diffuse(s), share, 0));
}

INLINE vmask is_shiny(const surface *s) {
    return is_kind(s, LUAR_MIRROR) | is_kind(s, LUAR_GLASS) |
           (is_kind(s, LUAR_METAL) & vless_equal(s->roughness, LUAR_CAUSTIC_ROUGHNESS));
}

/* What a surface that is not shiny returns of light that has no one direction: ambient light, or photons. */
INLINE v3 blurred_albedo(const surface *s) {
    v3 plastic = v3_add(diffuse_color(s), v3_keep(is_kind(s, LUAR_PLASTIC), gloss_color(s)));
    return v3_select(is_kind(s, LUAR_METAL), s->color, plastic);
}
INLINE vmask takes_photons(const surface *s) { return s->active & ~is_shiny(s) & ~is_kind(s, LUAR_EMISSIVE); }

INLINE vmask is_rough(const surface *s) {
    return (is_kind(s, LUAR_METAL) | is_kind(s, LUAR_GLASS)) & vgreater_equal(s->roughness, SMOOTH);
}

INLINE v3 folded(v3 direction, v3 normal, vfloat side) {
    return v3_along(direction, normal, -2 * side * vmin(side * v3_dot(normal, direction), 0));
}

/* A smoothed or bumped normal can send a ray to the wrong side of the true surface. Folding it back to the
 * near side, for 1, or the far, for -1, loses no light. */
INLINE v3 on_side(const surface *s, v3 direction, vfloat side) {
    return folded(direction, s->at.normal, side);
}

/* The chance that scatter() takes the diffuse part. */
INLINE vfloat diffuse_chance(const surface *s) {
    vfloat diffuse = v3_mean(diffuse_color(s));
    vfloat other =
        vselect(is_kind(s, LUAR_PHONG), s->specular + s->transmission, 2 * v3_mean(gloss_color(s)));
    return vselect(has_diffuse(s), vselect(vgreater(other, 0), diffuse / (diffuse + other), 1), 0);
}

INLINE bsdf_value bsdf_eval(const chunk *c, const surface *s, vmask lanes, v3 direction) {
    vfloat lambert = vmax(v3_dot(s->shading, direction), 0) * (1 / PI);
    enum { GLOSSY = 1 << LUAR_PLASTIC | 1 << LUAR_METAL | 1 << LUAR_GLASS | 1 << LUAR_PHONG };
    bsdf_value r = {v3_scale(diffuse_color(s), lambert), lambert}, glossy;
    if (!(c->kinds & GLOSSY)) return r;
    vfloat chance = diffuse_chance(s);
    r.pdf *= chance;
    if (!glossy_response(s, vbits(lanes), &direction, &glossy)) return r;
    return (bsdf_value){v3_add(r.value, glossy.value), r.pdf + (1 - chance) * glossy.pdf};
}
#endif
