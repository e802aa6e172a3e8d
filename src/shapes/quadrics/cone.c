/* The cone and the cylinder, open or closed. */
#include "geometry/distance/build.h"
#include "geometry/frame.h"
#include "geometry/motion.h"
#include "geometry/shape_ops.h"
#include "geometry/simple_shape.h"
#include "geometry/validate.h"
#include "shapes/quadrics/revolution.h"

enum { MAX_BANDS = 3 };

static bool finish(luar_shape *shape, luar_error *error) {
    const luar_cone *cone = (const luar_cone *)shape;
    if (cone->open)
        shape->solidity = LUAR_OPEN;
    else
        shape->face_count = MAX_BANDS;
    if (!luar_validate_point(cone->from, "from", error) || !luar_validate_point(cone->to, "to", error))
        return false;
    if (vec3_length(vec3_sub(cone->to, cone->from)) < LUAR_MIN_LENGTH)
        return luar_fail(error, "from and to must be different points");
    bool starts_at_apex = cone->from_radius == 0 && cone->to_radius != 0;
    return (starts_at_apex || luar_validate_length(cone->from_radius, "radius", error)) &&
           (cone->to_radius == 0 || luar_validate_length(cone->to_radius, "top_radius", error));
}

static luar_revolution revolution_of(const luar_shape *shape, const luar_affine *to_world,
                                     luar_band bands[MAX_BANDS]) {
    const luar_cone *cone = (const luar_cone *)shape;
    luar_profile_point from = {cone->from_radius, 0}, to = {cone->to_radius, 1};
    double widening = to.radius - from.radius;
    luar_band *end = bands;
    if (!cone->open && from.radius > 0) *end++ = (luar_band){.from = {0, 0}, .to = from};
    *end++ = (luar_band){from, to, 2 * from.radius * widening, widening * widening};
    if (!cone->open && to.radius > 0) *end++ = (luar_band){.from = to, .to = {0, 1}};
    return (luar_revolution){frame_about(to_world, vec3_sub(cone->to, cone->from), cone->from), bands, end};
}

static bool emit_faces(const luar_shape *shape, luar_face_sink *sink) {
    luar_band bands[MAX_BANDS];
    return luar_emit_revolution(sink, revolution_of(shape, &sink->face.placement.to_world, bands), false);
}

static luar_cover write_region(luar_region *out, const luar_shape *shape, const luar_affine *to_world,
                               luar_box within, const luar_face *face) {
    (void)face;
    luar_band bands[MAX_BANDS];
    return luar_write_revolution(out, revolution_of(shape, to_world, bands), within, NULL);
}

static luar_affine motion(const luar_shape *from, const luar_shape *to) {
    const luar_cone *a = (const luar_cone *)from, *b = (const luar_cone *)to;
    return luar_motion_of_arrow(a->from, vec3_sub(a->to, a->from), b->from, vec3_sub(b->to, b->from));
}

static bool move(luar_shape *shape, const luar_affine *by) {
    luar_cone *cone = (luar_cone *)shape;
    if (by->m[0][0] != 1) return false; /* `motion` could not recover a scale from the fields */
    cone->from = affine_point(by, cone->from);
    cone->to = affine_point(by, cone->to);
    return true;
}

static double max_coordinate(const luar_shape *shape) {
    const luar_cone *cone = (const luar_cone *)shape;
    return vec3_magnitude(cone->from) + vec3_magnitude(cone->to) + cone->from_radius + cone->to_radius;
}

static bool add_distance(const luar_shape *shape, luar_distance_sink *sink) {
    const luar_cone *cone = (const luar_cone *)shape;
    luar_vec3 half = vec3_scale(vec3_sub(cone->to, cone->from), 0.5);
    luar_place_distance(sink, vec3_add(cone->from, half), half);
    luar_vec3 stretch = luar_take_stretch(sink, true);
    return luar_add_distance(sink, LUAR_DISTANCE_CONE,
                             LUAR_SIZES(stretch.x * cone->from_radius, stretch.x * cone->to_radius,
                                        stretch.y * vec3_length(half)));
}

_Static_assert(sizeof(luar_cone) <= sizeof(luar_simple_shape), "it can be copied");

const luar_shape_ops luar_cone_ops = {
    .finish = finish,
    .faces = emit_faces,
    .region = write_region,
    .simple_size = sizeof(luar_cone),
    .move = move,
    .max_coordinate = max_coordinate,
    .motion = motion,
    .distance = add_distance,
};
