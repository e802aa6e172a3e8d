/* The shapes whose faces are clipped quadrics, and which so need no kernels of their own. Spheres, boxes and
 * cones are in geometry/shape.h. */
#ifndef LUAR_SHAPES_QUADRICS_H
#define LUAR_SHAPES_QUADRICS_H
#include "geometry/shape.h"

typedef struct luar_plane {
    luar_shape shape;
    luar_vec3 point, normal;
} luar_plane;

typedef struct luar_quad {
    luar_shape shape;
    luar_vec3 corner, u, v;
} luar_quad;

typedef struct luar_quadric_shape {
    luar_shape shape;
    luar_quadric quadric;
} luar_quadric_shape;
#endif
