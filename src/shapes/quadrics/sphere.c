/* The sphere. */
#include "geometry/distance/build.h"
#include "geometry/frame.h"
#include "geometry/motion.h"
#include "geometry/shape_ops.h"
#include "geometry/simple_shape.h"
#include "geometry/validate.h"

static bool finish(luar_shape *shape, luar_error *error) {
    const luar_sphere *sphere = (const luar_sphere *)shape;
    return luar_validate_point(sphere->center, "center", error) &&
           luar_validate_length(sphere->radius, "radius", error);
}

static luar_frame sphere_frame(const luar_sphere *sphere, const luar_affine *to_world) {
    return frame_scaled(to_world, vec3_all(sphere->radius), sphere->center);
}

static luar_quadric unit_sphere(const luar_frame *frame) {
    return frame_quadric(frame, (luar_quadric){.xx = 1, .yy = 1, .zz = 1, .c = -1});
}

static bool emit_faces(const luar_shape *shape, luar_face_sink *sink) {
    const luar_sphere *sphere = (const luar_sphere *)shape;
    luar_frame frame = sphere_frame(sphere, &sink->face.placement.to_world);
    luar_vec3 center = affine_column(&frame.to_world, 3), half;
    for (int i = 0; i < 3; i++) half.axis[i] = vec3_length(affine_row(&frame.to_world, i));
    sink->face.surface = term_of(unit_sphere(&frame));
    sink->face.bounds = (luar_box){vec3_sub(center, half), vec3_add(center, half)};
    return luar_emit_face(sink, LUAR_CHART_SPHERE, &frame.from_world);
}

static luar_cover write_region(luar_region *out, const luar_shape *shape, const luar_affine *to_world,
                               luar_box within, const luar_face *face) {
    (void)within, (void)face;
    luar_frame frame = sphere_frame((const luar_sphere *)shape, to_world);
    return luar_region_write_quadric(out, unit_sphere(&frame));
}

static bool move(luar_shape *shape, const luar_affine *by) {
    luar_sphere *sphere = (luar_sphere *)shape;
    sphere->center = affine_point(by, sphere->center);
    sphere->radius *= by->m[0][0];
    return true;
}

static double max_coordinate(const luar_shape *shape) {
    const luar_sphere *sphere = (const luar_sphere *)shape;
    return vec3_magnitude(sphere->center) + sphere->radius;
}

static luar_affine pose(const luar_shape *shape) {
    const luar_sphere *sphere = (const luar_sphere *)shape;
    return luar_upright_pose(sphere->center, vec3_all(sphere->radius));
}

static luar_affine motion(const luar_shape *from, const luar_shape *to) {
    return luar_motion_of_poses(pose(from), pose(to));
}

static bool add_distance(const luar_shape *shape, luar_distance_sink *sink) {
    const luar_sphere *sphere = (const luar_sphere *)shape;
    return luar_add_ball_distance(sink, sphere->center, sphere->radius);
}

_Static_assert(sizeof(luar_sphere) <= sizeof(luar_simple_shape), "it can be copied");

const luar_shape_ops luar_sphere_ops = {
    .finish = finish,
    .faces = emit_faces,
    .region = write_region,
    .simple_size = sizeof(luar_sphere),
    .move = move,
    .max_coordinate = max_coordinate,
    .motion = motion,
    .distance = add_distance,
};
