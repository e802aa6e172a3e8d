/* The coordinates in which a primitive is simplest. */
#ifndef LUAR_FRAME_H
#define LUAR_FRAME_H
#include "geometry/quadric.h"

typedef struct luar_frame {
    luar_affine to_world, from_world;
} luar_frame;

static inline luar_frame frame_of(const luar_affine *to_world) {
    return (luar_frame){*to_world, luar_affine_inverse(to_world)};
}
/* The frame with these axes and this origin in a shape's own coordinates. */
static inline luar_frame frame_within(const luar_affine *to_world, luar_vec3 x, luar_vec3 y, luar_vec3 z,
                                      luar_vec3 origin) {
    luar_affine local = luar_affine_frame(x, y, z, origin), whole = luar_affine_multiply(to_world, &local);
    return frame_of(&whole);
}
static inline luar_frame frame_scaled(const luar_affine *to_world, luar_vec3 scale, luar_vec3 origin) {
    return frame_within(to_world, vec3(scale.x, 0, 0), vec3(0, scale.y, 0), vec3(0, 0, scale.z), origin);
}

/* With y as given, and unit x and z across it. They are the usual ones when y points up. */
static inline luar_frame frame_about(const luar_affine *to_world, luar_vec3 y, luar_vec3 origin) {
    luar_vec3 up = vec3_unit(y);
    luar_vec3 z = vec3_unit(vec3_cross(fabs(up.x) < 0.9 ? vec3(1, 0, 0) : vec3(0, 0, -up.x), up));
    return frame_within(to_world, vec3_cross(up, z), y, z, origin);
}

/* In world coordinates, and normalized. */
static inline luar_quadric frame_quadric(const luar_frame *frame, luar_quadric q) {
    q = luar_quadric_through(&q, &frame->from_world, affine_point(&frame->to_world, q.center));
    return luar_quadric_normalized(&q);
}
/* The plane through a point of the frame that faces along one of its axes, or for a negative sign
 * against it. */
static inline luar_quadric frame_plane(const luar_frame *frame, luar_vec3 point, int axis, double sign) {
    return luar_quadric_plane(affine_point(&frame->to_world, point),
                              vec3_scale(affine_row(&frame->from_world, axis), sign));
}
#endif
