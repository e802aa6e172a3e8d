/* The signed distance field, in doubles. */
#include "shapes/sdf/sdf.h"
#include "base/stop.h"
#include "geometry/distance/build.h"
#include "geometry/frame.h"
#include "geometry/shape_ops.h"
#include "geometry/validate.h"
#include "scene/build/builder.h"
#include "tape/tape.h"

static bool finish(luar_shape *shape, luar_error *error) {
    const luar_sdf *field = (const luar_sdf *)shape;
    luar_box box = field->bounds;
    if (!luar_validate_point(box.min, "bounds", error) || !luar_validate_point(box.max, "bounds", error))
        return false;
    return (box.min.x < box.max.x && box.min.y < box.max.y && box.min.z < box.max.z) ||
           luar_fail(error, "bounds must be {min, max}, with min below max on every axis");
}

static luar_box box(const luar_shape *shape) { return ((const luar_sdf *)shape)->bounds; }

static bool emit_faces(const luar_shape *shape, luar_face_sink *sink) {
    luar_frame frame = frame_scaled(&sink->face.placement.to_world, vec3_all(1), box_center(box(shape)));
    return luar_emit_body(sink, shape, LUAR_CHART_SPHERE, &frame.from_world);
}

static bool contains(const luar_shape *shape, luar_vec3 p, luar_effort effort, bool *inside,
                     luar_error *error) {
    (void)effort;
    const luar_sdf *field = (const luar_sdf *)shape;
    if (!field->distance->tape) return luar_fail(error, "the distance function has not been compiled");
    *inside = luar_tape_call(field->distance->tape, p.x, p.y, p.z) <= 0;
    return luar_check_stop(error);
}

static luar_program *program(const luar_shape *shape, int index) {
    const luar_sdf *field = (const luar_sdf *)shape;
    return index == 0 ? field->distance : index == 1 ? field->gradient : NULL;
}

static bool add_distance(const luar_shape *shape, luar_distance_sink *sink) {
    const luar_sdf *field = (const luar_sdf *)shape;
    luar_vec3 center = box_center(field->bounds), half = vec3_sub(field->bounds.max, center);
    luar_place_distance(sink, center, vec3(0, 1, 0));
    sink->program = field->distance;
    return luar_add_distance(sink, LUAR_DISTANCE_PROGRAM,
                             LUAR_SIZES(half.x, half.y, half.z, center.x, center.y, center.z));
}

const luar_shape_ops luar_sdf_ops = {
    .finish = finish,
    .faces = emit_faces,
    .box = box,
    .contains = contains,
    .program = program,
    .add = luar_add_body_instance,
    .distance = add_distance,
};
