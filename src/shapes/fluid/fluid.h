/* Particle water as a shape. It changes in place. */
#ifndef LUAR_SHAPES_FLUID_H
#define LUAR_SHAPES_FLUID_H
#include "geometry/shape.h"
#include "sim/fluid/fluid.h"

typedef struct luar_fluid_shape {
    luar_shape shape;
    luar_box bounds; /* kept here, since the simulation may be closed */
    luar_fluid *fluid;
} luar_fluid_shape;

static inline luar_fluid *fluid_of(const luar_shape *shape) {
    return ((const luar_fluid_shape *)shape)->fluid;
}
#endif
