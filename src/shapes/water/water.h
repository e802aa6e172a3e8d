/* All that is below the surface of rippling water. The surface changes in place. */
#ifndef LUAR_SHAPES_WATER_H
#define LUAR_SHAPES_WATER_H
#include "geometry/shape.h"
#include "sim/water/water.h"

typedef struct luar_water_shape {
    luar_shape shape;
    luar_box bounds; /* kept here, since the simulation may be closed */
    luar_water *water;
} luar_water_shape;

static inline luar_water *water_of(const luar_shape *shape) {
    return ((const luar_water_shape *)shape)->water;
}
#endif
