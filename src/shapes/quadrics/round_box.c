/* The rounded box: 6 planes, 12 cylinders and 8 spheres around a smaller box, its core. */
#include "geometry/distance/build.h"
#include "geometry/validate.h"
#include "shapes/quadrics/parallelogram.h"
#include "shapes/quadrics/rounded.h"

enum { FEATURE_COUNT = 27, MOST_FEATURE_TERMS = 7 };
#define SAME_LENGTH 1e-12

bool luar_validate_round(double *round, double most, luar_error *error) {
    if (!luar_validate_length(*round, "round", error)) return false;
    if (*round > most * (1 + SAME_LENGTH))
        return luar_fail(error, "round must be at most %g for a shape of this size, got %g", most, *round);
    if (*round > most * (1 - SAME_LENGTH)) *round = most;
    return true;
}

static bool finish(luar_shape *shape, luar_error *error) {
    luar_round_box *box = (luar_round_box *)shape;
    luar_vec3 size = box->sharp.size;
    if (!luar_ops_by_kind[LUAR_SHAPE_BOX]->finish(shape, error)) return false;
    shape->face_count = FEATURE_COUNT - 1;
    return luar_validate_round(&box->round, fmin(size.x, fmin(size.y, size.z)) / 2, error);
}

/* Half the size of the core. */
static luar_vec3 core_of(const luar_round_box *box) {
    luar_vec3 core = vec3_sub(vec3_scale(box->sharp.size, 0.5), vec3_all(box->round));
    for (int i = 0; i < 3; i++)
        if (core.axis[i] <= SAME_LENGTH * box->round) core.axis[i] = 0;
    return core;
}

/* A side, an edge or a corner of the core. */
typedef struct feature {
    luar_vec3 signs; /* along each axis, -1 or 1 for the end that it is at, or 0 if it runs along that */
    luar_vec3 middle, reach;
    int rank; /* 1, 2 or 3; 0 for the inside, and for a feature that has no length or area */
} feature;

static feature feature_of(luar_vec3 core, int number) {
    feature f = {0};
    bool is_flat = false;
    for (int i = 0; i < 3; i++, number /= 3) {
        int sign = number % 3 - 1;
        f.signs.axis[i] = sign;
        f.middle.axis[i] = sign * core.axis[i];
        f.reach.axis[i] = sign ? 0 : core.axis[i];
        f.rank += sign != 0;
        is_flat |= !sign && core.axis[i] == 0;
    }
    if (is_flat) f.rank = 0;
    return f;
}

/* The cylinder or sphere around an edge or a corner. */
static luar_term curved_surface(const luar_frame *frame, const feature *f, double round) {
    return term_of(
        frame_quadric(frame, (luar_quadric){f->middle, .xx = fabs(f->signs.x), .yy = fabs(f->signs.y),
                                            .zz = fabs(f->signs.z), .c = -round * round}));
}

/* Writes the planes around the points that are nearest to the feature, and returns how many there are. */
static uint32_t write_planes(luar_term *planes, const luar_frame *frame, const feature *f, bool with_ends) {
    uint32_t count = 0;
    for (int i = 0; i < 3; i++) {
        if (f->signs.axis[i] != 0) {
            planes[count++] = term_of(frame_plane(frame, f->middle, i, -f->signs.axis[i]));
        } else if (with_ends) {
            for (int end = -1; end <= 1; end += 2)
                planes[count++] = term_of(frame_plane(frame, vec3_along(f->middle, f->reach, end), i, end));
        }
    }
    return count;
}

/* The overlap of two boxes: one around the balls at the feature's ends, and one around its own corner of the
 * sharp box. */
static luar_box curved_bounds(const luar_frame *frame, const feature *f, double round) {
    luar_box balls = luar_affine_box(&frame->to_world, box_around(f->middle, f->reach));
    luar_vec3 ball;
    for (int i = 0; i < 3; i++) ball.axis[i] = round * vec3_length(affine_row(&frame->to_world, i));
    luar_box corner = box_with_point(box_around(f->middle, f->reach), vec3_along(f->middle, f->signs, round));
    return box_overlap((luar_box){vec3_sub(balls.min, ball), vec3_add(balls.max, ball)},
                       luar_affine_box(&frame->to_world, corner));
}

static bool emit_faces(const luar_shape *shape, luar_face_sink *sink) {
    const luar_round_box *box = (const luar_round_box *)shape;
    luar_face *face = &sink->face;
    luar_frame frame = frame_scaled(&face->placement.to_world, vec3_all(1), box->sharp.center),
               chart = frame_scaled(&face->placement.to_world, box->sharp.size, box->sharp.center);
    for (int number = 0; number < FEATURE_COUNT; number++) {
        feature f = feature_of(core_of(box), number);
        if (f.rank < 2) continue;
        luar_term clip[MOST_FEATURE_TERMS];
        clip[0] = (luar_term){.kind = LUAR_TERM_ALL, .size = 1 + write_planes(clip + 1, &frame, &f, true)};
        face->surface = curved_surface(&frame, &f, box->round);
        face->clip = clip;
        face->bounds = curved_bounds(&frame, &f, box->round);
        bool ok = luar_emit_face(sink, LUAR_CHART_BOX, &chart.from_world);
        face->clip = NULL;
        if (!ok) return false;
    }
    return luar_emit_box_sides(sink, &box->sharp, vec3_scale(core_of(box), 2));
}

/* A point of the sharp box is inside unless it is beyond an edge or a corner, and outside the surface there.
 */
static luar_cover write_region(luar_region *out, const luar_shape *shape, const luar_affine *to_world,
                               luar_box within, const luar_face *face) {
    const luar_round_box *box = (const luar_round_box *)shape;
    luar_frame frame = frame_scaled(to_world, vec3_all(1), box->sharp.center);
    luar_operator all = luar_operator_open(out, LUAR_TERM_ALL);
    luar_operator_add(&all, luar_ops_by_kind[LUAR_SHAPE_BOX]->region(out, shape, to_world, within, face));
    for (int number = 0; number < FEATURE_COUNT; number++) {
        feature f = feature_of(core_of(box), number);
        if (f.rank < 2) continue;
        luar_term terms[MOST_FEATURE_TERMS];
        uint32_t planes = write_planes(terms + 1, &frame, &f, false);
        bool reaches = true;
        for (luar_term *plane = terms + 1; plane <= terms + planes; plane++) {
            reaches &= !(luar_quadric_range(&plane->quadric, within).low > 0);
            luar_term_invert(plane);
        }
        terms[0] = (luar_term){.kind = LUAR_TERM_ANY, .size = planes + 2};
        terms[planes + 1] = curved_surface(&frame, &f, box->round);
        if (reaches) luar_operator_add(&all, luar_region_write(out, terms));
    }
    return luar_operator_close(&all);
}

static luar_affine motion(const luar_shape *from, const luar_shape *to) {
    return luar_ops_by_kind[LUAR_SHAPE_BOX]->motion(from, to);
}

static bool add_distance(const luar_shape *shape, luar_distance_sink *sink) {
    const luar_round_box *box = (const luar_round_box *)shape;
    luar_vec3 core = core_of(box);
    luar_place_distance(sink, box->sharp.center, vec3(0, 1, 0));
    return luar_add_distance(sink, LUAR_DISTANCE_BOX, LUAR_SIZES(core.x, core.y, core.z, box->round));
}

const luar_shape_ops luar_round_box_ops = {
    .finish = finish,
    .faces = emit_faces,
    .region = write_region,
    .motion = motion,
    .distance = add_distance,
};
