/* Implicit functions of surfaces, in doubles, on which ray casts refine their hits. */
#ifndef LUAR_GEOMETRY_IMPLICIT_H
#define LUAR_GEOMETRY_IMPLICIT_H
#include "math/vector.h"

/* A function that is zero on a surface, at one point. Its sign and scale are arbitrary. */
typedef struct luar_implicit {
    double value;
    luar_vec3 gradient;
} luar_implicit;

static inline luar_implicit implicit_sphere(luar_vec3 center, double radius, luar_vec3 p) {
    luar_vec3 out = vec3_sub(p, center);
    return (luar_implicit){vec3_length(out) - radius, vec3_unit(out)};
}

static inline luar_implicit implicit_triangle(const luar_vec3 corners[3], luar_vec3 p) {
    luar_vec3 normal = vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
    return (luar_implicit){vec3_dot(normal, vec3_sub(p, corners[0])), normal};
}
#endif
