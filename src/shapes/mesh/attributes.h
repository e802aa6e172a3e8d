/* The vertex attributes of meshes, for shading. */
#ifndef LUAR_SHAPES_ATTRIBUTES_H
#define LUAR_SHAPES_ATTRIBUTES_H
#include "shading/surface.h"

void describe_triangles(const luar_instance *instance, surface *s, unsigned bits) KERNEL(describe_triangles);
#endif
