/* Polynomials of degree two or less. The solid is where the value is at most zero. */
#ifndef LUAR_QUADRIC_H
#define LUAR_QUADRIC_H
#include "math/affine.h"

/* In the coordinates p - center, which keeps the terms small however far away the shape is. */
typedef struct luar_quadric {
    luar_vec3 center;
    double xx, yy, zz, xy, xz, yz, x, y, z, c;
} luar_quadric;

double luar_quadric_value(const luar_quadric *q, luar_vec3 p);
luar_vec3 luar_quadric_gradient(const luar_quadric *q, luar_vec3 p);
/* The same polynomial, written about another centre. */
luar_quadric luar_quadric_about(const luar_quadric *q, luar_vec3 center);
luar_quadric luar_quadric_scaled(const luar_quadric *q, double factor); /* every coefficient times factor */
bool luar_quadric_is_plane(const luar_quadric *q);

luar_quadric luar_quadric_plane(luar_vec3 point, luar_vec3 normal); /* normalized */
/* a + factor * b, about the centre of a. */
luar_quadric luar_quadric_sum(const luar_quadric *a, const luar_quadric *b, double factor);
/* The derivative along a direction, which is of degree one or less. */
luar_quadric luar_quadric_slope(const luar_quadric *q, luar_vec3 direction);
/* The polynomial whose value at center + d is that of q at q->center + map(d). */
luar_quadric luar_quadric_through(const luar_quadric *q, const luar_affine *map, luar_vec3 center);
/* The same solid, with a unit normal if it is a plane, and else with 1 as the largest term of degree two.
 * A sphere comes out exactly round, about its own centre. */
luar_quadric luar_quadric_normalized(const luar_quadric *q);
bool luar_quadric_is_sphere(const luar_quadric *q); /* normalized */

typedef struct luar_range {
    double low, high;
} luar_range;

/* Holds every value in the box, which may be infinite. It is exact when there are no cross terms. */
luar_range luar_quadric_range(const luar_quadric *q, luar_box box);
/* Solves a t^2 + b t + c = 0, for any a, and gives the number of roots. One that rounding could have split in
 * two or lost comes out once. */
int luar_quadratic_roots(double a, double b, double c, double roots[2]);

static inline luar_vec3 quadric_linear(const luar_quadric *q) { return vec3(q->x, q->y, q->z); }
/* The symmetric matrix of the terms of degree two, times v. */
static inline luar_vec3 quadric_matrix_times(const luar_quadric *q, luar_vec3 v) {
    return vec3(q->xx * v.x + 0.5 * (q->xy * v.y + q->xz * v.z),
                q->yy * v.y + 0.5 * (q->xy * v.x + q->yz * v.z),
                q->zz * v.z + 0.5 * (q->xz * v.x + q->yz * v.y));
}
/* The largest term of degree two, without its sign. */
static inline double quadric_curvature(const luar_quadric *q) {
    luar_vec3 squares = vec3(fabs(q->xx), fabs(q->yy), fabs(q->zz));
    luar_vec3 most = vec3_max(squares, vec3(fabs(q->xy), fabs(q->xz), fabs(q->yz)));
    double larger = most.x > most.y ? most.x : most.y;
    return larger > most.z ? larger : most.z;
}
#endif
