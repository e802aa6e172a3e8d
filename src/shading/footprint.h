/* The part of a surface that a sample stands for, over which textures are filtered. */
#ifndef LUAR_FOOTPRINT_H
#define LUAR_FOOTPRINT_H
#include "math/v3.h"
#include "tape/program.h"

typedef struct surface_footprint {
    /* The renderer sets these. */
    vfloat width;    /* of the ray's cone, at the hit */
    vfloat max_taps; /* as LUAR_INPUT_MAX_TAPS */
    /* Light sampling could have found this hit too. It reads emission unfiltered, and both must agree. */
    vmask needs_exact_emission;

    /* The axes of the ellipse that the cone cuts, each as changes of the inputs that LUAR_SLOPE_* count. */
    vfloat axes[2][LUAR_SLOPE_COUNT];
} surface_footprint;
#endif
