/* Materials as immutable plain data, owned by the caller. A material is a set of BSDF lobes and the values of
 * their parameters. lua/luar/material chooses both for each material that users know by name. */
#ifndef LUAR_MATERIAL_H
#define LUAR_MATERIAL_H
#include "tape/program.h"

#include <stdbool.h>
#include <stdint.h>

/* From the top layer down. Each has a file in shading/bsdf. */
typedef enum luar_lobe {
    LUAR_LOBE_REFLECTION, /* SPECULAR and ROUGHNESS; METALLIC is the share that is a conductor of COLOR */
    LUAR_LOBE_DIELECTRIC, /* TRANSMISSION, IOR, ROUGHNESS, DISPERSION, ABSORPTION; COLOR tints what passes */
    LUAR_LOBE_DIFFUSE,    /* COLOR */
    LUAR_LOBE_PHONG,      /* SPECULAR and SHININESS */
    LUAR_LOBE_CUSTOM,     /* `shade` */
    LUAR_LOBE_COUNT
} luar_lobe;

/* Where each parameter lies in `values`. Colours take three places. They come in groups of four, and the
 * kernels fetch only the groups that they need. */
typedef enum luar_channel {
    LUAR_COLOR = 0, /* the kernels keep their flags in the place after it */

    LUAR_EMISSION = 4,
    LUAR_OPACITY = 7,

    LUAR_SPECULAR = 8, /* the reflectance face on */
    LUAR_ROUGHNESS = 9,
    LUAR_METALLIC = 10,
    LUAR_SHININESS = 11,

    /* For each unit of length. Without a dielectric lobe, the share lost of what OPACITY lets through. */
    LUAR_ABSORPTION = 12,
    LUAR_IOR = 15,

    LUAR_TRANSMISSION = 16,
    LUAR_DISPERSION = 17, /* the index for blue light (486 nm) less that for red (656 nm) */
    LUAR_CHANNEL_COUNT = 18
} luar_channel;

typedef struct luar_material {
    uint16_t lobes; /* a bit for each luar_lobe */
    /* The classic model: lobes have the same weight at every angle, and take no light from each other. */
    bool has_constant_fresnel;
    bool uses_shininess; /* a Blinn-Phong exponent, in place of ROUGHNESS */
    /* A mesh's or sphere set's own colours replace a constant COLOR, and multiply one from a program. */
    bool takes_shape_colors;
    /* In a transparent picture the eye sees only the shadows that fall on it. */
    bool catches_shadows;
    bool is_thin;    /* each face of this glass is a thin pane, even on a solid */
    bool only_glows; /* its emission is seen, but never sampled as a light */
    float values[LUAR_CHANNEL_COUNT];
    luar_program *const *programs; /* one a channel; where set, gives the channel's one or three values */
    luar_program *normal;          /* gives a vector, with x along u, y along v and z out */
    luar_program *bump;            /* gives LUAR_SLOPE_COUNT values */
    luar_program *shade;           /* gives a colour */
} luar_material;

/* Matte and grey: what a shape with no material has. */
luar_material luar_material_defaults(void);
bool luar_materials_are_equal(const luar_material *a, const luar_material *b);

/* These allow NULL, which is the default material. */
bool luar_material_has_programs(const luar_material *material);
/* Whether it is glass, which fills a solid unless it is thin. */
static inline bool luar_material_is_glass(const luar_material *material) {
    return material && material->lobes >> LUAR_LOBE_DIELECTRIC & 1 && !material->has_constant_fresnel;
}
#endif
