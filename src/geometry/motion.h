/* Interpolates between two poses of a shape, for motion blur. */
#ifndef LUAR_MOTION_H
#define LUAR_MOTION_H
#include "geometry/shape.h"

/* The transform from `from` to `to`, if they are one shape in two places or simple shapes of one kind. */
bool luar_motion_between(const luar_shape *from, const luar_shape *to, luar_affine *motion);
/* A pose maps a unit shape to where it stands. */
luar_affine luar_upright_pose(luar_vec3 center, luar_vec3 size);
luar_affine luar_motion_of_poses(luar_affine from, luar_affine to);
/* Takes one point to the other, and turns the shortest way from one direction to the other. */
luar_affine luar_motion_of_arrow(luar_vec3 from, luar_vec3 from_direction, luar_vec3 to,
                                 luar_vec3 to_direction);
/* Replaces a transform by its square root. A reflection or a half turn has none. */
bool luar_motion_halve(luar_affine *motion);
luar_affine luar_motion_repeat(luar_affine motion, unsigned times);
#endif
