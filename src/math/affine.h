/* Affine transforms: the top three rows of a 4 x 4 matrix that multiplies column vectors. */
#ifndef LUAR_AFFINE_H
#define LUAR_AFFINE_H
#include "math/vector.h"

typedef struct luar_affine {
    double m[3][4];
} luar_affine;

luar_affine luar_affine_translation(luar_vec3 offset);
luar_affine luar_affine_scaling(luar_vec3 factors);
luar_affine luar_affine_rotation(double degrees, luar_vec3 axis); /* exact at multiples of 90 */
/* Takes the unit axes to x, y and z, and the origin to `origin`. */
luar_affine luar_affine_frame(luar_vec3 x, luar_vec3 y, luar_vec3 z, luar_vec3 origin);
luar_affine luar_affine_multiply(const luar_affine *second, const luar_affine *first);
luar_affine luar_affine_inverse(const luar_affine *a); /* not finite when a is singular */
double luar_affine_determinant(const luar_affine *a);
bool luar_affine_is_finite(const luar_affine *a);
/* The factor by which `a` stretches every direction alike, or 0 when it does not. */
double luar_affine_uniform_scale(const luar_affine *a);
/* The radii of the ellipsoid that the unit ball becomes, along the unit vectors that it puts in `axes`. */
luar_vec3 luar_affine_stretches(const luar_affine *a, luar_vec3 axes[3]);
/* Leaves the eigenvalues of a symmetric matrix on its diagonal, and its eigenvectors in `axes`. */
void luar_diagonalise(double m[3][3], luar_vec3 axes[3]);
/* The smallest box around the transformed one, which may be infinite or empty. */
luar_box luar_affine_box(const luar_affine *a, luar_box box);

static inline luar_affine affine_identity(void) {
    return (luar_affine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
}
static inline luar_vec3 affine_row(const luar_affine *a, int i) {
    return vec3(a->m[i][0], a->m[i][1], a->m[i][2]);
}
static inline luar_vec3 affine_column(const luar_affine *a, int j) {
    return vec3(a->m[0][j], a->m[1][j], a->m[2][j]);
}
static inline luar_vec3 affine_direction(const luar_affine *a, luar_vec3 d) {
    return vec3(vec3_dot(affine_row(a, 0), d), vec3_dot(affine_row(a, 1), d), vec3_dot(affine_row(a, 2), d));
}
static inline luar_vec3 affine_point(const luar_affine *a, luar_vec3 p) {
    return vec3_add(affine_direction(a, p), affine_column(a, 3));
}
/* Multiplies by the transpose, which takes a gradient or normal from the target space of `a` to its source.
 */
static inline luar_vec3 affine_gradient(const luar_affine *a, luar_vec3 g) {
    return vec3(vec3_dot(affine_column(a, 0), g), vec3_dot(affine_column(a, 1), g),
                vec3_dot(affine_column(a, 2), g));
}
#endif
