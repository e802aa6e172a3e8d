/* A bounding cylinder around a vector of rays, for culling many objects at once. */
#ifndef LUAR_MATH_BOUNDING_CYLINDER_H
#define LUAR_MATH_BOUNDING_CYLINDER_H
#include "math/v3.h"

/* Its axis is one of the rays, which is in every lane. */
typedef struct bounding_cylinder {
    v3 origin, direction;
    float from, to, radius;
} bounding_cylinder;

/* Holds the rays in `lanes`, of which there is at least one, each between its finite `from` and `to`. */
INLINE bounding_cylinder cylinder_around(v3 origin, v3 direction, vfloat from, vfloat to, vmask lanes) {
    bounding_cylinder bound = {v3_lane(origin, first_lane(lanes)), v3_lane(direction, first_lane(lanes)),
                               vlowest(vselect(lanes, from, INFINITY)),
                               -vlowest(vselect(lanes, -to, INFINITY)), 0};
    v3 origin_offset = v3_sub(origin, bound.origin), direction_offset = v3_sub(direction, bound.direction);
    v3 at_first = v3_along(origin_offset, direction_offset, from),
       at_last = v3_along(origin_offset, direction_offset, to);
    vfloat spread = vmax(v3_dot(at_first, at_first), v3_dot(at_last, at_last));
    bound.radius = sqrtf(-vlowest(vselect(lanes, -spread, 0)));
    return bound;
}

/* The slab test: narrows a ray's interval to where one coordinate is between `low` and `high`.
 */
INLINE void clip_to_slab(vfloat origin, vfloat inverse_direction, vfloat low, vfloat high, vfloat *from,
                         vfloat *to) {
    vfloat a = (low - origin) * inverse_direction, b = (high - origin) * inverse_direction;
    *from = vmax(vmin(a, b), *from);
    *to = vmin(vmax(a, b), *to);
}

INLINE v3 inverse_direction_of(v3 direction) {
    v3 inverse_direction;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        inverse_direction.axis[i] = 1 / (direction.axis[i] + vcopysign(wide(1e-12F), direction.axis[i]));
    return inverse_direction;
}
#endif
