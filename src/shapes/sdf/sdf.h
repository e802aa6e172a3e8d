/* A shape that a compiled function defines. */
#ifndef LUAR_SHAPES_SDF_H
#define LUAR_SHAPES_SDF_H
#include "geometry/shape.h"

/* A signed distance field. `gradient` gives the distance's three derivatives. */
typedef struct luar_sdf {
    luar_shape shape;
    luar_box bounds;
    luar_program *distance, *gradient;
} luar_sdf;
#endif
