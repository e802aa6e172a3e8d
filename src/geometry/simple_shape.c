#include "geometry/simple_shape.h"

#include "geometry/shape_ops.h"

#include <string.h>

size_t luar_simple_size(const luar_shape *shape) { return shape_ops(shape)->simple_size; }

/* Whether it only scales, alike on every axis, and translates. */
static bool keeps_directions(const luar_affine *by) {
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            if (by->m[i][j] != (i == j ? by->m[0][0] : 0)) return false;
    return by->m[0][0] > 0;
}

bool luar_simple_move(luar_simple_shape *moved, const luar_shape *shape, const luar_affine *by) {
    size_t size = luar_simple_size(shape);
    if (size == 0 || !keeps_directions(by)) return false;
    memcpy(moved, shape, size);
    luar_error error;
    return shape_ops(shape)->move(&moved->shape, by) && luar_shape_finish(&moved->shape, &error);
}

/* An upper bound, which is infinite for a shape that is not simple. */
static double max_coordinate(const luar_shape *shape) {
    if (luar_simple_size(shape) > 0) return shape_ops(shape)->max_coordinate(shape);
    if (shape->kind != LUAR_SHAPE_MOVED) return INFINITY;
    const luar_wrapper *moved = (const luar_wrapper *)shape;
    double stretch = 0;
    for (int j = 0; j < 3; j++) stretch += vec3_magnitude(affine_column(&moved->to_parent, j));
    return stretch * max_coordinate(moved->inner) + vec3_magnitude(affine_column(&moved->to_parent, 3));
}

bool luar_shape_is_surely_in_range(const luar_shape *shape) {
    return max_coordinate(shape) < LUAR_MAX_COORDINATE / 4;
}
