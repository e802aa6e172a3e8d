#include "shapes/quadrics/revolution.h"
#include "geometry/csg/clip_bounds.h"

static const double ANNULUS_MARGIN = 1e-4; /* of a lathe's size */

static double rise(const luar_band *band) { return band->to.y - band->from.y; }

/* The solid between the band's quadric and the axis, with no ends. */
static luar_quadric band_quadric(const luar_frame *frame, const luar_band *band) {
    double h = rise(band) / 2, slope = band->slope + 2 * band->bend * h;
    double square = band->from.radius * band->from.radius + h * (band->slope + h * band->bend);
    return frame_quadric(frame, (luar_quadric){vec3(0, band->from.y + h, 0), .xx = 1, .yy = -band->bend,
                                               .zz = 1, .y = -slope, .c = -square});
}

static luar_term band_end(const luar_frame *frame, double y, double other_y) {
    return term_of(frame_plane(frame, vec3(0, y, 0), 1, y > other_y ? 1 : -1));
}

static luar_term rim(const luar_frame *frame, luar_profile_point at, double sign) {
    return term_of(frame_quadric(
        frame, (luar_quadric){vec3(0, at.y, 0), .xx = sign, .zz = sign, .c = -sign * at.radius * at.radius}));
}

static luar_box circle_bounds(const luar_frame *frame, double radius, double y) {
    luar_vec3 center = affine_point(&frame->to_world, vec3(0, y, 0)), half;
    for (int i = 0; i < 3; i++) {
        luar_vec3 row = affine_row(&frame->to_world, i);
        half.axis[i] = radius * sqrt(row.x * row.x + row.z * row.z);
    }
    return (luar_box){vec3_sub(center, half), vec3_add(center, half)};
}

static luar_box band_bounds(const luar_frame *frame, const luar_band *band, const luar_face *face) {
    double from = band->from.radius, to = band->to.radius, widening = to - from;
    /* A band that bends no further out than the straight line between its ends is held by their circles. */
    bool bulges = rise(band) != 0 && band->bend * rise(band) * rise(band) < widening * widening * (1 - 1e-12);
    if (bulges) from = to = fmax(from, to);
    luar_box box = box_union(circle_bounds(frame, from, band->from.y), circle_bounds(frame, to, band->to.y));
    if (!bulges) return box;
    return box_overlap(
        box, luar_clip_bounds(&face->surface, face->clip, box_grown(box, 0.01 * luar_box_size(box))));
}

luar_affine luar_wall_chart(const luar_frame *frame, luar_range heights) {
    luar_affine to_chart = frame->from_world;
    to_chart.m[1][3] -= heights.low;
    for (int j = 0; j < 4; j++) to_chart.m[1][j] /= heights.high - heights.low;
    return to_chart;
}

static void make_wall(luar_face *face, luar_term clip[3], const luar_frame *frame, const luar_band *band,
                      luar_range heights) {
    face->surface = term_of(band_quadric(frame, band));
    if (rise(band) < 0) luar_term_invert(&face->surface);
    clip[1] = band_end(frame, band->from.y, band->to.y);
    clip[2] = band_end(frame, band->to.y, band->from.y);
    face->clip = clip;
    face->chart = LUAR_CHART_CYLINDER;
    face->to_chart = luar_wall_chart(frame, heights);
}

/* The radius is at its least and its most at the band's ends, or where its square turns. */
static luar_annulus annulus_around(const luar_band *band, luar_range heights) {
    double share = fmin(fmax(-band->slope / (2 * band->bend * rise(band)), 0), 1), h = share * rise(band);
    double turn = sqrt(fmax(0, band->from.radius * band->from.radius + h * (band->slope + h * band->bend)));
    double from = (band->from.y - heights.low) / (heights.high - heights.low),
           to = (band->to.y - heights.low) / (heights.high - heights.low);
    return (luar_annulus){(float)fmin(from, to), (float)fmax(from, to),
                          (float)fmin(turn, fmin(band->from.radius, band->to.radius)),
                          (float)fmax(turn, fmax(band->from.radius, band->to.radius))};
}

static void make_ring(luar_face *face, luar_term clip[3], const luar_frame *frame, const luar_band *band) {
    bool faces_up = band->to.radius < band->from.radius;
    luar_profile_point outer = faces_up ? band->from : band->to, inner = faces_up ? band->to : band->from;
    face->surface = term_of(frame_plane(frame, vec3(0, outer.y, 0), 1, faces_up ? 1 : -1));
    clip[1] = rim(frame, outer, 1);
    if (inner.radius > 0) clip[2] = rim(frame, inner, -1);
    face->clip = inner.radius > 0 ? clip : clip + 1;
    double scale = 0.5 / outer.radius;
    luar_affine to_square = {
        {{scale, 0, 0, 0.5}, {0, 0, faces_up ? -scale : scale, 0.5}, {0, 1, 0, -outer.y}}};
    face->chart = LUAR_CHART_FLAT;
    face->to_chart = luar_affine_multiply(&to_square, &frame->from_world);
}

bool luar_emit_revolution(luar_face_sink *sink, luar_revolution r, bool with_annuli) {
    luar_face *face = &sink->face;
    luar_range heights = {r.bands->from.y, r.bands->from.y};
    for (const luar_band *band = r.bands; band < r.end; band++) {
        if (band->to.y < heights.low) heights.low = band->to.y;
        if (band->to.y > heights.high) heights.high = band->to.y;
    }
    luar_term clip[3];
    clip[0] = (luar_term){.kind = LUAR_TERM_ALL, .size = 3};
    bool ok = true;
    for (const luar_band *band = r.bands; ok && band < r.end; band++) {
        if (rise(band) == 0)
            make_ring(face, clip, &r.frame, band);
        else
            make_wall(face, clip, &r.frame, band, heights);
        face->band = with_annuli && rise(band) != 0 ? annulus_around(band, heights) : (luar_annulus){0};
        face->bounds = band_bounds(&r.frame, band, face);
        ok = box_is_empty(face->bounds) || sink->visit(sink->context, face, sink->error);
    }
    face->clip = NULL;
    return ok;
}

static luar_cover write_band(luar_region *out, const luar_frame *frame, const luar_band *band) {
    luar_term terms[] = {{.kind = LUAR_TERM_ALL, .size = 4},
                         band_end(frame, band->from.y, band->to.y),
                         band_end(frame, band->to.y, band->from.y),
                         term_of(band_quadric(frame, band))};
    return luar_region_write(out, terms);
}

/* Going straight out from a point inside crosses the outline an odd number of times, and crosses each stretch
 * that only rises or only falls at most once. */
static luar_cover write_between(luar_region *out, luar_revolution r, double low, double high) {
    luar_operator crossings = luar_operator_open(out, LUAR_TERM_ODD);
    for (const luar_band *band = r.bands; band < r.end;) {
        luar_operator stretch = luar_operator_open(out, LUAR_TERM_ANY);
        for (double direction = 0; band < r.end && direction * rise(band) >= 0; band++) {
            if (rise(band) == 0) continue;
            direction = rise(band);
            bool below = band->from.y < low && band->to.y < low;
            bool above = band->from.y > high && band->to.y > high;
            if (!below && !above) luar_operator_add(&stretch, write_band(out, &r.frame, band));
        }
        luar_operator_add(&crossings, luar_operator_close(&stretch));
    }
    return luar_operator_close(&crossings);
}

luar_cover luar_write_revolution(luar_region *out, luar_revolution r, luar_box within,
                                 const luar_face *wall) {
    luar_box local = luar_affine_box(&r.frame.from_world, within);
    if (!wall || !(wall->band.outer > 0)) return write_between(out, r, local.min.y, local.max.y);
    luar_affine from_chart = luar_affine_inverse(&wall->to_chart);
    luar_affine to_local = luar_affine_multiply(&r.frame.from_world, &from_chart);
    const double *height = to_local.m[1];
    double middle = height[1] * (wall->band.low + wall->band.high) / 2 + height[3];
    double reach = fabs(height[1]) * ((wall->band.high - wall->band.low) / 2 + ANNULUS_MARGIN) +
                   hypot(height[0], height[2]) * wall->band.outer * (1 + ANNULUS_MARGIN);
    return write_between(out, r, fmax(local.min.y, middle - reach), fmin(local.max.y, middle + reach));
}
