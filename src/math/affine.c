#include "math/affine.h"

luar_affine luar_affine_frame(luar_vec3 x, luar_vec3 y, luar_vec3 z, luar_vec3 origin) {
    return (luar_affine){{{x.x, y.x, z.x, origin.x}, {x.y, y.y, z.y, origin.y}, {x.z, y.z, z.z, origin.z}}};
}

luar_affine luar_affine_translation(luar_vec3 offset) {
    return luar_affine_frame(vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1), offset);
}

luar_affine luar_affine_scaling(luar_vec3 factors) {
    return luar_affine_frame(vec3(factors.x, 0, 0), vec3(0, factors.y, 0), vec3(0, 0, factors.z),
                             vec3_all(0));
}

/* Rodrigues' formula. */
static luar_vec3 rotate(luar_vec3 v, luar_vec3 axis, double cosine, double sine) {
    luar_vec3 rotated = vec3_along(vec3_scale(v, cosine), vec3_cross(axis, v), sine);
    return vec3_along(rotated, axis, vec3_dot(axis, v) * (1 - cosine));
}

luar_affine luar_affine_rotation(double degrees, luar_vec3 axis) {
    double radians = fmod(degrees, 360) * (LUAR_PI / 180), cosine = cos(radians), sine = sin(radians);
    if (fmod(degrees, 90) == 0) { /* so that faces which should meet exactly do */
        cosine = round(cosine);
        sine = round(sine);
    }
    axis = vec3_unit(axis);
    return luar_affine_frame(rotate(vec3(1, 0, 0), axis, cosine, sine),
                             rotate(vec3(0, 1, 0), axis, cosine, sine),
                             rotate(vec3(0, 0, 1), axis, cosine, sine), vec3_all(0));
}

luar_affine luar_affine_multiply(const luar_affine *second, const luar_affine *first) {
    return luar_affine_frame(
        affine_direction(second, affine_column(first, 0)), affine_direction(second, affine_column(first, 1)),
        affine_direction(second, affine_column(first, 2)), affine_point(second, affine_column(first, 3)));
}

double luar_affine_determinant(const luar_affine *a) {
    return vec3_dot(affine_row(a, 0), vec3_cross(affine_row(a, 1), affine_row(a, 2)));
}

luar_affine luar_affine_inverse(const luar_affine *a) {
    luar_vec3 x = affine_row(a, 0), y = affine_row(a, 1), z = affine_row(a, 2);
    double scale = 1 / luar_affine_determinant(a);
    luar_affine linear =
        luar_affine_frame(vec3_scale(vec3_cross(y, z), scale), vec3_scale(vec3_cross(z, x), scale),
                          vec3_scale(vec3_cross(x, y), scale), vec3_all(0));
    luar_vec3 shift = affine_direction(&linear, affine_column(a, 3));
    for (int i = 0; i < 3; i++) linear.m[i][3] = -shift.axis[i];
    return linear;
}

bool luar_affine_is_finite(const luar_affine *a) {
    for (int j = 0; j < 4; j++)
        if (!vec3_is_finite(affine_column(a, j))) return false;
    return true;
}

double luar_affine_uniform_scale(const luar_affine *a) {
    double square = vec3_dot(affine_row(a, 0), affine_row(a, 0));
    for (int i = 0; i < 3; i++)
        for (int j = i; j < 3; j++)
            if (fabs(vec3_dot(affine_row(a, i), affine_row(a, j)) - (i == j ? square : 0)) > 1e-12 * square)
                return 0;
    return sqrt(square);
}

luar_box luar_affine_box(const luar_affine *a, luar_box box) {
    if (box_is_empty(box)) return box_empty();
    luar_box result = {affine_column(a, 3), affine_column(a, 3)};
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
            double factor = a->m[i][j];
            if (factor == 0) continue; /* avoids 0 * infinity */
            result.min.axis[i] += factor * (factor > 0 ? box.min : box.max).axis[j];
            result.max.axis[i] += factor * (factor > 0 ? box.max : box.min).axis[j];
        }
    }
    return result;
}

static void turn_pair(double *a, double *b, double cosine, double sine) {
    double first = *a;
    *a = cosine * first - sine * *b;
    *b = sine * first + cosine * *b;
}

/* Jacobi's method: turns a symmetric matrix in one plane after another until it is diagonal. */
void luar_diagonalise(double m[3][3], luar_vec3 axes[3]) {
    for (int i = 0; i < 3; i++) axes[i] = vec3(i == 0, i == 1, i == 2);
    for (int step = 0, settled = 0; settled < 3 && step < 60; step++) {
        int i = step % 3, j = (i + 1) % 3;
        settled++;
        if (fabs(m[i][j]) <= 1e-17 * (fabs(m[0][0]) + fabs(m[1][1]) + fabs(m[2][2]))) continue;
        settled = 0;
        double ratio = (m[j][j] - m[i][i]) / (2 * m[i][j]);
        double tangent = copysign(1, ratio) / (fabs(ratio) + sqrt(ratio * ratio + 1));
        double cosine = 1 / sqrt(tangent * tangent + 1), sine = tangent * cosine;
        for (int k = 0; k < 3; k++) turn_pair(&m[k][i], &m[k][j], cosine, sine);
        for (int k = 0; k < 3; k++) turn_pair(&m[i][k], &m[j][k], cosine, sine);
        for (int k = 0; k < 3; k++) turn_pair(&axes[i].axis[k], &axes[j].axis[k], cosine, sine);
        m[i][j] = m[j][i] = 0;
    }
}

luar_vec3 luar_affine_stretches(const luar_affine *a, luar_vec3 axes[3]) {
    double m[3][3];
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) m[i][j] = vec3_dot(affine_row(a, i), affine_row(a, j));
    luar_diagonalise(m, axes);
    luar_vec3 stretches;
    for (int i = 0; i < 3; i++) stretches.axis[i] = vec3_length(affine_gradient(a, axes[i]));
    return stretches;
}
