#include "shapes/quadrics/parallelogram.h"

void luar_unit_slab(luar_term pair[2], const luar_frame *frame, int axis, luar_vec3 middle) {
    for (int end = 0; end < 2; end++) {
        middle.axis[axis] = end;
        pair[end] = term_of(frame_plane(frame, middle, axis, end ? 1 : -1));
    }
}

bool luar_emit_parallelogram(luar_face_sink *sink, luar_vec3 corner, luar_vec3 u, luar_vec3 v) {
    const luar_affine *to_world = &sink->face.placement.to_world;
    u = affine_direction(to_world, u);
    v = affine_direction(to_world, v);
    corner = affine_point(to_world, corner);
    luar_vec3 normal = vec3_scale(vec3_cross(u, v), copysign(1, luar_affine_determinant(to_world)));
    luar_quadric plane = luar_quadric_plane(vec3_along(corner, vec3_add(u, v), 0.5), normal);
    luar_affine axes = luar_affine_frame(u, v, quadric_linear(&plane), corner);
    luar_frame frame = frame_of(&axes);
    luar_term edges[5];
    edges[0] = (luar_term){.kind = LUAR_TERM_ALL, .size = 5};
    luar_unit_slab(edges + 1, &frame, 0, vec3(0.5, 0.5, 0));
    luar_unit_slab(edges + 3, &frame, 1, vec3(0.5, 0.5, 0));
    sink->face.surface = term_of(plane);
    sink->face.clip = edges;
    sink->face.bounds = luar_affine_box(&axes, (luar_box){vec3_all(0), vec3(1, 1, 0)});
    sink->face.is_parallelogram = true;
    bool ok = luar_emit_face(sink, LUAR_CHART_FLAT, &frame.from_world);
    sink->face.clip = NULL;
    return ok;
}
