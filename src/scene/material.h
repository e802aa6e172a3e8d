/* Materials as immutable plain data, owned by the caller. A material is a set of BSDF lobes and the values of
 * their parameters. lua/luar/material chooses both for each material that users know by name. */
#ifndef LUAR_MATERIAL_H
#define LUAR_MATERIAL_H
#include "scene/volume.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* From the top layer down. Each has a file in shading/bsdf. */
typedef enum luar_lobe {
    LUAR_LOBE_SHEEN,       /* SHEEN and SHEEN_ROUGHNESS */
    LUAR_LOBE_COAT,        /* COAT, COAT_ROUGHNESS, COAT_IOR and COAT_COLOR */
    LUAR_LOBE_DIELECTRIC,  /* TRANSMISSION, IOR, ROUGHNESS, DISPERSION, ABSORPTION; COLOR tints what passes */
    LUAR_LOBE_REFLECTION,  /* SPECULAR and ROUGHNESS; METALLIC is the share that is a conductor of COLOR */
    LUAR_LOBE_TRANSLUCENT, /* TRANSLUCENCY and COLOR */
    LUAR_LOBE_SUBSURFACE,  /* SUBSURFACE, SUBSURFACE_RADIUS and COLOR */
    LUAR_LOBE_DIFFUSE,     /* COLOR */
    LUAR_LOBE_PHONG,       /* SPECULAR and SHININESS */
    LUAR_LOBE_CUSTOM,      /* `shade` */
    LUAR_LOBE_PHASE,       /* of a point in a volume, and never of a material */
    LUAR_LOBE_COUNT
} luar_lobe;

/* The place of each parameter. Colours take three places. They come in groups of four, and the kernels fetch
 * only the groups that they need. */
typedef enum luar_channel {
    LUAR_COLOR = 0,      /* the kernels keep their flags in the place after it */
    LUAR_MIX_AMOUNT = 2, /* a mix has no colour */

    LUAR_EMISSION = 4,
    LUAR_OPACITY = 7,

    LUAR_SPECULAR = 8, /* the reflectance face on; if principled, a share of that which IOR gives */
    LUAR_ROUGHNESS = 9,
    LUAR_METALLIC = 10,
    LUAR_SHININESS = 11,

    /* For each unit of length. Without a dielectric lobe, the share lost of what OPACITY lets through. */
    LUAR_ABSORPTION = 12,
    LUAR_IOR = 15,

    LUAR_TRANSMISSION = 16,
    LUAR_DISPERSION = 17, /* the index for blue light (486 nm) less that for red (656 nm) */

    /* Only a luar_layered_material has the rest. */
    LUAR_FIRST_LAYER_CHANNEL = 18,
    LUAR_TRANSLUCENCY = 18,
    LUAR_ANISOTROPY = 19,
    LUAR_ANISOTROPY_ANGLE = 20, /* in degrees */
    LUAR_FILM = 21,             /* its thickness in nanometres */
    LUAR_FILM_IOR = 22,
    LUAR_COAT = 23,
    LUAR_COAT_ROUGHNESS = 24,
    LUAR_COAT_IOR = 25,
    LUAR_COAT_COLOR = 26,
    LUAR_SHEEN = 29,
    LUAR_SHEEN_ROUGHNESS = 32,
    LUAR_SUBSURFACE = 33,
    LUAR_SUBSURFACE_RADIUS = 34, /* the mean free path of each colour */
    LUAR_AMBIENT = 37,           /* the share of Whitted's ambient light that reaches it */
    LUAR_CHANNEL_COUNT = 38
} luar_channel;

enum { LUAR_LAYER_CHANNELS = LUAR_CHANNEL_COUNT - LUAR_FIRST_LAYER_CHANNEL, LUAR_MOST_MIX_DEPTH = 100 };

typedef struct luar_channel_range {
    int count; /* of numbers: 1, or 3 for a colour */
    float least, most;
} luar_channel_range;
/* What the results of the channel's program are clamped to. */
luar_channel_range luar_range_of_channel(luar_channel channel);

/* Which struct a luar_material begins. A scene may have millions, so each is no larger than it need be. */
typedef enum luar_material_kind {
    LUAR_BASIC_MATERIAL,
    LUAR_LAYERED_MATERIAL,
    LUAR_MIXED_MATERIAL
} luar_material_kind;

typedef struct luar_material {
    uint16_t lobes; /* a bit for each luar_lobe */
    uint8_t kind;   /* luar_material_kind */
    /* The classic model: lobes have the same weight at every angle, and take no light from each other. */
    bool has_constant_fresnel : 1;
    bool is_principled : 1;  /* see shading/bsdf/principled.simd.c */
    bool is_untinted : 1;    /* COLOR does not tint its glass */
    bool uses_shininess : 1; /* a Blinn-Phong exponent, in place of ROUGHNESS */
    /* A mesh's or sphere set's own colours replace a constant COLOR, and multiply one from a program. */
    bool takes_shape_colors : 1;
    /* In a transparent picture the eye sees only the shadows that fall on it. */
    bool catches_shadows : 1;
    bool is_thin : 1;          /* each face of this glass is a thin pane, even on a solid */
    bool only_glows : 1;       /* its emission is seen, but never sampled as a light */
    bool is_single_sided : 1;  /* the camera and mirrors see through its back */
    bool emits_from_front : 1; /* and so does all of a mesh that has it */
    float values[LUAR_FIRST_LAYER_CHANNEL];
    luar_program *const *programs; /* one a channel; where set, gives the channel's one or three values */
    luar_program *normal;          /* gives a vector, with x along u, y along v and z out */
    luar_program *bump;            /* gives LUAR_SLOPE_COUNT values */
    luar_program *shade;           /* gives a colour */
    const luar_volume *volume;     /* that fills its solids; may be NULL */
} luar_material;

typedef struct luar_layered_material {
    luar_material material;
    float layers[LUAR_LAYER_CHANNELS];
} luar_layered_material;

/* One material at an amount of 0, and another at 1. It fills a solid as its first part of solid glass does,
 * and has that part's ABSORPTION, IOR and DISPERSION. See luar_mix_init. */
typedef struct luar_mixed_material {
    luar_material material;
    const luar_material *parts[2];
    int32_t depth;     /* 1 if neither part is a mix */
    int32_t flags;     /* of its record, kept here so that nested parts are not visited again */
    bool transmits;    /* some light may cross it */
    uint8_t body_part; /* unless 0, the amount comes from shape_kernels.mix_amount, for this part */
} luar_mixed_material;

/* Room for any kind. */
typedef union luar_any_material {
    luar_material material;
    luar_layered_material layered;
    luar_mixed_material mixed;
} luar_any_material;

size_t luar_material_size(const luar_material *material); /* of the whole struct that it begins */
/* How many channels it has, and so how long its list of programs is. */
static inline int luar_channel_count(const luar_material *material) {
    return material->kind == LUAR_LAYERED_MATERIAL ? LUAR_CHANNEL_COUNT : LUAR_FIRST_LAYER_CHANNEL;
}
/* These give 0 and NULL for a channel that it does not have. */
float luar_channel_value(const luar_material *material, luar_channel channel);
luar_program *luar_channel_program(const luar_material *material, luar_channel channel);
static inline bool luar_may_be_positive(const luar_material *material, luar_channel channel) {
    return luar_channel_program(material, channel) || luar_channel_value(material, channel) > 0;
}

/* Matte and grey: what a shape with no material has. */
luar_material luar_material_defaults(void);
bool luar_materials_are_equal(const luar_material *a, const luar_material *b);

/* These allow NULL, which is the default material. */
bool luar_material_has_programs(const luar_material *material);
/* Whether it needs the coordinates of its shape: for its programs, or for a tangent. */
bool luar_material_is_mapped(const luar_material *material);
/* Whether it is glass, which fills a solid unless it is thin. */
static inline bool luar_material_is_glass(const luar_material *material) {
    return material && material->lobes >> LUAR_LOBE_DIELECTRIC & 1 && !material->has_constant_fresnel &&
           luar_may_be_positive(material, LUAR_TRANSMISSION) &&
           (material->programs[LUAR_METALLIC] || material->values[LUAR_METALLIC] < 1);
}
/* Whether it is a volume and nothing more, with no surface. */
static inline bool luar_material_is_volume(const luar_material *material) {
    return material && material->volume && material->lobes == 0;
}
static inline bool luar_material_fills(const luar_material *material) {
    return luar_material_is_glass(material) || luar_material_is_volume(material);
}
#endif
