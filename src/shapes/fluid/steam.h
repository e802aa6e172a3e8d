/* The steam of particle water. */
#ifndef LUAR_SHAPES_STEAM_H
#define LUAR_SHAPES_STEAM_H
#include "trace/shape_kernels.h"

void cross_steam(const luar_instance *instance, const ray *rays, haze_segment *segments, int vectors)
    KERNEL(cross_steam);
#endif
