/* Plain shapes are small, and point to nothing but their material. A copy can stand for one anywhere. */
#ifndef LUAR_PLAIN_H
#define LUAR_PLAIN_H
#include "geometry/shape.h"

typedef union luar_plain {
    luar_shape shape;
    luar_sphere sphere;
    luar_cuboid box;
    luar_quad quad;
    luar_cone cone;
    luar_torus torus;
} luar_plain;

size_t luar_plain_size(const luar_shape *shape); /* 0 for a shape that is not plain */
/* Moves a plain shape by changing its own fields, which leaves any pattern behind. Gives false when they
 * cannot express the move. */
bool luar_plain_move(luar_plain *moved, const luar_shape *shape, const luar_affine *by);
/* Whether it is plain, or plain and moved, and so small and near that no scene could find it out of reach. */
bool luar_shape_is_modest(const luar_shape *shape);
#endif
