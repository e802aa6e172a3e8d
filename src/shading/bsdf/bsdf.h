/* How surfaces scatter light, after pbrt-v4's BSDF. This is all that integrators know of materials.
 * Directions are in the world: wo is the surface's own, and wi points towards the light.
 *
 * A chunk is described, then given to bsdf_passthrough unless chunk_may_pass_through says no, and then to
 * bsdf_init. */
#ifndef LUAR_BSDF_H
#define LUAR_BSDF_H
#include "shading/programs.h"

typedef enum passthrough {
    PASS_OPACITY,  /* only what opacity lets by */
    PASS_STRAIGHT, /* and what glass transmits without bending it */
    PASS_UNBENT,   /* and all that glass transmits, as if it did not bend it */
} passthrough;

INLINE bool chunk_may_pass_through(const chunk *c) {
    return c->flags & (LUAR_PARTLY_OPAQUE | 1 << LUAR_LOBE_DIELECTRIC);
}

/* The null lobe: the share of the light that goes straight on, and so what a shadow ray keeps. The other
 * lobes scatter the share s->opacity. The interfaces of glass have been resolved. */
void bsdf_passthrough(const surface *s, passthrough kind, v3 *share) KERNEL(bsdf_passthrough);

void bsdf_init(const chunk *c, surface *s, const bsdf_options *options) KERNEL(bsdf_init);
/* Leaves only the specular lobes to be sampled. */
void bsdf_keep_specular(surface *s) KERNEL(bsdf_keep_specular);
/* Widens delta reflections, so that they show lights of no size, and drops transmission. */
void bsdf_widen(surface *s, unsigned lanes, float roughness) KERNEL(bsdf_widen);

/* Which lobes to evaluate in each lane. */
typedef struct lobe_classes {
    vmask specular, other;
} lobe_classes;

/* For each light, multiplies its irradiance by the BSDF and the cosine, and drops the lanes where that leaves
 * nothing. Gives bsdf_pdf too: the pdf with which bsdf_sample chooses that direction from any lobe. */
void bsdf_eval(chunk *c, const lobe_classes classes[], light_sample lights[], vfloat pdfs[])
    KERNEL(bsdf_eval);
/* The same for one vector of the chunk, but it leaves the light as it is in the lanes of custom lobes. */
void bsdf_eval_surface(const chunk *c, const surface *s, const lobe_classes *classes, light_sample *light,
                       vfloat *pdf) KERNEL(bsdf_eval_surface);

typedef struct bsdf_draw {
    sample2 u;
    vfloat uc; /* chooses the lobe */
    /* In these lanes the direction has been drawn some other way, and is weighed as if a lobe that is not
     * specular had drawn it. */
    vmask given;
    v3 wi;
} bsdf_draw;

typedef struct bsdf_direction {
    v3 wi;
    v3 weight;        /* the BSDF times the cosine, over the pdf */
    vfloat pdf;       /* 0 for a delta lobe */
    vfloat class_pdf; /* the part of that, for the lobes of one class, that the weight has been divided by */
    v3 unfolded;      /* what the pdfs are for: wi before it was kept to its side of the true surface */
    vmask lanes;      /* that go on; the rest are the sampled lobe's flags */
    vmask transmitted, specular, diffuse, clear, subsurface;
} bsdf_direction;

void bsdf_sample(chunk *c, const bsdf_draw draws[], bsdf_direction directions[]) KERNEL(bsdf_sample);

/* In those of these lanes where a perfectly smooth reflection lies over other lobes, takes it out of the BSDF
 * and gives its ray. Choosing it at random, and so seldom, would speckle the images of lamps in lacquer. */
void bsdf_take_mirror(surface *s, unsigned lanes, bsdf_direction *mirror) KERNEL(bsdf_take_mirror);

/* The rays of all the specular lobes together. With `u`, rough ones jitter theirs. */
void bsdf_delta_lobes(const surface *s, const sample2 *u, lobe_rays *rays) KERNEL(bsdf_delta_lobes);

INLINE bool is_matte(const surface *s) { return s->bsdf.present == 1U << LUAR_LOBE_DIFFUSE; }

/* The lanes that have a lobe of each class. With `evaluated`, delta lobes are left out. */
INLINE lobe_classes bsdf_classes(const surface *s, bool evaluated) {
    if (is_matte(s)) return (lobe_classes){no_lanes(), s->bsdf.lobes[LUAR_LOBE_DIFFUSE].lanes};
    lobe_classes classes = {no_lanes(), no_lanes()};
    FOR_EACH_BIT (i, s->bsdf.present) {
        const lobe *l = &s->bsdf.lobes[i];
        vmask lanes = evaluated ? l->lanes & ~l->delta : l->lanes;
        classes.specular |= lanes & l->specular;
        classes.other |= lanes & ~l->specular;
    }
    return classes;
}

/* What the lobes that are not specular return of light that has no one direction. */
INLINE v3 bsdf_albedo(const surface *s) {
    const lobe *diffuse = &s->bsdf.lobes[LUAR_LOBE_DIFFUSE];
    if (is_matte(s)) return v3_keep(diffuse->lanes, diffuse->albedo);
    v3 albedo = v3_all(0);
    FOR_EACH_BIT (i, s->bsdf.present) {
        const lobe *l = &s->bsdf.lobes[i];
        albedo = v3_add(albedo, v3_keep(l->lanes & ~l->specular, l->albedo));
    }
    return albedo;
}

typedef struct diffuse_share {
    vfloat chance;        /* that bsdf_sample chooses a diffuse lobe */
    vfloat glossy_albedo; /* of the other lobes, in the brightest channel */
} diffuse_share;
void bsdf_diffuse_share(const surface *s, diffuse_share *share) KERNEL(bsdf_diffuse_share);

/* Leaves nothing to do in these lanes. */
INLINE void bsdf_drop_lanes(surface *s, vmask lanes) {
    s->active &= ~lanes;
    FOR_EACH_BIT (i, s->bsdf.present) s->bsdf.lobes[i].lanes &= ~lanes;
}

/* The lanes that light from behind can show through. */
INLINE vmask bsdf_transmits(const surface *s) {
    return has_flag(s, 1 << LUAR_LOBE_DIELECTRIC | 1 << LUAR_LOBE_TRANSLUCENT | 1 << LUAR_LOBE_PHASE);
}

/* The part of bsdf_albedo that is for light from behind. */
INLINE v3 bsdf_back_albedo(const surface *s) {
    return v3_keep(has_lobe(s, LUAR_LOBE_TRANSLUCENT), s->bsdf.lobes[LUAR_LOBE_TRANSLUCENT].albedo);
}

/* Whether bsdf_sample reads `uc`. */
INLINE bool bsdf_has_choice(const surface *s) {
    return !is_matte(s) && s->bsdf.present != 1U << LUAR_LOBE_REFLECTION;
}

/* The lanes that have glass, unless it gives out more light than it gets. */
INLINE vmask bsdf_is_clear(const surface *s) {
    return has_lobe(s, LUAR_LOBE_DIELECTRIC) & ~has_flag(s, LUAR_CONSTANT_FRESNEL) &
           vless_equal(v3_largest(s->color), 1);
}
/* The lanes where, once widened, the reflection shows lights as highlights: all but an ideal mirror's. */
INLINE vmask bsdf_has_highlights(const surface *s) {
    return ~has_flag(s, LUAR_CONSTANT_FRESNEL) | has_lobe(s, LUAR_LOBE_PHONG);
}

/* How it looks unlit. Glass shows as a unit thickness of it would. */
INLINE v3 unlit_color(const chunk *c, const surface *s) {
    v3 color = v3_keep(has_flag(s, LUAR_LOBE_BITS), s->color);
    if (chunk_has_lobe(c, LUAR_LOBE_DIELECTRIC))
        color = attenuate(color,
                          &(medium){.absorption = v3_keep(has_lobe(s, LUAR_LOBE_DIELECTRIC), s->absorption)},
                          wide(1));
    return chunk_emits(c) ? v3_add(color, s->emission) : color;
}
#endif
