/* Points, directions and boxes in double precision, as scenes describe them. */
#ifndef LUAR_VECTOR_H
#define LUAR_VECTOR_H
#include "luar.h"

#include <math.h>
#include <stdbool.h>

#define LUAR_PI 3.14159265358979323846

typedef union luar_vec3 {
    struct {
        double x, y, z;
    };
    double axis[3];
} luar_vec3;

static inline luar_vec3 vec3(double x, double y, double z) { return (luar_vec3){{x, y, z}}; }
static inline luar_vec3 vec3_all(double value) { return vec3(value, value, value); }
static inline luar_vec3 vec3_of(const float xyz[3]) { return vec3(xyz[0], xyz[1], xyz[2]); }
static inline luar_vec3 vec3_of_xyz(luar_xyz v) { return vec3(v.x, v.y, v.z); }
static inline luar_xyz vec3_to_xyz(luar_vec3 v) { return (luar_xyz){v.x, v.y, v.z}; }
static inline luar_vec3 vec3_add(luar_vec3 a, luar_vec3 b) { return vec3(a.x + b.x, a.y + b.y, a.z + b.z); }
static inline luar_vec3 vec3_sub(luar_vec3 a, luar_vec3 b) { return vec3(a.x - b.x, a.y - b.y, a.z - b.z); }
static inline luar_vec3 vec3_scale(luar_vec3 a, double s) { return vec3(a.x * s, a.y * s, a.z * s); }
static inline double vec3_dot(luar_vec3 a, luar_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double vec3_length(luar_vec3 a) { return sqrt(vec3_dot(a, a)); }
static inline luar_vec3 vec3_unit(luar_vec3 a) { return vec3_scale(a, 1 / vec3_length(a)); }
static inline luar_vec3 vec3_along(luar_vec3 from, luar_vec3 direction, double t) {
    return vec3_add(from, vec3_scale(direction, t));
}
static inline luar_vec3 vec3_cross(luar_vec3 a, luar_vec3 b) {
    return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
static inline luar_vec3 vec3_min(luar_vec3 a, luar_vec3 b) {
    return vec3(a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y, a.z < b.z ? a.z : b.z);
}
static inline luar_vec3 vec3_max(luar_vec3 a, luar_vec3 b) {
    return vec3(a.x > b.x ? a.x : b.x, a.y > b.y ? a.y : b.y, a.z > b.z ? a.z : b.z);
}
/* A point's offset from the nearest point of a segment, given its offset from the segment's start. */
static inline luar_vec3 vec3_from_segment(luar_vec3 offset, luar_vec3 segment) {
    double along = vec3_dot(offset, segment), square = vec3_dot(segment, segment);
    return vec3_along(offset, segment, along <= 0 ? 0 : along >= square ? -1 : -along / square);
}
/* The largest coordinate, without its sign: the scale of a point's rounding error. */
static inline double vec3_magnitude(luar_vec3 a) { return fmax(fabs(a.x), fmax(fabs(a.y), fabs(a.z))); }
static inline bool vec3_is_finite(luar_vec3 a) { return isfinite(a.x) && isfinite(a.y) && isfinite(a.z); }

/* Sides may be infinite. A box is empty when min exceeds max on some axis. */
typedef struct luar_box {
    luar_vec3 min, max;
} luar_box;

static inline luar_box box_empty(void) { return (luar_box){vec3_all(INFINITY), vec3_all(-INFINITY)}; }
static inline luar_box box_everything(void) { return (luar_box){vec3_all(-INFINITY), vec3_all(INFINITY)}; }
static inline luar_box box_around(luar_vec3 center, luar_vec3 reach) {
    return (luar_box){vec3_sub(center, reach), vec3_add(center, reach)};
}
static inline bool box_is_empty(luar_box b) {
    return b.min.x > b.max.x || b.min.y > b.max.y || b.min.z > b.max.z;
}
static inline bool box_is_finite(luar_box b) { return vec3_is_finite(b.min) && vec3_is_finite(b.max); }
static inline luar_vec3 box_center(luar_box b) { return vec3_scale(vec3_add(b.min, b.max), 0.5); }
static inline luar_box box_with_point(luar_box b, luar_vec3 p) {
    return (luar_box){vec3_min(b.min, p), vec3_max(b.max, p)};
}
static inline luar_vec3 box_nearest(luar_box b, luar_vec3 p) { return vec3_min(vec3_max(p, b.min), b.max); }
/* Like their overlap, but never empty: a box that is just outside lands on the side of `limits`. */
static inline luar_box box_clamped(luar_box b, luar_box limits) {
    return (luar_box){box_nearest(limits, b.min), box_nearest(limits, b.max)};
}
static inline luar_box box_union(luar_box a, luar_box b) {
    return (luar_box){vec3_min(a.min, b.min), vec3_max(a.max, b.max)};
}
static inline luar_box box_overlap(luar_box a, luar_box b) {
    luar_box overlap = {vec3_max(a.min, b.min), vec3_min(a.max, b.max)};
    return box_is_empty(overlap) ? box_empty() : overlap;
}
#endif
