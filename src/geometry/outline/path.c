#include "geometry/outline/path.h"

#include "geometry/bvh/bvh.h"

enum { MAX_HALVINGS = 16 };

/* A small curve is divided until its normals are within 6 degrees of its edges', so that it looks round. */
static const double STRAIGHT_COSINE = 0.9945;
/* Next to a cusp the curve's normal says nothing about the edge. */
static const double CUSP_COSINE = 0.9;

void luar_path_cubic(luar_path *path, luar_xy first, luar_xy second, luar_xy to) {
    luar_bezier curve = {{path->pen, first, second, to}};
    bool is_point = xy_equal(path->pen, to) && xy_equal(first, to) && xy_equal(second, to);
    if (!is_point && !LUAR_PUSH(path->curves, curve)) path->out_of_memory = true;
    path->pen = to;
}

void luar_path_quadratic(luar_path *path, luar_xy control, luar_xy to) {
    luar_path_cubic(path, xy_lerp(path->pen, control, 2.0 / 3), xy_lerp(to, control, 2.0 / 3), to);
}

void luar_path_line(luar_path *path, luar_xy to) { luar_path_cubic(path, path->pen, to, to); }
void luar_path_close(luar_path *path) { luar_path_line(path, path->start); }

void luar_path_move(luar_path *path, luar_xy to) {
    luar_path_close(path);
    path->start = path->pen = to;
}

luar_box luar_path_bounds(const luar_path *path) {
    luar_box bounds = box_empty();
    for (size_t i = 0; i < path->curves.count; i++)
        for (int j = 0; j < 4; j++)
            bounds = box_with_point(bounds, xy_at(path->curves.items[i].points[j], 0));
    return bounds;
}

typedef struct flattener {
    double tolerance;
    luar_edges *edges;
    luar_error *error;
} flattener;

/* The direction in which a curve leaves the first of these points. */
static luar_xy tangent_from(luar_xy a, luar_xy b, luar_xy c, luar_xy d) {
    return xy_unit(xy_sub(!xy_equal(a, b) ? b : !xy_equal(a, c) ? c : d, a));
}

static bool add_edge(const flattener *f, luar_xy from, luar_xy to, const luar_xy tangents[2]) {
    if (f->edges->count == LUAR_MAX_OUTLINE_EDGES)
        return luar_fail(f->error, "an outline may have %d edges at most, once its curves are divided",
                         LUAR_MAX_OUTLINE_EDGES);
    luar_edge edge = {.from = from, .to = to};
    luar_xy chord = xy_unit(xy_sub(to, from));
    for (int i = 0; i < 2; i++)
        edge.normals[i] = xy_right(xy_dot(tangents[i], chord) > CUSP_COSINE ? tangents[i] : chord);
    return LUAR_PUSH(*f->edges, edge) || luar_out_of_memory(f->error);
}

static double distance_from_chord(const luar_xy p[4], int control) {
    return xy_distance(p[control], xy_lerp(p[0], p[3], xy_nearest(p[0], p[3], p[control])));
}

static bool is_flat(const luar_xy p[4], const luar_xy tangents[2], double tolerance) {
    /* A cubic strays at most three quarters as far as its control points. */
    if (0.75 * fmax(distance_from_chord(p, 1), distance_from_chord(p, 2)) > tolerance) return false;
    luar_xy chord = xy_sub(p[3], p[0]);
    double length = xy_length(chord);
    return length < tolerance ||
           fmin(xy_dot(tangents[0], chord), xy_dot(tangents[1], chord)) > STRAIGHT_COSINE * length;
}

static bool flatten_curve(const flattener *f, const luar_xy p[4], int halvings) {
    luar_xy tangents[2] = {tangent_from(p[0], p[1], p[2], p[3]),
                           xy_scale(tangent_from(p[3], p[2], p[1], p[0]), -1)};
    if (halvings == MAX_HALVINGS || is_flat(p, tangents, f->tolerance))
        return add_edge(f, p[0], p[3], tangents);
    /* De Casteljau's construction. The halves share their middle point. */
    luar_xy middle = xy_lerp(p[1], p[2], 0.5);
    luar_xy halves[7] = {p[0], xy_lerp(p[0], p[1], 0.5), [5] = xy_lerp(p[2], p[3], 0.5), p[3]};
    halves[2] = xy_lerp(halves[1], middle, 0.5);
    halves[4] = xy_lerp(middle, halves[5], 0.5);
    halves[3] = xy_lerp(halves[2], halves[4], 0.5);
    return flatten_curve(f, halves, halvings + 1) && flatten_curve(f, halves + 3, halvings + 1);
}

bool luar_path_flatten(const luar_path *path, double tolerance, luar_edges *edges, luar_error *error) {
    if (path->out_of_memory) return luar_out_of_memory(error);
    flattener f = {tolerance, edges, error};
    for (size_t i = 0; i < path->curves.count; i++) {
        const luar_xy *points = path->curves.items[i].points;
        for (int j = 0; j < 4; j++)
            if (!luar_is_in_range(xy_at(points[j], 0)))
                return luar_fail(error, "the outline must stay within %g of the origin", LUAR_MAX_COORDINATE);
        if (!flatten_curve(&f, points, 0)) return false;
    }
    return true;
}

luar_box luar_edges_bounds(const luar_edges *edges) {
    luar_box bounds = box_empty();
    for (size_t i = 0; i < edges->count; i++) bounds = box_with_point(bounds, xy_at(edges->items[i].from, 0));
    return bounds;
}
