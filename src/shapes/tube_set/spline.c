/* Divides smooth tubes into segments, and joins the ends of closed ones. The curve is a centripetal
 * Catmull-Rom spline, which makes no loop or cusp between two points however unevenly they are spaced. Radii
 * follow a monotone cubic, so they stay between those that were given. */
#include "base/memory.h"
#include "base/stop.h"
#include "shapes/tube_set/tube_set.h"

/* The given points of one tube. */
typedef struct path {
    const luar_tube_set *set;
    size_t first;
    ptrdiff_t count;
} path;

/* The part of a tube between two given points, as a Hermite cubic. Its tangents hold changes of the centre
 * and of the radius. */
typedef struct span {
    size_t from, to;
    luar_sphere_data chord, tangents[2];
} span;

typedef struct output {
    luar_sphere_data *spheres; /* NULL while the points are only counted */
    float (*colors)[3];
    size_t count;
} output;

static size_t point_at(const path *p, ptrdiff_t i) {
    return p->first + (size_t)(i < 0 ? i + p->count : i < p->count ? i : i - p->count);
}

/* From point i to the next, or zeros past the ends. */
static luar_sphere_data chord_at(const path *p, ptrdiff_t i) {
    if (!p->set->is_closed && (i < 0 || i + 1 >= p->count)) return (luar_sphere_data){0};
    luar_sphere_data from = p->set->spheres[point_at(p, i)], to = p->set->spheres[point_at(p, i + 1)];
    return (luar_sphere_data){vec3_sub(to.center, from.center), to.radius - from.radius};
}

static bool has_length(luar_sphere_data chord) { return vec3_dot(chord.center, chord.center) > 0; }

/* The tangent at the end of a chord that it shares with another. */
static luar_sphere_data tangent_between(luar_sphere_data own, luar_sphere_data other) {
    double ratio = sqrt(vec3_length(own.center) / vec3_length(other.center)); /* of their knot intervals */
    double weight = ratio / (1 + ratio), other_slope = other.radius * ratio;
    return (luar_sphere_data){
        vec3_along(vec3_scale(own.center, 1 - weight), other.center, weight * ratio),
        own.radius * other_slope > 0 ? 2 * own.radius * other_slope / (own.radius + other_slope) : 0};
}

/* At the end of a tube, or at a repeated point, the curve is a parabola. */
static luar_sphere_data free_tangent(luar_sphere_data chord, luar_sphere_data opposite) {
    return (luar_sphere_data){vec3_sub(vec3_scale(chord.center, 2), opposite.center),
                              2 * chord.radius - opposite.radius};
}

static span span_at(const path *p, ptrdiff_t i) {
    luar_sphere_data chord = chord_at(p, i);
    span s = {point_at(p, i), point_at(p, i + 1), chord, {chord, chord}};
    if (p->set->max_turn == 0 || !has_length(chord)) return s;
    luar_sphere_data beside[2] = {chord_at(p, i - 1), chord_at(p, i + 1)};
    for (int end = 0; end < 2; end++)
        if (has_length(beside[end])) s.tangents[end] = tangent_between(chord, beside[end]);
    for (int end = 0; end < 2; end++)
        if (!has_length(beside[end])) s.tangents[end] = free_tangent(chord, s.tangents[1 - end]);
    return s;
}

static luar_sphere_data sphere_along(const path *p, const span *s, double t) {
    const luar_sphere_data parts[3] = {s->chord, s->tangents[0], s->tangents[1]};
    const double weights[3] = {t * t * (3 - 2 * t), t * (1 - t) * (1 - t), t * t * (t - 1)};
    luar_sphere_data sum = p->set->spheres[s->from];
    for (int i = 0; i < 3; i++)
        sum = (luar_sphere_data){vec3_along(sum.center, parts[i].center, weights[i]),
                                 sum.radius + parts[i].radius * weights[i]};
    return sum;
}

static double dot(luar_sphere_data a, luar_sphere_data b) {
    return vec3_dot(a.center, b.center) + a.radius * b.radius;
}

/* A cubic turns no more than its Bezier control polygon does. The angles of that are measured by their
 * chords. */
static size_t count_segments(const span *s, double max_turn) {
    if (max_turn == 0) return 1;
    luar_sphere_data middle = {
        vec3_sub(vec3_scale(s->chord.center, 3), vec3_add(s->tangents[0].center, s->tangents[1].center)),
        3 * s->chord.radius - s->tangents[0].radius - s->tangents[1].radius};
    double turn = 0;
    for (int end = 0; end < 2; end++) {
        double size = sqrt(dot(middle, middle) * dot(s->tangents[end], s->tangents[end]));
        double shortfall = size - dot(middle, s->tangents[end]);
        if (size > 0 && shortfall > 0) turn += sqrt(2 * shortfall / size);
    }
    return 1 + (size_t)(turn / max_turn);
}

static void put_point(const path *p, const span *s, double t, output *out) {
    size_t i = out->count++;
    if (!out->spheres) return;
    out->spheres[i] = t == 1 ? p->set->spheres[s->to] : sphere_along(p, s, t);
    for (int k = 0; out->colors && k < 3; k++)
        out->colors[i][k] = (float)((1 - t) * p->set->colors[s->from][k] + t * p->set->colors[s->to][k]);
}

static void put_tube(const luar_tube_set *set, size_t tube, output *out) {
    path p = {set, set->starts[tube], set->starts[tube + 1] - set->starts[tube]};
    if (set->is_closed && p.count > 2 && !has_length(chord_at(&p, -1))) p.count--; /* it is closed already */
    ptrdiff_t beyond = set->is_closed, spans = p.count - 1 + beyond;
    for (ptrdiff_t i = -beyond; i < spans + beyond; i++) {
        span s = span_at(&p, i < 0 ? spans - 1 : i < spans ? i : 0);
        size_t segments = count_segments(&s, set->max_turn);
        if (i == -beyond) put_point(&p, &s, i < 0 ? (double)(segments - 1) / (double)segments : 0, out);
        for (size_t k = i < 0 ? segments : 1; k <= (i < spans ? segments : 1); k++)
            put_point(&p, &s, (double)k / (double)segments, out);
    }
}

static bool put_tubes(const luar_tube_set *set, uint32_t *starts, output *out, luar_error *error) {
    out->count = starts[0] = 0;
    for (size_t tube = 0; tube < set->tube_count; tube++) {
        if (tube % 1024 == 0 && !luar_check_stop(error)) return false;
        put_tube(set, tube, out);
        if (out->count > LUAR_MAX_TUBE_POINTS)
            return luar_fail(error, "the curves need more than %d points", LUAR_MAX_TUBE_POINTS);
        starts[tube + 1] = (uint32_t)out->count;
    }
    return true;
}

bool luar_tube_set_subdivide(luar_tube_set *set, luar_error *error) {
    output out = {0};
    uint32_t *starts = luar_allocate(set->tube_count + 1, sizeof *starts);
    if (!starts) return luar_out_of_memory(error);
    bool ok = put_tubes(set, starts, &out, error);
    if (ok && out.count == set->point_count) { /* the curves are gentle enough as they are */
        luar_free(starts);
        return true;
    }
    if (ok) {
        luar_tube_set_keep_given(set);
        out.spheres = luar_allocate(out.count, sizeof *out.spheres);
        if (set->has_point_colors) out.colors = luar_allocate(out.count, sizeof *out.colors);
        ok = out.spheres && (out.colors || !set->has_point_colors) ? put_tubes(set, starts, &out, error)
                                                                   : luar_out_of_memory(error);
    }
    luar_free(ok ? set->starts : starts);
    luar_free(ok ? set->spheres : out.spheres);
    if (set->has_point_colors) luar_free(ok ? set->colors : out.colors);
    if (!ok) return false;
    set->starts = starts;
    set->spheres = out.spheres;
    set->point_count = out.count;
    if (set->has_point_colors) set->colors = out.colors;
    return true;
}
