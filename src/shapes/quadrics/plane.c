/* The half-space. */
#include "geometry/distance/build.h"
#include "geometry/frame.h"
#include "geometry/shape_ops.h"
#include "geometry/validate.h"
#include "shapes/quadrics/quadrics.h"

static bool finish(luar_shape *shape, luar_error *error) {
    const luar_plane *plane = (const luar_plane *)shape;
    return luar_validate_point(plane->point, "point", error) &&
           luar_validate_direction(plane->normal, "normal", error);
}

static luar_frame plane_frame(const luar_plane *plane, const luar_affine *to_world) {
    return frame_about(to_world, vec3_unit(plane->normal), plane->point);
}

static bool emit_faces(const luar_shape *shape, luar_face_sink *sink) {
    const luar_plane *plane = (const luar_plane *)shape;
    static const luar_affine lay_flat = {{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}}};
    luar_frame frame = plane_frame(plane, &sink->face.placement.to_world);
    luar_affine to_chart = luar_affine_multiply(&lay_flat, &frame.from_world);
    sink->face.surface = term_of(frame_plane(&frame, vec3_all(0), 1, 1));
    sink->face.bounds = luar_affine_box(
        &frame.to_world, (luar_box){vec3(-INFINITY, 0, -INFINITY), vec3(INFINITY, 0, INFINITY)});
    return luar_emit_face(sink, LUAR_CHART_FLAT, &to_chart);
}

static luar_cover write_region(luar_region *out, const luar_shape *shape, const luar_affine *to_world,
                               luar_box within, const luar_face *face) {
    (void)within, (void)face;
    luar_frame frame = plane_frame((const luar_plane *)shape, to_world);
    return luar_region_write_quadric(out, frame_plane(&frame, vec3_all(0), 1, 1));
}

static bool add_distance(const luar_shape *shape, luar_distance_sink *sink) {
    const luar_plane *plane = (const luar_plane *)shape;
    luar_quadric quadric = luar_quadric_plane(plane->point, plane->normal);
    return luar_add_quadric_distance(sink, &quadric);
}

const luar_shape_ops luar_plane_ops = {
    .finish = finish,
    .faces = emit_faces,
    .region = write_region,
    .exceeds_faces = true,
    .distance = add_distance,
};
