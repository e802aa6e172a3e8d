/* The parallelogram, which has no inside. */
#include "geometry/frame.h"
#include "geometry/motion.h"
#include "geometry/shape_ops.h"
#include "geometry/simple_shape.h"
#include "geometry/validate.h"
#include "shapes/quadrics/parallelogram.h"
#include "shapes/quadrics/quadrics.h"

static bool finish(luar_shape *shape, luar_error *error) {
    const luar_quad *quad = (const luar_quad *)shape;
    shape->solidity = LUAR_OPEN;
    if (!luar_validate_point(quad->corner, "corner", error) ||
        !luar_validate_direction(quad->u, "u", error) || !luar_validate_direction(quad->v, "v", error))
        return false;
    return vec3_length(vec3_cross(vec3_unit(quad->u), vec3_unit(quad->v))) > 1e-12 ||
           luar_fail(error, "u and v must not be parallel");
}

static bool emit_faces(const luar_shape *shape, luar_face_sink *sink) {
    const luar_quad *quad = (const luar_quad *)shape;
    return luar_emit_parallelogram(sink, quad->corner, quad->u, quad->v);
}

static bool move(luar_shape *shape, const luar_affine *by) {
    luar_quad *quad = (luar_quad *)shape;
    quad->corner = affine_point(by, quad->corner);
    quad->u = vec3_scale(quad->u, by->m[0][0]);
    quad->v = vec3_scale(quad->v, by->m[0][0]);
    return true;
}

static double max_coordinate(const luar_shape *shape) {
    const luar_quad *quad = (const luar_quad *)shape;
    return vec3_magnitude(quad->corner) + vec3_magnitude(quad->u) + vec3_magnitude(quad->v);
}

static luar_affine pose(const luar_shape *shape) {
    const luar_quad *quad = (const luar_quad *)shape;
    return luar_affine_frame(quad->u, quad->v, vec3_unit(vec3_cross(quad->u, quad->v)), quad->corner);
}

static luar_affine motion(const luar_shape *from, const luar_shape *to) {
    return luar_motion_of_poses(pose(from), pose(to));
}

_Static_assert(sizeof(luar_quad) <= sizeof(luar_simple_shape), "it can be copied");

const luar_shape_ops luar_quad_ops = {
    .finish = finish,
    .faces = emit_faces,
    .simple_size = sizeof(luar_quad),
    .move = move,
    .max_coordinate = max_coordinate,
    .motion = motion,
};
