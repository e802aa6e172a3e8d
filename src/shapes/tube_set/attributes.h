/* What varies along tubes, for shading. */
#ifndef LUAR_SHAPES_TUBE_ATTRIBUTES_H
#define LUAR_SHAPES_TUBE_ATTRIBUTES_H
#include "shading/surface.h"

void describe_segments(const luar_instance *instance, surface *s, unsigned bits) KERNEL(describe_segments);
#endif
