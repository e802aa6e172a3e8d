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

/* Of a surface whose function is negative inside, and the six sides of a box, the one that the point is
 * farthest outside. */
static inline luar_implicit implicit_within_box(luar_implicit surface, luar_box box, luar_vec3 p) {
    double slope = vec3_length(surface.gradient);
    luar_implicit outermost =
        slope > 0 ? (luar_implicit){surface.value / slope, vec3_scale(surface.gradient, 1 / slope)}
                  : (luar_implicit){.value = -INFINITY};
    for (int k = 0; k < 3; k++) {
        double below = box.min.axis[k] - p.axis[k];
        double above = p.axis[k] - box.max.axis[k];
        if (fmax(below, above) <= outermost.value) continue;
        outermost = (luar_implicit){.value = fmax(below, above)};
        outermost.gradient.axis[k] = above > below ? 1 : -1;
    }
    return outermost;
}
#endif
