/* Steps through the two roots of a quadric. Every quadric is solved from the ray's closest approach to it,
 * which keeps floats accurate however far away the ray began. */
#ifndef LUAR_INTERSECTORS_ROOTS_H
#define LUAR_INTERSECTORS_ROOTS_H
#include "trace/accept.h"

/* The two crossings of a quadric, as steps from a point on the ray, and the lanes in which each counts. Every
 * lane offers its first at once, so that there is seldom a second round, or a branch to guess wrong. */
typedef struct roots {
    vfloat near_step, far_step;
    vmask near, far;
} roots;

INLINE roots roots_of(const ray *r, vmask live, vfloat middle, vfloat near, vfloat far) {
    return (roots){near, far, live & in_ray_range(r, middle + near), live & in_ray_range(r, middle + far)};
}
INLINE vfloat next_root(const roots *left) { return vselect(left->near, left->near_step, left->far_step); }
INLINE roots roots_after(const ray *r, const roots *left, vmask taken) {
    return (roots){left->near_step, left->far_step, no_lanes(),
                   left->near & left->far & ~taken & ray_is_active(r)};
}
#endif
