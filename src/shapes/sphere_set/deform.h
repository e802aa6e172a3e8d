/* New versions of a sphere set, on the terms of geometry/mesh/deform.h. */
#ifndef LUAR_SPHERE_SET_DEFORM_H
#define LUAR_SPHERE_SET_DEFORM_H
#include "geometry/sphere_set.h"
#include "math/array.h"

/* What is NULL or 0 stays as it was. The numbers are finite, and radii are positive. */
typedef struct luar_sphere_changes {
    const luar_array *centers, *radii;
    double radius; /* for all */
} luar_sphere_changes;

/* Completes a set that is zeros, but for `colors` if those are new. */
bool luar_sphere_set_update(luar_sphere_set *set, luar_sphere_set *from, luar_sphere_changes changes,
                            luar_effort effort, luar_error *error);
bool luar_sphere_set_blend(luar_sphere_set *set, luar_sphere_set *from, luar_sphere_set *to, double share,
                           luar_effort effort, luar_error *error);
#endif
