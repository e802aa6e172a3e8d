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
#endif
