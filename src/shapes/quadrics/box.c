/* The box. */
#include "geometry/distance/build.h"
#include "geometry/frame.h"
#include "geometry/motion.h"
#include "geometry/shape_ops.h"
#include "geometry/simple_shape.h"
#include "geometry/validate.h"
#include "shapes/quadrics/parallelogram.h"

static bool finish(luar_shape *shape, luar_error *error) {
    const luar_cuboid *box = (const luar_cuboid *)shape;
    shape->face_count = 6;
    return luar_validate_point(box->center, "center", error) &&
           luar_validate_length(box->size.x, "size", error) &&
           luar_validate_length(box->size.y, "size", error) &&
           luar_validate_length(box->size.z, "size", error);
}

bool luar_emit_box_sides(luar_face_sink *sink, const luar_cuboid *box, luar_vec3 flat) {
    /* The u and v of each face: seen from outside, a picture on the four walls stands upright. */
    static const luar_vec3 sides[6][2] = {{{{0, 0, -1}}, {{0, 1, 0}}}, {{{0, 0, 1}}, {{0, 1, 0}}},
                                          {{{1, 0, 0}}, {{0, 0, -1}}}, {{{1, 0, 0}}, {{0, 0, 1}}},
                                          {{{1, 0, 0}}, {{0, 1, 0}}},  {{{-1, 0, 0}}, {{0, 1, 0}}}};
    luar_affine to_whole = luar_affine_scaling(box->size), to_flat = luar_affine_scaling(flat);
    for (int i = 0; i < 6; i++) {
        luar_vec3 u = affine_direction(&to_flat, sides[i][0]), v = affine_direction(&to_flat, sides[i][1]);
        if (vec3_magnitude(u) == 0 || vec3_magnitude(v) == 0) continue;
        for (int k = 0; k < 2; k++)
            sink->face.uv_margin[k] =
                (float)(0.5 - 0.5 * vec3_dot(sides[i][k], flat) / vec3_dot(sides[i][k], box->size));
        luar_vec3 across = affine_direction(&to_whole, vec3_cross(sides[i][0], sides[i][1]));
        if (!luar_emit_parallelogram(sink, vec3_along(box->center, vec3_sub(across, vec3_add(u, v)), 0.5), u,
                                     v))
            return false;
    }
    return true;
}

static bool emit_faces(const luar_shape *shape, luar_face_sink *sink) {
    const luar_cuboid *box = (const luar_cuboid *)shape;
    return luar_emit_box_sides(sink, box, box->size);
}

static luar_cover write_region(luar_region *out, const luar_shape *shape, const luar_affine *to_world,
                               luar_box within, const luar_face *face) {
    (void)within, (void)face;
    const luar_cuboid *box = (const luar_cuboid *)shape;
    luar_frame frame = frame_scaled(to_world, box->size, vec3_along(box->center, box->size, -0.5));
    luar_term terms[7];
    terms[0] = (luar_term){.kind = LUAR_TERM_ALL, .size = 7};
    for (int axis = 0; axis < 3; axis++) luar_unit_slab(&terms[1 + 2 * axis], &frame, axis, vec3_all(0.5));
    return luar_region_write(out, terms);
}

static bool move(luar_shape *shape, const luar_affine *by) {
    luar_cuboid *box = (luar_cuboid *)shape;
    box->center = affine_point(by, box->center);
    box->size = vec3_scale(box->size, by->m[0][0]);
    return true;
}

static double max_coordinate(const luar_shape *shape) {
    const luar_cuboid *box = (const luar_cuboid *)shape;
    return vec3_magnitude(box->center) + vec3_magnitude(box->size);
}

static luar_affine pose(const luar_shape *shape) {
    const luar_cuboid *box = (const luar_cuboid *)shape;
    return luar_upright_pose(box->center, box->size);
}

static luar_affine motion(const luar_shape *from, const luar_shape *to) {
    return luar_motion_of_poses(pose(from), pose(to));
}

static bool add_distance(const luar_shape *shape, luar_distance_sink *sink) {
    const luar_cuboid *box = (const luar_cuboid *)shape;
    sink->to_world = frame_scaled(&sink->to_world, box->size, box->center).to_world;
    luar_vec3 size = luar_take_stretch(sink, false);
    return luar_add_distance(sink, LUAR_DISTANCE_BOX, LUAR_SIZES(size.x / 2, size.y / 2, size.z / 2));
}

_Static_assert(sizeof(luar_cuboid) <= sizeof(luar_simple_shape), "it can be copied");

const luar_shape_ops luar_box_ops = {
    .finish = finish,
    .faces = emit_faces,
    .region = write_region,
    .simple_size = sizeof(luar_cuboid),
    .move = move,
    .max_coordinate = max_coordinate,
    .motion = motion,
    .distance = add_distance,
};
