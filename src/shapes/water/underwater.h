/* Light under both kinds of water, in Whitted's model. */
#ifndef LUAR_SHAPES_UNDERWATER_H
#define LUAR_SHAPES_UNDERWATER_H
#include "trace/shape_kernels.h"

shadow_filter filter_water_shadows KERNEL(filter_water_shadows), filter_fluid_shadows
    KERNEL(filter_fluid_shadows);
#endif
