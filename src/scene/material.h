/* Materials as immutable plain data, owned by the caller. */
#ifndef LUAR_MATERIAL_H
#define LUAR_MATERIAL_H
#include "tape/program.h"

#include <stdbool.h>

typedef enum luar_material_kind {
    LUAR_MATTE,    /* COLOR; ABSORPTION is the share lost of what its OPACITY lets through */
    LUAR_PLASTIC,  /* COLOR, SPECULAR, SHININESS; and METALLIC, the share that is metal of that finish */
    LUAR_METAL,    /* COLOR, which is the reflectance face on, and ROUGHNESS */
    LUAR_MIRROR,   /* COLOR */
    LUAR_GLASS,    /* IOR, ABSORPTION, ROUGHNESS, DISPERSION; COLOR tints what passes each surface */
    LUAR_EMISSIVE, /* only EMISSION */
    LUAR_CUSTOM,   /* only `shade` */
    LUAR_PHONG,    /* NFF's: COLOR (with Kd in it), SPECULAR, SHININESS, TRANSMISSION, IOR */
} luar_material_kind;

/* Where each quantity lies in `values`. The first three are colours, and take three places. Every kind has
 * EMISSION and OPACITY. */
typedef enum luar_channel {
    LUAR_COLOR = 0,
    LUAR_EMISSION = 4,
    LUAR_ABSORPTION = 8,
    LUAR_OPACITY = 3,
    LUAR_METALLIC = 7,
    LUAR_DISPERSION = 11, /* the index for blue light (486 nm) less that for red (656 nm) */
    LUAR_SPECULAR = 12,
    LUAR_SHININESS = 13,
    LUAR_TRANSMISSION = 14,
    LUAR_IOR = 15,
    LUAR_ROUGHNESS = 16,
    LUAR_CHANNEL_COUNT = 17
} luar_channel;

typedef struct luar_material {
    luar_material_kind kind;
    /* A mesh's or cloud's own colours replace a constant COLOR, and multiply one from a program. */
    bool takes_shape_colors;
    /* In a transparent picture the eye sees only the shadows that fall on it. */
    bool catches_shadows;
    bool is_thin;    /* each face of this glass is a thin pane, even on a solid */
    bool only_glows; /* its emission is seen, but never aimed at as a lamp */
    float values[LUAR_CHANNEL_COUNT];
    luar_program *const *programs; /* one a channel; where set, gives the channel's one or three values */
    luar_program *bump;            /* gives LUAR_SLOPE_COUNT values */
    luar_program *shade;           /* gives a colour */
} luar_material;

/* What a shape with no material has is the default matte one. */
luar_material luar_material_defaults(luar_material_kind kind);
bool luar_material_has_programs(const luar_material *material); /* NULL is allowed */
bool luar_materials_are_equal(const luar_material *a, const luar_material *b);
#endif
