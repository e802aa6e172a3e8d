/* A material as the kernels read it, with what follows from its parameters worked out once. */
#ifndef LUAR_MATERIAL_RECORD_H
#define LUAR_MATERIAL_RECORD_H
#include "scene/material.h"

#include <stddef.h>

/* As `transmittance`: only shading the hit can tell how much light gets through. */
#define LUAR_NEEDS_SHADING (-1.0F)

/* A reflection lobe casts caustics if it is at most this rough, and is strong: this metallic, or with this
 * reflectance face on. */
#define LUAR_CAUSTIC_ROUGHNESS 0.35F
#define LUAR_STRONG_METALLIC 0.5F
#define LUAR_STRONG_SPECULAR 0.2F

/* Indices of refraction whose ratio is this close to 1 make no interface. */
#define LUAR_MATCHED_IOR 1e-5F

typedef enum luar_material_flag {
    LUAR_LOBE_BITS = (1 << LUAR_LOBE_COUNT) - 1, /* its lobes, less those whose weight is always 0 */
    LUAR_SINGLE_SIDED = 1 << 11,
    LUAR_PROCEDURAL = 1 << 12, /* luar_material_is_mapped */
    LUAR_BUMPED = 1 << 13,
    LUAR_EMITS = 1 << 14,
    LUAR_GLOWS = 1 << 15, /* it has emission, but is not sampled as a light */
    LUAR_PARTLY_OPAQUE = 1 << 16,
    LUAR_TAKES_COLORS = 1 << 17,
    LUAR_CATCHES = 1 << 18,
    LUAR_CONSTANT_FRESNEL = 1 << 19,
    LUAR_USES_SHININESS = 1 << 20,  /* a program gives it; a constant is turned into ROUGHNESS here */
    LUAR_MAY_BE_SPECULAR = 1 << 21, /* some lobe may cast caustics */
    LUAR_INTERIOR_VARIES = 1 << 22, /* a program gives its ABSORPTION, IOR or DISPERSION */
    LUAR_PRINCIPLED = 1 << 23,
    LUAR_LAYERED = 1 << 24,
    LUAR_ANISOTROPIC = 1 << 25,
    LUAR_HAS_FILM = 1 << 26,
    LUAR_UNTINTED = 1 << 27, /* COLOR does not tint its glass */
    LUAR_MIXED = 1 << 28,
    LUAR_UNSEALED = 1 << 29, /* light that is refracted into it may leave some other way */
    LUAR_BLENDED = 1 << 30,  /* only at a hit: it is a part of a mix, and not the whole of it there */
} luar_material_flag;

typedef struct luar_material_record {
    union {
        float values[LUAR_FIRST_LAYER_CHANNEL];
        struct {
            float color[3];
            int32_t flags;
        };
        int32_t parts[2]; /* of a mix, by their numbers in the table */
    };
    float transmittance; /* the share of an unbent shadow ray that crosses it */
    const luar_material *source;
    size_t last_owner; /* who last listed its programs */
} luar_material_record;

luar_material_record luar_material_record_of(const luar_material *source); /* NULL is the default material */
/* Completes a mix that has its parts, its amount, and `programs` as its own list. */
void luar_mix_init(luar_mixed_material *mix, luar_program **programs);
/* Whether it may mirror its surroundings brightly, however blurred. */
bool luar_material_is_reflective(const luar_material_record *record);

/* The reflectance face on of a dielectric. */
#define LUAR_REFLECTANCE_OF_IOR(ior) (((ior)-1) / ((ior) + 1) * (((ior)-1) / ((ior) + 1)))
/* The microfacet width whose highlight has the peak of a Blinn-Phong exponent's is sqrt(2 / (n + 2)). */
#define LUAR_ROUGHNESS_OF_SHININESS(shininess, root) root(root(2 / ((shininess) + 2)))
#endif
