/* Simple shapes have a small, fixed size and point to nothing but their material, so they can be copied by
 * value. */
#ifndef LUAR_GEOMETRY_SIMPLE_SHAPE_H
#define LUAR_GEOMETRY_SIMPLE_SHAPE_H
#include "geometry/shape.h"

/* Room for any of them. */
typedef union luar_simple_shape {
    luar_shape shape;
    double fields[12];
} luar_simple_shape;

size_t luar_simple_size(const luar_shape *shape); /* 0 for a shape that is not simple */
/* Transforms a simple shape by changing its own fields, which does not move its texture. Returns false when
 * the fields cannot express the transform. */
bool luar_simple_move(luar_simple_shape *moved, const luar_shape *shape, const luar_affine *by);
/* A quick test that a simple shape, transformed or not, is well within LUAR_MAX_COORDINATE. */
bool luar_shape_is_surely_in_range(const luar_shape *shape);
#endif
