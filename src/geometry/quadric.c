#include "geometry/quadric.h"

double luar_quadric_value(const luar_quadric *q, luar_vec3 p) {
    luar_vec3 d = vec3_sub(p, q->center);
    return vec3_dot(d, vec3_add(quadric_matrix_times(q, d), quadric_linear(q))) + q->c;
}

luar_vec3 luar_quadric_gradient(const luar_quadric *q, luar_vec3 p) {
    return vec3_along(quadric_linear(q), quadric_matrix_times(q, vec3_sub(p, q->center)), 2);
}

static luar_quadric linear(luar_vec3 center, luar_vec3 slope, double value) {
    return (luar_quadric){.center = center, .x = slope.x, .y = slope.y, .z = slope.z, .c = value};
}

luar_quadric luar_quadric_about(const luar_quadric *q, luar_vec3 center) {
    luar_vec3 g = luar_quadric_gradient(q, center);
    return (luar_quadric){
        center, q->xx, q->yy, q->zz, q->xy, q->xz, q->yz, g.x, g.y, g.z, luar_quadric_value(q, center)};
}

luar_quadric luar_quadric_scaled(const luar_quadric *q, double factor) {
    return (luar_quadric){q->center,      q->xx * factor, q->yy * factor, q->zz * factor,
                          q->xy * factor, q->xz * factor, q->yz * factor, q->x * factor,
                          q->y * factor,  q->z * factor,  q->c * factor};
}

bool luar_quadric_is_plane(const luar_quadric *q) {
    return q->xx == 0 && q->yy == 0 && q->zz == 0 && q->xy == 0 && q->xz == 0 && q->yz == 0;
}

luar_quadric luar_quadric_plane(luar_vec3 point, luar_vec3 normal) {
    double length = vec3_length(normal); /* dividing keeps a normal along an axis exact */
    return linear(point, vec3(normal.x / length, normal.y / length, normal.z / length), 0);
}

luar_quadric luar_quadric_sum(const luar_quadric *a, const luar_quadric *b, double factor) {
    luar_quadric near = luar_quadric_about(b, a->center), s = luar_quadric_scaled(&near, factor);
    return (luar_quadric){a->center,    a->xx + s.xx, a->yy + s.yy, a->zz + s.zz, a->xy + s.xy, a->xz + s.xz,
                          a->yz + s.yz, a->x + s.x,   a->y + s.y,   a->z + s.z,   a->c + s.c};
}

luar_quadric luar_quadric_slope(const luar_quadric *q, luar_vec3 direction) {
    return linear(q->center, vec3_scale(quadric_matrix_times(q, direction), 2),
                  vec3_dot(quadric_linear(q), direction));
}

luar_quadric luar_quadric_through(const luar_quadric *q, const luar_affine *map, luar_vec3 center) {
    luar_vec3 x = affine_column(map, 0), y = affine_column(map, 1), z = affine_column(map, 2);
    luar_vec3 bent_x = quadric_matrix_times(q, x), bent_y = quadric_matrix_times(q, y);
    luar_quadric result = linear(center, affine_gradient(map, quadric_linear(q)), q->c);
    result.xx = vec3_dot(x, bent_x);
    result.yy = vec3_dot(y, bent_y);
    result.zz = vec3_dot(z, quadric_matrix_times(q, z));
    result.xy = 2 * vec3_dot(y, bent_x);
    result.xz = 2 * vec3_dot(z, bent_x);
    result.yz = 2 * vec3_dot(z, bent_y);
    return result;
}

static bool is_nearly_round(const luar_quadric *q) {
    return fabs(q->xx - q->yy) + fabs(q->xx - q->zz) + fabs(q->xy) + fabs(q->xz) + fabs(q->yz) < 1e-13;
}

luar_quadric luar_quadric_normalized(const luar_quadric *q) {
    double curvature = quadric_curvature(q);
    if (curvature == 0) {
        luar_quadric plane = luar_quadric_plane(q->center, quadric_linear(q));
        plane.c = q->c / vec3_length(quadric_linear(q));
        return plane;
    }
    luar_quadric unit = luar_quadric_scaled(q, 1 / curvature);
    if (!is_nearly_round(&unit)) return unit;
    double sign = copysign(1, unit.xx);
    luar_vec3 offset = vec3_scale(quadric_linear(&unit), -0.5 * sign);
    return (luar_quadric){vec3_add(unit.center, offset), .xx = sign, .yy = sign, .zz = sign,
                          .c = unit.c - sign * vec3_dot(offset, offset)};
}

bool luar_quadric_is_sphere(const luar_quadric *q) { return q->xx != 0 && is_nearly_round(q); }

/* A product in which zero wins over infinity. */
static double times(double a, double b) { return a == 0 || b == 0 ? 0 : a * b; }

static luar_range spanning(double a, double b) { return a < b ? (luar_range){a, b} : (luar_range){b, a}; }

static luar_range joined(luar_range a, luar_range b) {
    return (luar_range){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

static luar_range line_range(double slope, double from, double to) {
    if (slope == 0) return (luar_range){0, 0};
    double a = slope * from, b = slope * to;
    return (luar_range){a < b ? a : b, a > b ? a : b};
}

static luar_range parabola_range(double a, double b, luar_range t) {
    luar_range range = spanning(times(t.low, times(a, t.low) + b), times(t.high, times(a, t.high) + b));
    if (a == 0) return range;
    double vertex = -0.5 * b / a, extreme = 0.5 * b * vertex;
    return vertex > t.low && vertex < t.high ? joined(range, spanning(extreme, extreme)) : range;
}

static luar_range product_range(double factor, luar_range s, luar_range t) {
    if (factor == 0) return (luar_range){0, 0};
    luar_range range = joined(spanning(times(s.low, t.low), times(s.low, t.high)),
                              spanning(times(s.high, t.low), times(s.high, t.high)));
    return spanning(factor * range.low, factor * range.high);
}

static luar_range plane_range(const luar_quadric *q, luar_box box) {
    luar_vec3 low = vec3_sub(box.min, q->center), high = vec3_sub(box.max, q->center);
    luar_range x = line_range(q->x, low.x, high.x), y = line_range(q->y, low.y, high.y),
               z = line_range(q->z, low.z, high.z);
    return (luar_range){x.low + y.low + z.low + q->c, x.high + y.high + z.high + q->c};
}

luar_range luar_quadric_range(const luar_quadric *q, luar_box box) {
    if (luar_quadric_is_plane(q)) return plane_range(q, box);
    luar_vec3 middle = box_is_finite(box) ? box_center(box) : box_nearest(box, q->center);
    luar_quadric m = luar_quadric_about(q, middle);
    luar_vec3 low = vec3_sub(box.min, middle), high = vec3_sub(box.max, middle);
    luar_range x = {low.x, high.x}, y = {low.y, high.y}, z = {low.z, high.z}, sum = {m.c, m.c};
    luar_range parts[] = {parabola_range(m.xx, m.x, x), parabola_range(m.yy, m.y, y),
                          parabola_range(m.zz, m.z, z), product_range(m.xy, x, y),
                          product_range(m.xz, x, z),    product_range(m.yz, y, z)};
    for (int i = 0; i < 6; i++) sum = (luar_range){sum.low + parts[i].low, sum.high + parts[i].high};
    return sum;
}

int luar_quadratic_roots(double a, double b, double c, double roots[2]) {
    if (a == 0) {
        roots[0] = -c / b;
        return b != 0;
    }
    double discriminant = b * b - 4 * a * c;
    if (fabs(discriminant) <= 1e-14 * b * b) {
        roots[0] = -0.5 * b / a;
        return 1;
    }
    if (discriminant < 0) return 0;
    double q = -0.5 * (b + copysign(sqrt(discriminant), b));
    roots[0] = q / a;
    roots[1] = c / q;
    return 2;
}
