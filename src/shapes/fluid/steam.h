/* The steam of particle water. */
#ifndef LUAR_SHAPES_STEAM_H
#define LUAR_SHAPES_STEAM_H
#include "trace/shape_kernels.h"

void cross_steam(const luar_instance *instance, const ray *r, haze_segment *segment, haze_distance wanted)
    KERNEL(cross_steam);
#endif
