/* What a BSDF is made of. Only shading/bsdf looks inside a lobe; integrators use bsdf.h.
 * Directions are in the shading frame, where the normal is +z and wo lies above the surface. */
#ifndef LUAR_LOBE_H
#define LUAR_LOBE_H
#include "math/sampler.h"
#include "scene/material.h"

struct surface;

/* What every lobe has. */
typedef struct lobe {
    v3 albedo;     /* about the share of even light that it sends to wo */
    vfloat chance; /* that bsdf_sample chooses it; init gives a weight, in proportion */
    vmask lanes;   /* that have it */
    /* Of those: the lanes where it is a delta distribution, and where it is sharp enough to count as
     * specular. Specular lobes are what Whitted's model follows, and what photons pass by way of. */
    vmask delta, specular;
} lobe;

/* The widths of a GGX distribution along the x and y of the shading frame. */
typedef struct ggx {
    vfloat x, y;
} ggx;

typedef struct reflection_lobe {
    v3 weight;                    /* what the layers above let by */
    v3 f0;                        /* of the conductor, times its weight */
    vfloat conductor, dielectric; /* the weights of the two kinds of facet */
    vfloat eta, wo_gain;
    vfloat alpha; /* the root mean square of its widths */
    ggx widths;
    vmask compensated, folded, anisotropic, filmed;
} reflection_lobe;

typedef struct dielectric_lobe {
    v3 weight, tint;
    vfloat alpha;
    vfloat wo_gain; /* of a pane */
    /* Of a solid: the share that scatters again, the share of that which is transmitted, and its
     * normalisation. */
    vfloat loss, far_share, loss_scale;
    vfloat transmission_scale; /* 1 / eta^2 for radiance, which is squeezed into a narrower cone */
    vmask reflects_only, compensated_panes, compensated_solids;
} dielectric_lobe;

typedef struct sheen_lobe {
    v3 color;
    vfloat alpha;
} sheen_lobe;

typedef struct bsdf {
    v3_frame frame;
    v3 wo;
    unsigned present; /* a bit for each lobe that some lane has; the others hold nothing */
    bool is_extended; /* its chunk has some of EXTENDED_FLAGS; see bsdf.simd.c */
    lobe lobes[LUAR_LOBE_COUNT];
    reflection_lobe reflection;
    dielectric_lobe dielectric;
    reflection_lobe coat;
    sheen_lobe sheen;
} bsdf;

typedef struct bsdf_options {
    /* The lanes whose path has left a lobe that is not specular. A weak reflection is not specular there,
     * since it casts no caustics. */
    vmask diffused;
    vmask long_paths;         /* that may be caught in glass */
    float specular_roughness; /* up to which a strong reflection is specular */
    bool regularizes;         /* widens weak reflections in those lanes, which would only add fireflies */
    bool is_whitted;          /* no direction will be sampled, and no pdf used */
    bool carries_radiance;    /* and not power, as photons do */
} bsdf_options;

typedef struct lobe_value {
    v3 f; /* times the cosine of wi */
    vfloat pdf;
} lobe_value;

typedef struct lobe_sample {
    v3 wi;
    v3 weight; /* only in delta lanes; the others are evaluated */
    vmask transmitted;
} lobe_sample;

/* A lobe's mirror ray and refracted ray. Each weight is 0 where there is no such ray. */
typedef struct lobe_rays {
    v3 reflected, reflectance, refracted, transmittance;
} lobe_rays;

typedef enum lobe_flag {
    LOBE_DIFFUSE = 1,    /* it scatters over the whole hemisphere */
    LOBE_TRANSMITS = 2,  /* it is glass, which reflects too */
    LOBE_UNSAMPLED = 4,  /* it only shows lights, and has no `sample` */
    LOBE_SUBSURFACE = 8, /* what it transmits goes on a walk inside the solid */
} lobe_flag;

/* Each works on all lanes, and its caller keeps those that have the lobe. */
typedef struct lobe_ops {
    int flags;
    /* Fills in the lobe, whose `lanes` are set. *remaining is the share of the light that the layers above
     * let by, and is lessened by what this one takes. */
    void (*init)(struct surface *s, const bsdf_options *options, v3 *remaining);
    void (*eval)(const struct surface *s, const v3 *wi, lobe_value *value);
    void (*sample)(const struct surface *s, const vfloat *uc, const sample2 *u, lobe_sample *sample);
    /* The next two are only for lobes that may be specular. With `u`, a rough lobe's rays are jittered. */
    void (*split)(const struct surface *s, const sample2 *u, lobe_rays *rays);
    /* Widens the reflection to at least alpha, and drops the transmission. */
    void (*widen)(struct surface *s, unsigned lanes, float alpha);
    /* For the layers above glass: takes from *light what `init` would take, for a ray at that cosine. */
    void (*filter)(const struct surface *s, const vfloat *cosine, v3 *light);
} lobe_ops;

/* The lobes that few scenes have are compiled apart. The rest are headers, which bsdf.simd.c inlines. */
extern const lobe_ops sheen_ops KERNEL(sheen_ops), coat_ops KERNEL(coat_ops),
    translucent_ops KERNEL(translucent_ops),
    subsurface_ops KERNEL(subsurface_ops), phase_ops KERNEL(phase_ops);
#endif
