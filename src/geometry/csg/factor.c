#include "geometry/csg/factor.h"
#include "geometry/primitive.h"
#include "geometry/shape_ops.h"

/* The rounding error in the terms of each degree. */
typedef struct tolerances {
    double square, linear, constant;
} tolerances;

static const double FLAT = 1e-11; /* of a normalized quadric's terms */

static luar_quadric plane_at(luar_vec3 center, luar_vec3 axis, double offset, double sign) {
    luar_quadric plane = luar_quadric_plane(center, vec3_scale(axis, sign));
    plane.c = -sign * offset;
    return plane;
}

static luar_quadric squared(const luar_quadric *plane) {
    double x = plane->x, y = plane->y, z = plane->z, c = plane->c;
    return (luar_quadric){plane->center, x * x,     y * y,     z * z,     2 * x * y, 2 * x * z,
                          2 * y * z,     2 * x * c, 2 * y * c, 2 * z * c, c * c};
}

/* Whether the terms of degree two are factor * (axis . p)^2, for a unit axis. */
static bool has_rank_one(const luar_quadric *q, double tolerance, luar_vec3 *axis, double *factor) {
    luar_vec3 longest = vec3_all(0);
    for (int i = 0; i < 3; i++) {
        luar_vec3 row = quadric_matrix_times(q, vec3(i == 0, i == 1, i == 2));
        if (vec3_dot(row, row) > vec3_dot(longest, longest)) longest = row;
    }
    luar_quadric across = luar_quadric_plane(q->center, longest);
    luar_quadric square = squared(&across);
    *axis = quadric_linear(&across);
    *factor = q->xx + q->yy + q->zz;
    luar_quadric rest = luar_quadric_sum(q, &square, -*factor);
    return quadric_curvature(&rest) <= tolerance;
}

typedef enum form { CURVED, ZERO, NEGATIVE, POSITIVE, ONE_PLANE, BETWEEN_PLANES, BEYOND_PLANES } form;

static form linear_form(const luar_quadric *q, tolerances small, luar_quadric *plane) {
    if (vec3_length(quadric_linear(q)) <= small.linear)
        return fabs(q->c) <= small.constant ? ZERO : q->c < 0 ? NEGATIVE : POSITIVE;
    *plane = luar_quadric_normalized(&(luar_quadric){q->center, .x = q->x, .y = q->y, .z = q->z, .c = q->c});
    return ONE_PLANE;
}

static form form_of(const luar_quadric *q, tolerances small, luar_quadric planes[2]) {
    if (quadric_curvature(q) <= small.square) return linear_form(q, small, planes);
    luar_vec3 axis;
    double a = 0, roots[2];
    if (!has_rank_one(q, small.square, &axis, &a)) return CURVED;
    double b = vec3_dot(quadric_linear(q), axis), sign = copysign(1, a);
    if (vec3_length(vec3_along(quadric_linear(q), axis, -b)) > small.linear) return CURVED;
    bool only_touches = fabs(q->c - b * b / (4 * a)) <= small.constant;
    if (only_touches || luar_quadratic_roots(a, b, q->c, roots) < 2) return a < 0 ? NEGATIVE : POSITIVE;
    planes[0] = plane_at(q->center, axis, fmin(roots[0], roots[1]), -sign);
    planes[1] = plane_at(q->center, axis, fmax(roots[0], roots[1]), sign);
    return a > 0 ? BETWEEN_PLANES : BEYOND_PLANES;
}

/* A plane may cut the box of a sphere and miss the sphere. */
static luar_cover write_plane(luar_region *out, const luar_quadric *plane, const luar_probe *probe) {
    const luar_quadric *surface = probe ? &probe->surface->quadric : NULL;
    if (surface && luar_quadric_is_sphere(surface)) {
        double distance = luar_quadric_value(plane, surface->center);
        if (fabs(distance) >= sqrt(fabs(surface->c)) - probe->tolerance) return cover_of(distance < 0);
    }
    return luar_region_write_quadric(out, *plane);
}

static luar_cover write_form(luar_region *out, form kind, const luar_quadric planes[2],
                             const luar_probe *probe) {
    if (kind == ONE_PLANE) return write_plane(out, planes, probe);
    if (kind != BETWEEN_PLANES && kind != BEYOND_PLANES) return cover_of(kind != POSITIVE);
    luar_operator pair = luar_operator_open(out, kind == BETWEEN_PLANES ? LUAR_TERM_ALL : LUAR_TERM_ANY);
    for (int i = 0; i < 2; i++) luar_operator_add(&pair, write_plane(out, planes + i, probe));
    return luar_operator_close(&pair);
}

/* Along a line, q is a t^2 + 2 b t + c. It is a product of planes if b^2 - a c is the square of one. */
static bool is_crossed_planes(const luar_quadric *q, luar_quadric planes[2]) {
    luar_vec3 direction = vec3(1, 0.618, 0.2718), axis; /* any direction in which q is curved */
    double a = vec3_dot(direction, quadric_matrix_times(q, direction)), bend = 0;
    luar_quadric b = luar_quadric_slope(q, vec3_scale(direction, 0.5)), b_squared = squared(&b);
    luar_quadric discriminant = luar_quadric_sum(&b_squared, q, -a);
    if (fabs(a) < 1e-6 || !has_rank_one(&discriminant, 1e-14, &axis, &bend) || bend <= 0) return false;
    double offset = -vec3_dot(quadric_linear(&discriminant), axis) / (2 * bend);
    luar_quadric root = plane_at(q->center, axis, offset, 1), root_squared = squared(&root);
    luar_quadric rest = luar_quadric_sum(&discriminant, &root_squared, -bend);
    double length = 1e-13 * (fabs(offset) + fabs(b.c));
    if (vec3_length(quadric_linear(&rest)) > length || fabs(rest.c) > 1e13 * length * length) return false;
    for (int i = 0; i < 2; i++) {
        luar_quadric factor = luar_quadric_sum(&b, &root, i ? sqrt(bend) : -sqrt(bend));
        factor = luar_quadric_scaled(&factor, i ? a : 1);
        planes[i] = luar_quadric_normalized(&factor);
    }
    return true;
}

luar_cover luar_write_factored(luar_region *out, const luar_quadric *q) {
    tolerances small = {1e-14 * quadric_curvature(q), 1e-14 * vec3_length(quadric_linear(q)), 0};
    luar_quadric planes[2], unit = luar_quadric_normalized(q);
    form kind = form_of(q, small, planes);
    if (kind != CURVED) return write_form(out, kind, planes, NULL);
    if (!is_crossed_planes(&unit, planes)) return luar_region_write_quadric(out, unit);
    return luar_region_write(
        out, (luar_term[]){{.kind = LUAR_TERM_ODD, .size = 3}, term_of(planes[0]), term_of(planes[1])});
}

/* How much a value changes when the surface moves by the probe's tolerance. */
static double value_tolerance(const luar_quadric *q, const luar_probe *probe) {
    return 2 * probe->tolerance * (sqrt(fabs(q->c)) + vec3_length(quadric_linear(q)) + probe->tolerance);
}

/* For a term whose surface is the probe's own. */
static luar_cover coincident(luar_probe *probe, bool faces_the_same_way) {
    probe->met_surface = true;
    return cover_of(faces_the_same_way != probe->in_front);
}

static luar_cover write_on_plane(luar_region *out, const luar_quadric *q, luar_probe *probe) {
    const luar_quadric *surface = &probe->surface->quadric;
    luar_vec3 n = quadric_linear(surface), near = box_nearest(probe->box, q->center);
    near = vec3_along(near, n, -luar_quadric_value(surface, near));
    luar_affine flatten =
        luar_affine_frame(vec3_along(vec3(1, 0, 0), n, -n.x), vec3_along(vec3(0, 1, 0), n, -n.y),
                          vec3_along(vec3(0, 0, 1), n, -n.z), vec3_all(0));
    luar_quadric local = luar_quadric_about(q, near), planes[2];
    luar_quadric section = luar_quadric_through(&local, &flatten, near);
    tolerances small = luar_quadric_is_plane(q)
                           ? (tolerances){0, 1e-10, probe->tolerance}
                           : (tolerances){FLAT, probe->tolerance, value_tolerance(&local, probe)};
    form kind = form_of(&section, small, planes);
    if (kind == CURVED) return luar_region_write_quadric(out, luar_quadric_normalized(&section));
    if (kind != ZERO) return write_form(out, kind, planes, probe);
    return coincident(probe, vec3_dot(quadric_linear(&local), n) > 0);
}

/* The multiples of f for which the quadratic part of q - multiple * f may have rank one. Every 2 x 2 minor is
 * then zero, and each is a quadratic in the multiple: solve the best conditioned. */
static int multiples(const luar_quadric *q, const luar_quadric *f, double found[2]) {
    const double qs[3][3] = {{q->xx, q->yy, q->xy / 2}, {q->xx, q->zz, q->xz / 2}, {q->yy, q->zz, q->yz / 2}};
    const double fs[3][3] = {{f->xx, f->yy, f->xy / 2}, {f->xx, f->zz, f->xz / 2}, {f->yy, f->zz, f->yz / 2}};
    luar_vec3 best = vec3_all(0);
    for (int i = 0; i < 3; i++) {
        const double *a = qs[i], *b = fs[i];
        luar_vec3 minor = vec3(b[0] * b[1] - b[2] * b[2], 2 * a[2] * b[2] - a[0] * b[1] - a[1] * b[0],
                               a[0] * a[1] - a[2] * a[2]);
        if (vec3_dot(minor, minor) > vec3_dot(best, best)) best = minor;
    }
    if (vec3_length(best) > FLAT) return luar_quadratic_roots(best.x, best.y, best.z, found);
    found[0] = (q->xx + q->yy + q->zz) / (f->xx + f->yy + f->zz); /* both have rank one already */
    return 1;
}

static luar_cover write_on_curved(luar_region *out, const luar_quadric *q, luar_probe *probe) {
    if (luar_quadric_is_plane(q)) return write_plane(out, q, probe);
    const luar_quadric *f = &probe->surface->quadric;
    luar_quadric local = luar_quadric_about(q, f->center), planes[2];
    double found[2];
    for (int i = 0, count = multiples(q, f, found); i < count; i++) {
        double weight = 1 + fabs(found[i]);
        if (weight > 1e6) continue;
        luar_quadric rest = luar_quadric_sum(&local, f, -found[i]);
        tolerances small = {FLAT * weight, 2 * probe->tolerance * weight, value_tolerance(f, probe) * weight};
        form kind = form_of(&rest, small, planes);
        if (kind == ZERO) return coincident(probe, found[i] > 0);
        if (kind != CURVED) return write_form(out, kind, planes, probe);
    }
    return luar_region_write_quadric(out, *q);
}

static bool has_flat_faces(const luar_term *term) {
    if (term->kind != LUAR_TERM_BODY) return term_is_plane(term);
    const luar_shape_ops *ops = shape_ops(term->body.shape);
    return ops->has_flat_faces && ops->has_flat_faces(term->body.shape);
}

/* Only part of a body can coincide with another surface, so the tracer has to settle it for each hit. */
static luar_cover write_with_side(luar_region *out, const luar_term *term, luar_probe *probe) {
    luar_term sided = *term;
    if (has_flat_faces(term) && has_flat_faces(probe->surface)) {
        probe->met_surface = true;
        sided.side = probe->in_front ? 1 : -1;
    }
    return luar_region_write(out, &sided);
}

/* What is just within a body is on one side of any plane that at most touches its box. */
static luar_cover write_on_body(luar_region *out, const luar_term *quadric, luar_probe *probe) {
    const luar_term *body = probe->surface;
    if (!has_flat_faces(quadric) || !has_flat_faces(body)) return luar_region_write(out, quadric);
    luar_affine to_world = luar_affine_inverse(&body->body.to_local);
    luar_quadric local = luar_quadric_through(&quadric->quadric, &to_world,
                                              affine_point(&body->body.to_local, quadric->quadric.center));
    luar_range range = luar_quadric_range(&local, shape_ops(body->body.shape)->box(body->body.shape));
    bool is_clear = range.low > probe->tolerance || range.high < -probe->tolerance;
    bool touches = range.low > -probe->tolerance || range.high < probe->tolerance;
    if (!is_clear && !(touches && probe->in_front == body->inverted))
        return write_with_side(out, quadric, probe);
    probe->met_surface |= !is_clear;
    return cover_of(range.low + range.high < 0);
}

static luar_cover write_body(luar_region *out, const luar_term *body, luar_probe *probe) {
    if (probe->surface->kind != LUAR_TERM_BODY ||
        !luar_bodies_coincide(body, probe->surface, probe->tolerance))
        return write_with_side(out, body, probe);
    return coincident(probe, body->inverted == probe->surface->inverted);
}

luar_cover luar_write_on_surface(luar_region *out, const luar_term *region, luar_probe *probe) {
    if (region->kind == LUAR_TERM_BODY) return write_body(out, region, probe);
    if (region->kind == LUAR_TERM_QUADRIC) {
        luar_range range = luar_quadric_range(&region->quadric, probe->box);
        if (range.low > 0 || range.high < 0) return cover_of(range.high < 0);
        if (probe->surface->kind == LUAR_TERM_BODY) return write_on_body(out, region, probe);
        return (term_is_plane(probe->surface) ? write_on_plane : write_on_curved)(out, &region->quadric,
                                                                                  probe);
    }
    luar_operator op = luar_operator_open(out, region->kind);
    op.flipped = region->inverted;
    FOR_EACH_OPERAND (operand, region) {
        if (!op.settled) luar_operator_add(&op, luar_write_on_surface(out, operand, probe));
    }
    return luar_operator_close(&op);
}
