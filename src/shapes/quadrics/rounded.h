/* Boxes and cones with rounded edges: all that a ball of radius `round` can reach within the sharp shape. */
#ifndef LUAR_SHAPES_ROUNDED_H
#define LUAR_SHAPES_ROUNDED_H
#include "shapes/torus/torus.h"

typedef struct luar_round_box {
    luar_cuboid sharp;
    double round;
} luar_round_box;

typedef struct luar_round_cone {
    luar_cone sharp;
    double round;
    /* Set by luar_shape_finish: the tori of the two edges, with y along the axis from `from`. A major radius
     * of 0 makes that end a sphere. */
    luar_torus edges[2];
} luar_round_cone;

/* Fails unless `round` is positive and at most `most`. One that is within rounding of that becomes it. */
bool luar_validate_round(double *round, double most, luar_error *error);
#endif
