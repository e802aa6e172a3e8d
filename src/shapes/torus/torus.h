/* A torus about the y axis. */
#ifndef LUAR_SHAPES_TORUS_H
#define LUAR_SHAPES_TORUS_H
#include "geometry/shape.h"

typedef struct luar_torus {
    luar_shape shape;
    luar_vec3 center;
    double major, minor;
} luar_torus;
#endif
