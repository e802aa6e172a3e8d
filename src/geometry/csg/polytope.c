/* A coordinate has its extremes where the surface is normal to that axis, at an extreme of the curve where
 * the surface meets a side, or on an edge. A quadric's directional derivative is zero on a plane, so each
 * candidate is where the line common to two planes meets the surface. */
#include "geometry/csg/polytope.h"

#include <stddef.h>

enum { MAX_SIDES = LUAR_POLYTOPE_MAX_SIDES + 7 }; /* with a section, and those of the box */

typedef struct search {
    luar_quadric q; /* about the origin, from which all here is measured */
    luar_side sides[MAX_SIDES];
    int count;
    bool is_section; /* only the first side is searched */
    double rounding; /* in the positions of the sides */
    luar_box found;
} search;

typedef struct line {
    luar_vec3 point, direction;
} line;

static double height(luar_side side, luar_vec3 p) { return vec3_dot(side.normal, p) + side.offset; }

static double taxicab(luar_vec3 p) { return fabs(p.x) + fabs(p.y) + fabs(p.z); }

static luar_side side_of(const luar_quadric *plane, luar_vec3 origin) {
    return (luar_side){quadric_linear(plane), luar_quadric_value(plane, origin)};
}

bool luar_polytope_cut(luar_polytope *polytope, const luar_quadric *plane, luar_box box) {
    if (luar_quadric_range(plane, box).high <= 0) return false;
    luar_side side = side_of(plane, polytope->origin);
    if (polytope->count < LUAR_POLYTOPE_MAX_SIDES) {
        polytope->sides[polytope->count++] = side;
        return true;
    }
    luar_vec3 middle = vec3_sub(box_center(box), polytope->origin);
    luar_side *shallowest = polytope->sides;
    for (int i = 1; i < polytope->count; i++)
        if (height(polytope->sides[i], middle) < height(*shallowest, middle))
            shallowest = polytope->sides + i;
    if (height(side, middle) > height(*shallowest, middle)) *shallowest = side;
    return true;
}

static double tolerance_at(const search *s, luar_vec3 p) { return 1e-10 * taxicab(p) + s->rounding; }

static bool is_within(const search *s, luar_vec3 p) {
    double tolerance = tolerance_at(s, p);
    for (int i = 0; i < s->count; i++)
        if (height(s->sides[i], p) > tolerance) return false;
    return isfinite(tolerance);
}

static bool common_line(luar_side a, luar_side b, line *common) {
    luar_vec3 direction = vec3_cross(a.normal, b.normal);
    double square = vec3_dot(direction, direction);
    if (square <= 1e-24 * vec3_dot(a.normal, a.normal) * vec3_dot(b.normal, b.normal)) return false;
    luar_vec3 across = vec3_sub(vec3_scale(a.normal, b.offset), vec3_scale(b.normal, a.offset));
    *common = (line){vec3_scale(vec3_cross(across, direction), 1 / square), direction};
    return true;
}

static void try_crossings(search *s, line l) {
    luar_vec3 bent = quadric_matrix_times(&s->q, l.point), linear = quadric_linear(&s->q);
    double a = vec3_dot(l.direction, quadric_matrix_times(&s->q, l.direction));
    double b = vec3_dot(l.direction, vec3_along(linear, bent, 2));
    double c = vec3_dot(l.point, vec3_add(bent, linear)) + s->q.c, roots[2];
    int count = luar_quadratic_roots(a, b, c, roots);
    /* The line through the apex of a cone only touches it, and rounding may make it miss. */
    double noise = 1e-13 * (fabs(s->q.c) + vec3_dot(l.point, l.point) + taxicab(linear) * taxicab(l.point));
    if (count == 0 && a != 0 && fabs(c - b * b / (4 * a)) <= noise) roots[count++] = -0.5 * b / a;
    for (int i = 0; i < count; i++) {
        luar_vec3 p = vec3_along(l.point, l.direction, roots[i]);
        if (is_within(s, p)) s->found = box_with_point(s->found, p);
    }
}

static void try_corners(search *s, line l, int first_side) {
    for (int i = first_side; i < s->count; i++) {
        double approach = vec3_dot(s->sides[i].normal, l.direction);
        if (approach == 0) continue;
        luar_vec3 p = vec3_along(l.point, l.direction, -height(s->sides[i], l.point) / approach);
        if (is_within(s, p) && luar_quadric_value(&s->q, p) <= 0) s->found = box_with_point(s->found, p);
    }
}

static luar_side level_along(const search *s, luar_vec3 direction) {
    luar_quadric slope = luar_quadric_slope(&s->q, direction);
    return (luar_side){quadric_linear(&slope), slope.c};
}

static void try_level_points(search *s) {
    static const luar_vec3 axes[3] = {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}};
    line l;
    for (int axis = 0; axis < 3; axis++) {
        if (!s->is_section &&
            common_line(level_along(s, axes[(axis + 1) % 3]), level_along(s, axes[(axis + 2) % 3]), &l))
            try_crossings(s, l);
        for (int i = 0; i < (s->is_section ? 1 : s->count); i++) {
            luar_vec3 contour = vec3_cross(s->sides[i].normal, axes[axis]);
            if (taxicab(contour) > 0 && common_line(s->sides[i], level_along(s, contour), &l))
                try_crossings(s, l);
        }
    }
}

static void try_edges(search *s, bool solid) {
    for (int i = 0; i < (s->is_section ? 1 : s->count); i++) {
        for (int j = i + 1; j < s->count; j++) {
            line edge;
            if (!common_line(s->sides[i], s->sides[j], &edge)) continue;
            try_crossings(s, edge);
            if (solid) try_corners(s, edge, j + 1);
        }
    }
}

enum { MAX_CORNERS = 4 + 2 * MAX_SIDES }; /* each side adds one, or by rounding a few */

typedef struct polygon {
    int count;
    luar_vec3 corners[MAX_CORNERS];
} polygon;

/* The part of a plane that lies over the box, seen along the axis that it faces most. */
static void lay_over(polygon *p, luar_side plane, luar_box box) {
    luar_vec3 n = vec3(fabs(plane.normal.x), fabs(plane.normal.y), fabs(plane.normal.z));
    int up = n.x >= n.y && n.x >= n.z ? 0 : n.y >= n.z ? 1 : 2, u = (up + 1) % 3, v = (up + 2) % 3;
    for (p->count = 0; p->count < 4; p->count++) {
        luar_vec3 *corner = &p->corners[p->count];
        corner->axis[u] = (p->count == 1 || p->count == 2 ? box.max : box.min).axis[u];
        corner->axis[v] = (p->count >= 2 ? box.max : box.min).axis[v];
        corner->axis[up] = 0;
        corner->axis[up] = -height(plane, *corner) / plane.normal.axis[up];
    }
}

/* Sutherland and Hodgman's method. A corner within rounding of the side counts as on it. */
static void trim(const search *s, const polygon *whole, luar_side side, polygon *kept) {
    kept->count = 0;
    luar_vec3 from = whole->corners[whole->count - 1];
    double from_height = height(side, from);
    bool was_beyond = from_height > tolerance_at(s, from);
    for (const luar_vec3 *to = whole->corners; to < whole->corners + whole->count; from = *to++) {
        double to_height = height(side, *to);
        bool is_beyond = to_height > tolerance_at(s, *to);
        bool has_room = kept->count + (whole->corners + whole->count - to) < MAX_CORNERS;
        if (is_beyond != was_beyond && (is_beyond ? from_height : to_height) < 0 && has_room) {
            double gap = from_height - to_height;
            kept->corners[kept->count++] =
                vec3_along(vec3_scale(*to, from_height / gap), from, -to_height / gap);
        }
        if (!is_beyond) kept->corners[kept->count++] = *to;
        from_height = to_height, was_beyond = is_beyond;
    }
}

/* Most faces are flat, and what the sides leave of a plane is a polygon. */
static void try_polygon(search *s, luar_box box) {
    polygon turns[2], *now = turns;
    lay_over(now, side_of(&s->q, vec3_all(0)), box);
    for (int i = 0; i < s->count && now->count > 0; i++) {
        trim(s, now, s->sides[i], &turns[(i + 1) % 2]);
        now = &turns[(i + 1) % 2];
    }
    for (int i = 0; i < now->count; i++) s->found = box_with_point(s->found, now->corners[i]);
}

static luar_box find(const luar_polytope *polytope, luar_box box, const luar_quadric *q, bool solid,
                     const luar_quadric *section) {
    if (box_is_empty(box)) return box;
    luar_vec3 origin = polytope->origin;
    search s = {.q = luar_quadric_about(q, origin), .is_section = section != NULL, .found = box_empty()};
    s.q.center = vec3_all(0);
    s.rounding = 1e-15 * taxicab(origin) + 1e-10 * fmin(taxicab(vec3_sub(box.max, box.min)), polytope->size);
    if (section) s.sides[s.count++] = side_of(section, origin);
    for (int i = 0; i < polytope->count; i++) s.sides[s.count++] = polytope->sides[i];
    for (int i = 0; i < 3; i++) {
        luar_vec3 axis = vec3(i == 0, i == 1, i == 2);
        s.sides[s.count++] = (luar_side){axis, origin.axis[i] - box.max.axis[i]};
        s.sides[s.count++] = (luar_side){vec3_scale(axis, -1), box.min.axis[i] - origin.axis[i]};
    }
    if (!luar_quadric_is_plane(q)) try_level_points(&s);
    if (luar_quadric_is_plane(q) && !solid)
        try_polygon(&s, (luar_box){vec3_sub(box.min, origin), vec3_sub(box.max, origin)});
    else
        try_edges(&s, solid);
    if (box_is_empty(s.found)) return s.found;
    return box_clamped((luar_box){vec3_add(s.found.min, origin), vec3_add(s.found.max, origin)}, box);
}

luar_box luar_polytope_surface(const luar_polytope *polytope, luar_box box, const luar_quadric *q) {
    return find(polytope, box, q, false, NULL);
}

luar_box luar_polytope_solid(const luar_polytope *polytope, luar_box box, const luar_quadric *q,
                             const luar_quadric *section) {
    return find(polytope, box, q, true, section);
}
