/* The segments of tubes, in doubles, measured from their set's centre. */
#ifndef LUAR_SHAPES_SEGMENT_H
#define LUAR_SHAPES_SEGMENT_H
#include "geometry/implicit.h"
#include "shapes/tube_set/tube_set.h"

typedef struct tube_segment {
    luar_sphere_data ends[2];
    luar_vec3 axis; /* unit, or zero */
    double length;
    double sine, cosine; /* the parts of the cone's normal along its axis and across it */
} tube_segment;

/* As the kernels see it. */
static inline luar_sphere_data rounded_sphere(const luar_tube_set *set, size_t point) {
    return (luar_sphere_data){vec3_of(set->points[point]), fabsf(set->points[point][3])};
}

static inline luar_sphere_data exact_sphere(const luar_tube_set *set, size_t point) {
    if (!set->spheres) return rounded_sphere(set, point);
    return (luar_sphere_data){vec3_sub(set->spheres[point].center, set->center), set->spheres[point].radius};
}

static inline bool ends_tube(const luar_tube_set *set, size_t point) {
    return signbit(set->points[point][3]);
}

/* Where one sphere holds the other there is no cone, and the cosine is 0. */
static inline tube_segment segment_between(luar_sphere_data from, luar_sphere_data to) {
    luar_vec3 span = vec3_sub(to.center, from.center);
    double length = vec3_length(span), fall = from.radius - to.radius, scale = length > 0 ? 1 / length : 0;
    double sine = fabs(fall) < length ? fall / length : fall > 0 ? 1 : -1;
    return (tube_segment){{from, to}, vec3_scale(span, scale), length, sine, sqrt(1 - sine * sine)};
}

static inline tube_segment rounded_segment(const luar_tube_set *set, size_t segment) {
    return segment_between(rounded_sphere(set, segment), rounded_sphere(set, segment + 1));
}

/* The signed distance. */
static inline luar_implicit segment_implicit(const luar_tube_set *set, size_t segment, luar_vec3 p) {
    tube_segment s = segment_between(exact_sphere(set, segment), exact_sphere(set, segment + 1));
    luar_vec3 offset = vec3_sub(p, s.ends[0].center);
    double foot =
        s.cosine == 0
            ? -s.sine
            : (vec3_dot(offset, s.axis) - vec3_length(vec3_cross(offset, s.axis)) * s.sine / s.cosine) /
                  s.length;
    double share = foot < 0 ? 0 : foot > 1 ? 1 : foot;
    return implicit_sphere(vec3_along(s.ends[0].center, s.axis, share * s.length),
                           s.ends[0].radius + share * (s.ends[1].radius - s.ends[0].radius), p);
}

static inline luar_packed_direction pack_direction(luar_vec3 unit) {
    luar_packed_direction packed = 0;
    for (int k = 0; k < 3; k++)
        packed |= (uint32_t)(unit.axis[k] * LUAR_PACKED_ONE + (LUAR_PACKED_ONE + 0.5))
                  << LUAR_PACKED_BITS * k;
    return packed;
}

static inline luar_vec3 unpack_direction(luar_packed_direction packed) {
    luar_vec3 direction;
    for (int k = 0; k < 3; k++)
        direction.axis[k] = (int)(packed >> LUAR_PACKED_BITS * k) % (1 << LUAR_PACKED_BITS) - LUAR_PACKED_ONE;
    return vec3_unit(direction);
}
#endif
