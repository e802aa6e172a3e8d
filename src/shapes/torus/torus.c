/* The torus, in doubles. */
#include "shapes/torus/torus.h"
#include "geometry/distance/build.h"
#include "geometry/frame.h"
#include "geometry/motion.h"
#include "geometry/shape_ops.h"
#include "geometry/simple_shape.h"
#include "geometry/validate.h"

static bool finish(luar_shape *shape, luar_error *error) {
    const luar_torus *torus = (const luar_torus *)shape;
    return luar_validate_point(torus->center, "center", error) &&
           luar_validate_length(torus->major, "major", error) &&
           luar_validate_length(torus->minor, "minor", error);
}

static bool emit_faces(const luar_shape *shape, luar_face_sink *sink) {
    const luar_torus *torus = (const luar_torus *)shape;
    luar_frame frame = frame_scaled(&sink->face.placement.to_world, vec3_all(torus->major), torus->center);
    return luar_emit_body(sink, shape, LUAR_CHART_TORUS, &frame.from_world);
}

static luar_box bounds(const luar_shape *shape, const luar_affine *to_world) {
    const luar_torus *torus = (const luar_torus *)shape;
    luar_vec3 center = affine_point(to_world, torus->center), half;
    for (int i = 0; i < 3; i++) {
        luar_vec3 row = affine_row(to_world, i);
        half.axis[i] = torus->major * hypot(row.x, row.z) + torus->minor * vec3_length(row);
    }
    return (luar_box){vec3_sub(center, half), vec3_add(center, half)};
}

static luar_box box(const luar_shape *shape) {
    luar_affine identity = affine_identity();
    return bounds(shape, &identity);
}

static bool contains(const luar_shape *shape, luar_vec3 p, luar_effort effort, bool *inside,
                     luar_error *error) {
    (void)effort, (void)error;
    const luar_torus *torus = (const luar_torus *)shape;
    p = vec3_sub(p, torus->center);
    *inside = hypot(hypot(p.x, p.z) - torus->major, p.y) <= torus->minor;
    return true;
}

/* A torus is the same however it is turned about its axis, so compare where the axis and the ring are. */
static bool coincides(const luar_shape *first, const luar_shape *second, const luar_affine *b_to_a,
                      double tolerance) {
    const luar_torus *a = (const luar_torus *)first, *b = (const luar_torus *)second;
    double scale = luar_affine_uniform_scale(b_to_a);
    luar_vec3 axis = affine_column(b_to_a, 1);
    return fabs(scale * b->major - a->major) + fabs(scale * b->minor - a->minor) +
               hypot(axis.x, axis.z) * b->major +
               vec3_length(vec3_sub(affine_point(b_to_a, b->center), a->center)) <=
           tolerance;
}

static luar_implicit implicit(const luar_shape *shape, size_t item, luar_vec3 p) {
    (void)item;
    const luar_torus *torus = (const luar_torus *)shape;
    p = vec3_sub(p, torus->center);
    return implicit_sphere(vec3_scale(vec3_unit(vec3(p.x, 0, p.z)), torus->major), torus->minor, p);
}

/* There the centre line has radius 1, and the one parameter is the minor radius. */
static luar_affine to_unit(const luar_shape *shape, float parameters[LUAR_ANALYTIC_PARAMETERS]) {
    const luar_torus *torus = (const luar_torus *)shape;
    parameters[0] = (float)(torus->minor / torus->major);
    luar_affine shrink = luar_affine_scaling(vec3_all(1 / torus->major)),
                shift = luar_affine_translation(vec3_scale(torus->center, -1));
    return luar_affine_multiply(&shrink, &shift);
}

static bool move(luar_shape *shape, const luar_affine *by) {
    luar_torus *torus = (luar_torus *)shape;
    torus->center = affine_point(by, torus->center);
    torus->major *= by->m[0][0];
    torus->minor *= by->m[0][0];
    return true;
}

static double max_coordinate(const luar_shape *shape) {
    const luar_torus *torus = (const luar_torus *)shape;
    return vec3_magnitude(torus->center) + torus->major + torus->minor;
}

static luar_affine pose(const luar_shape *shape) {
    const luar_torus *torus = (const luar_torus *)shape;
    return luar_upright_pose(torus->center, vec3_all(torus->major));
}

static luar_affine motion(const luar_shape *from, const luar_shape *to) {
    return luar_motion_of_poses(pose(from), pose(to));
}

static bool add_distance(const luar_shape *shape, luar_distance_sink *sink) {
    const luar_torus *torus = (const luar_torus *)shape;
    luar_place_distance(sink, torus->center, vec3(0, 1, 0));
    return luar_add_distance(sink, LUAR_DISTANCE_TORUS, LUAR_SIZES(torus->major, torus->minor));
}

_Static_assert(sizeof(luar_torus) <= sizeof(luar_simple_shape), "it can be copied");

const luar_shape_ops luar_torus_ops = {
    .finish = finish,
    .faces = emit_faces,
    .box = box,
    .bounds = bounds,
    .contains = contains,
    .coincides = coincides,
    .implicit = implicit,
    .to_unit = to_unit,
    .simple_size = sizeof(luar_torus),
    .move = move,
    .max_coordinate = max_coordinate,
    .motion = motion,
    .distance = add_distance,
};
