/* Lights that are not shapes. */
#ifndef LUAR_LIGHT_H
#define LUAR_LIGHT_H
#include "math/vector.h"

#include <stdbool.h>

typedef enum luar_light_kind { LUAR_LIGHT_POINT, LUAR_LIGHT_SPOT, LUAR_LIGHT_SUN } luar_light_kind;

typedef struct luar_light {
    luar_light_kind kind;
    luar_vec3 position;
    luar_vec3 direction; /* unit: where a spot points, or towards the sun */
    luar_vec3 color;     /* times the intensity */
    double angle;        /* degrees across a spot's whole cone, or the sun's disc */
    double softness;     /* the share of a spot's angle over which it fades, from 0 to 1 */
    /* Irradiance from a point or spot is color / (flat + square * distance^2): 0 and 1 in nature. */
    double falloff_flat, falloff_square;
    bool is_visible; /* the camera sees a sun's disc */
} luar_light;
#endif
