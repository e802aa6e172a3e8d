/* The general quadric, which may turn out to be one or two planes. */
#include "geometry/csg/clip_bounds.h"
#include "geometry/csg/factor.h"
#include "geometry/distance/build.h"
#include "geometry/frame.h"
#include "geometry/shape_ops.h"
#include "geometry/validate.h"
#include "shapes/quadrics/quadrics.h"

static bool finish(luar_shape *shape, luar_error *error) {
    const luar_quadric *q = &((const luar_quadric_shape *)shape)->quadric;
    static const char *const names[] = {"xx", "yy", "zz", "xy", "xz", "yz", "x", "y", "z", "c"};
    const double terms[] = {q->xx, q->yy, q->zz, q->xy, q->xz, q->yz, q->x, q->y, q->z, q->c};
    for (int i = 0; i < 10; i++)
        if (!luar_validate_number(terms[i], names[i], error)) return false;
    return quadric_curvature(q) + vec3_length(quadric_linear(q)) >= LUAR_MIN_LENGTH ||
           luar_fail(error, "a quadric needs a term other than c");
}

static luar_cover write_quadric(luar_region *out, const luar_quadric_shape *shape,
                                const luar_affine *to_world) {
    size_t start = out->terms.count;
    luar_frame frame = frame_of(to_world);
    luar_cover cover = luar_write_factored(out, &shape->quadric);
    for (luar_term *term = out->terms.items + start; cover == LUAR_PARTLY && start++ < out->terms.count;
         term++)
        if (term->kind == LUAR_TERM_QUADRIC) term->quadric = frame_quadric(&frame, term->quadric);
    return cover;
}

static bool emit_surface(luar_face_sink *sink, const luar_term *surface, const luar_term *clip) {
    luar_affine to_local = luar_affine_inverse(&sink->face.placement.to_world);
    sink->face.surface = *surface;
    sink->face.clip = clip;
    sink->face.bounds = luar_clip_bounds(surface, clip, box_everything());
    return luar_emit_face(sink, box_is_finite(sink->face.bounds) ? LUAR_CHART_SPHERE : LUAR_CHART_CYLINDER,
                          &to_local);
}

/* Where one of two crossed planes passes the other, it turns to face the other way. */
static bool emit_crossed_planes(luar_face_sink *sink, luar_term planes[2]) {
    for (int half = 0; half < 4; half++) {
        luar_term surface = planes[half / 2], clip = planes[1 - half / 2];
        luar_term_invert(half % 2 ? &surface : &clip);
        if (!emit_surface(sink, &surface, &clip)) return false;
    }
    return true;
}

static bool emit_faces(const luar_shape *shape, luar_face_sink *sink) {
    luar_region parts = {0};
    luar_cover cover =
        write_quadric(&parts, (const luar_quadric_shape *)shape, &sink->face.placement.to_world);
    luar_term *terms = parts.terms.items;
    bool ok = true;
    if (cover != LUAR_PARTLY)
        ok = !parts.out_of_memory || luar_out_of_memory(sink->error);
    else if (terms->kind == LUAR_TERM_QUADRIC)
        ok = emit_surface(sink, terms, NULL);
    else if (terms->kind == LUAR_TERM_ODD)
        ok = emit_crossed_planes(sink, terms + 1);
    else
        ok = emit_surface(sink, terms + 1, NULL) && emit_surface(sink, terms + 2, NULL);
    luar_free(terms);
    return ok;
}

static luar_cover write_region(luar_region *out, const luar_shape *shape, const luar_affine *to_world,
                               luar_box within, const luar_face *face) {
    (void)within, (void)face;
    return write_quadric(out, (const luar_quadric_shape *)shape, to_world);
}

static bool add_distance(const luar_shape *shape, luar_distance_sink *sink) {
    return luar_add_quadric_distance(sink, &((const luar_quadric_shape *)shape)->quadric);
}

const luar_shape_ops luar_quadric_ops = {
    .finish = finish,
    .faces = emit_faces,
    .region = write_region,
    .exceeds_faces = true,
    .bounds_by_window = true,
    .distance = add_distance,
};
