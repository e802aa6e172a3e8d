/* New versions of a sphere set, on the terms of geometry/mesh/deform.h. */
#ifndef LUAR_SPHERE_SET_DEFORM_H
#define LUAR_SPHERE_SET_DEFORM_H
#include "geometry/sphere_set.h"

/* Completes a set that is zeros but for any of `centers`, `colors`, and `radii` or else one `least_radius`
 * for all. The numbers are finite, and radii are positive. */
bool luar_sphere_set_update(luar_sphere_set *set, const luar_sphere_set *from, int threads,
                            luar_error *error);
/* A sphere that `jumps` stays where it starts. That may be NULL. */
bool luar_sphere_set_interpolate(luar_sphere_set *set, const luar_sphere_set *from, const luar_sphere_set *to,
                                 double share, const bool *jumps, int threads, luar_error *error);
#endif
