/* On a quadric of revolution the radius squared is a parabola in y. So the outline is a quadratic spline of
 * that square, with one more knot in each span to keep its shape (Schumaker, 1983). Its slope is finite, so
 * away from the axis the outline is never level: a flat step or a turn in y is a corner. */
#include "shapes/quadrics/lathe.h"
#include "geometry/distance/build.h"

typedef struct profile {
    const luar_profile_point *points;
    ptrdiff_t count;
} profile;

static double square(double x) { return x * x; }

/* Span i runs from point i to the next. It is 0 for one that is flat, or not there. */
static double rise(profile p, ptrdiff_t span) {
    return span >= 0 && span + 1 < p.count ? p.points[span + 1].y - p.points[span].y : 0;
}

static double secant(profile p, ptrdiff_t span) {
    return (square(p.points[span + 1].radius) - square(p.points[span].radius)) / rise(p, span);
}

static bool is_smooth_at(profile p, ptrdiff_t point) { return rise(p, point - 1) * rise(p, point) > 0; }

/* Up to twice the secant, the radius stays between those at the span's ends. */
static double limited(double slope, double by_secant) {
    return fmin(fmax(slope, fmin(0, 2 * by_secant)), fmax(0, 2 * by_secant));
}

/* The slope of the quadric through the point and its neighbours, so that spheres and cones are exact. */
static double smooth_slope(profile p, ptrdiff_t point) {
    double before = secant(p, point - 1), after = secant(p, point);
    double share = rise(p, point - 1) / (rise(p, point - 1) + rise(p, point));
    return limited(limited(before + share * (after - before), before), after);
}

static double end_slope(profile p, ptrdiff_t span, ptrdiff_t point, ptrdiff_t other_end) {
    if (is_smooth_at(p, point)) return smooth_slope(p, point);
    if (is_smooth_at(p, other_end)) return 2 * secant(p, span) - smooth_slope(p, other_end);
    double widening = p.points[span + 1].radius - p.points[span].radius;
    return 2 * p.points[point].radius * widening / rise(p, span); /* straight, from corner to corner */
}

static void add_band(luar_lathe *lathe, luar_profile_point from, luar_profile_point to, double from_slope,
                     double to_slope) {
    double height = to.y - from.y;
    if (height == 0 ? from.radius == to.radius : from.radius == 0 && to.radius == 0) return;
    lathe->bands[lathe->count++] =
        (luar_band){from, to, from_slope, height == 0 ? 0 : (to_slope - from_slope) / (2 * height)};
}

static void add_span(luar_lathe *lathe, profile p, ptrdiff_t span) {
    luar_profile_point from = p.points[span], to = p.points[span + 1];
    if (from.y == to.y) {
        add_band(lathe, from, to, 0, 0);
        return;
    }
    double first = end_slope(p, span, span, span + 1), last = end_slope(p, span, span + 1, span);
    double mean = secant(p, span);
    if (fabs(first + last - 2 * mean) <= 1e-12 * fabs(mean)) { /* both halves would be one quadric */
        add_band(lathe, from, to, first, last);
        return;
    }
    /* A knot where the tangents cross adds no inflection. */
    bool tangents_cross = (first - mean) * (last - mean) < 0;
    double share = tangents_cross ? fmin(fmax((last - mean) / (last - first), 0.2), 0.8) : 0.5;
    double middle = 2 * mean - share * first - (1 - share) * last, height = share * rise(p, span);
    luar_profile_point knot = {sqrt(fmax(0, square(from.radius) + height * (first + middle) / 2)),
                               from.y + height};
    add_band(lathe, from, knot, first, middle);
    add_band(lathe, knot, to, middle, last);
}

static void add_outline(luar_lathe *lathe, profile p) {
    luar_profile_point first = p.points[0], last = p.points[p.count - 1];
    bool is_ring = first.y == last.y;
    if (!is_ring) add_band(lathe, (luar_profile_point){0, first.y}, first, 0, 0);
    for (ptrdiff_t span = 0; span + 1 < p.count; span++) add_span(lathe, p, span);
    add_band(lathe, last, is_ring ? first : (luar_profile_point){0, last.y}, 0, 0);
}

/* The volume divided by pi. It is negative when the bands run the wrong way. */
static double volume(const luar_lathe *lathe) {
    double sum = 0;
    for (const luar_band *band = lathe->bands; band < lathe->bands + lathe->count; band++) {
        double h = band->to.y - band->from.y;
        sum += h * (square(band->from.radius) + h * (band->slope / 2 + h * band->bend / 3));
    }
    return sum;
}

static luar_band backwards(luar_band band) {
    return (luar_band){band.to, band.from, band.slope + 2 * band.bend * (band.to.y - band.from.y), band.bend};
}

static void reverse(luar_lathe *lathe) {
    for (size_t i = 0; 2 * i < lathe->count; i++) {
        luar_band early = lathe->bands[i], late = lathe->bands[lathe->count - 1 - i];
        lathe->bands[i] = backwards(late);
        lathe->bands[lathe->count - 1 - i] = backwards(early);
    }
}

static double side(const luar_profile_point line[2], luar_profile_point p) {
    return (line[1].radius - line[0].radius) * (p.y - line[0].y) -
           (line[1].y - line[0].y) * (p.radius - line[0].radius);
}

static bool straddles(const luar_profile_point a[2], const luar_profile_point b[2]) {
    double reach = square(a[1].radius - a[0].radius) + square(a[1].y - a[0].y);
    return side(a, b[0]) * side(a, b[1]) < -square(1e-9 * reach);
}

static ptrdiff_t first_crossing(profile p, const luar_profile_point line[2], ptrdiff_t spans) {
    for (ptrdiff_t span = 0; span < spans; span++)
        if (straddles(line, p.points + span) && straddles(p.points + span, line)) return span;
    return -1;
}

static bool check_crossings(profile p, luar_error *error) {
    double direction = 0;
    bool has_turned = false;
    for (ptrdiff_t span = 0; span + 1 < p.count; span++) {
        has_turned = has_turned || direction * rise(p, span) < 0;
        if (direction == 0) direction = rise(p, span);
        ptrdiff_t other = has_turned ? first_crossing(p, p.points + span, span) : -1;
        if (other >= 0)
            return luar_fail(error, "profile crosses itself, after point %td and after point %td", other + 1,
                             span + 1);
    }
    luar_profile_point first = p.points[0], last = p.points[p.count - 1];
    luar_profile_point caps[2][2] = {{first, {0, first.y}}, {last, {0, last.y}}};
    if (first.y == last.y) caps[0][1] = last, caps[1][1] = first;
    for (int i = 0; i < 2; i++) {
        ptrdiff_t span = first_crossing(p, caps[i], p.count - 1);
        if (span >= 0) return luar_fail(error, "profile crosses its own cap, after point %td", span + 1);
    }
    return true;
}

static bool check_points(const luar_profile_point *points, size_t count, luar_error *error) {
    if (count < 2 || count > LUAR_LATHE_MAX_POINTS)
        return luar_fail(error, "profile must have 2 to %d points, got %zu", LUAR_LATHE_MAX_POINTS, count);
    for (size_t i = 0; i < count; i++) {
        if (!(fabs(points[i].radius) + fabs(points[i].y) <= 1e30))
            return luar_fail(error, "profile point %zu must be finite", i + 1);
        if (points[i].radius < -1e-12 * fabs(points[i].y))
            return luar_fail(error, "profile point %zu has a negative radius, %g", i + 1, points[i].radius);
    }
    return true;
}

static bool finish(luar_shape *shape, luar_error *error) {
    (void)error;
    shape->face_count = (uint32_t)((const luar_lathe *)shape)->count;
    return true;
}

bool luar_lathe_init(luar_lathe *lathe, const luar_profile_point *points, size_t count,
                     const luar_material *material, luar_error *error) {
    profile p = {points, (ptrdiff_t)count};
    if (!check_points(points, count, error) || !check_crossings(p, error)) return false;
    *lathe = (luar_lathe){.shape = {.kind = LUAR_SHAPE_LATHE, .material = material}};
    add_outline(lathe, p);
    double enclosed = volume(lathe);
    if (enclosed == 0)
        return luar_fail(error, "profile encloses nothing: it needs some height and some radius");
    if (enclosed < 0) reverse(lathe);
    return luar_shape_finish(&lathe->shape, error);
}

static luar_revolution revolution_of(const luar_shape *shape, const luar_affine *to_world) {
    const luar_lathe *lathe = (const luar_lathe *)shape;
    return (luar_revolution){frame_of(to_world), lathe->bands, lathe->bands + lathe->count};
}

static bool emit_faces(const luar_shape *shape, luar_face_sink *sink) {
    return luar_emit_revolution(sink, revolution_of(shape, &sink->face.placement.to_world), true);
}

static luar_cover write_region(luar_region *out, const luar_shape *shape, const luar_affine *to_world,
                               luar_box within, const luar_face *face) {
    return luar_write_revolution(out, revolution_of(shape, to_world), within, face);
}

static bool add_distance(const luar_shape *shape, luar_distance_sink *sink) {
    const luar_lathe *lathe = (const luar_lathe *)shape;
    return luar_add_revolution_distance(sink, lathe->bands, lathe->count);
}

const luar_shape_ops luar_lathe_ops = {
    .finish = finish,
    .faces = emit_faces,
    .region = write_region,
    .distance = add_distance,
};
