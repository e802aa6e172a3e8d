/* Lights that are not shapes. */
#ifndef LUAR_LIGHT_H
#define LUAR_LIGHT_H
#include "math/vector.h"

#include <stdbool.h>

typedef enum luar_light_kind {
    LUAR_LIGHT_POINT,
    LUAR_LIGHT_SPOT,
    LUAR_LIGHT_AREA,
    LUAR_LIGHT_SUN
} luar_light_kind;

typedef struct luar_light {
    luar_light_kind kind;
    luar_vec3 position;
    luar_vec3 direction; /* unit: where a spot or an area faces, or towards the sun */
    luar_vec3 color;     /* times the intensity */
    double angle;        /* degrees across a spot's whole cone, or the sun's disc */
    double softness;     /* the share of a spot's angle over which it fades, from 0 to 1 */
    /* Irradiance from a point or spot is color / (flat + square * distance^2): 0 and 1 in nature. */
    double falloff_flat, falloff_square;
    double radius; /* of a point or spot */
    luar_vec3
        edges[2]; /* of an area, which is centred on `position`; their cross product is along `direction` */
    bool is_visible; /* the camera sees an area, or a sun's disc */
} luar_light;

/* As seen from in front. 0 for a light of no size, and for a sun. */
static inline double luar_light_area(const luar_light *light) {
    return light->kind == LUAR_LIGHT_AREA ? vec3_length(vec3_cross(light->edges[0], light->edges[1]))
                                          : LUAR_PI * light->radius * light->radius;
}
#endif
