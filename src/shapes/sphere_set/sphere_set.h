/* A set of spheres as a shape. */
#ifndef LUAR_SHAPES_SPHERE_SET_H
#define LUAR_SHAPES_SPHERE_SET_H
#include "geometry/shape.h"
#include "geometry/sphere_set.h"

typedef struct luar_sphere_set_shape {
    luar_shape shape;
    luar_sphere_set *sphere_set;
} luar_sphere_set_shape;

static inline luar_sphere_set *sphere_set_of(const luar_shape *shape) {
    return ((const luar_sphere_set_shape *)shape)->sphere_set;
}
#endif
