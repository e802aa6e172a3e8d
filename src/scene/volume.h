/* A participating medium, as immutable plain data. */
#ifndef LUAR_VOLUME_H
#define LUAR_VOLUME_H
#include "tape/program.h"

#include <stdbool.h>

typedef enum luar_volume_field {
    LUAR_VOLUME_DENSITY,  /* extinction, for each unit of length in the world */
    LUAR_VOLUME_COLOR,    /* the single-scattering albedo */
    LUAR_VOLUME_EMISSION, /* radiance, for each unit of length */
    LUAR_VOLUME_FIELD_COUNT
} luar_volume_field;

typedef struct luar_volume {
    float values[LUAR_VOLUME_FIELD_COUNT][3];
    float anisotropy;                                /* Henyey and Greenstein's g */
    luar_program *programs[LUAR_VOLUME_FIELD_COUNT]; /* where set, gives the field's three values */
} luar_volume;

/* This allows NULL. */
static inline bool luar_volume_varies(const luar_volume *volume) {
    return volume && (volume->programs[LUAR_VOLUME_DENSITY] || volume->programs[LUAR_VOLUME_COLOR] ||
                      volume->programs[LUAR_VOLUME_EMISSION]);
}
#endif
