#include "scene/build/principal.h"

#include "geometry/sphere_set.h"
#include "scene/rounding.h"

/* Anchoring costs a cone accuracy at its tip, which only a cone of ground can spare. */
#define LEAST_ANCHORED_CONE 10.0

/* From the middle of the face, goes to the quadric's own axis or centre where that is near. */
static luar_vec3 best_center(const luar_quadric *quadric, luar_vec3 center, double reach,
                             const luar_vec3 axes[3], luar_vec3 square) {
    luar_vec3 gradient = luar_quadric_gradient(quadric, center);
    for (int i = 0; i < 3; i++) {
        double slope = vec3_dot(gradient, axes[i]);
        if (square.axis[i] != 0 && fabs(slope) <= 4 * reach * fabs(square.axis[i]))
            center = vec3_along(center, axes[i], -slope / (2 * square.axis[i]));
    }
    return center;
}

/* Moves `center` to the origin if the face passes close to that. Along an axis on which the quadric's own
 * centre is close too, it goes on to there. */
static bool anchor(const luar_quadric *quadric, luar_box near, double reach, luar_vec3 origin,
                   const luar_vec3 axes[3], luar_vec3 square, luar_vec3 *center) {
    double size = reach + vec3_length(vec3_sub(*center, origin));
    double gap = vec3_magnitude(vec3_sub(box_nearest(near, origin), origin));
    if (!(gap < LUAR_ANCHOR_SHARE * size)) return false;
    bool is_conical = square.x * square.y < 0 || square.y * square.z < 0 || square.z * square.x < 0;
    if (is_conical && size < LEAST_ANCHORED_CONE) return false;
    /* The surface is no nearer than if it lay straight down the gradient, and bent its most. */
    double value = fabs(luar_quadric_value(quadric, origin)),
           slope = vec3_length(luar_quadric_gradient(quadric, origin));
    gap = fmax(gap, 2 * value / (slope + sqrt(slope * slope + 4 * vec3_magnitude(square) * value)));
    if (!(gap < LUAR_ANCHOR_SHARE * size)) return false;
    *center = best_center(quadric, origin, 4 * gap, axes, square);
    return true;
}

/* Along a flat axis, weigh distance so that the face's whole length counts as much as its width. */
static void set_weights(float weight[3], const luar_quadric *quadric, luar_vec3 center, double reach,
                        luar_vec3 square) {
    double steepest = vec3_magnitude(square), slope = vec3_length(luar_quadric_gradient(quadric, center));
    double least = reach > 0 ? (fabs(luar_quadric_value(quadric, center)) / reach + slope) / reach : steepest;
    for (int i = 0; i < 3; i++)
        weight[i] = (float)fmin(1, fmax(fabs(square.axis[i]), least) / steepest + 1e-12);
}

/* Exact for a sphere or a cylinder. The last term is for cones, whose other terms may all be zero. */
static double typical_gradient(luar_vec3 square, luar_vec3 linear, double constant, double reach) {
    double least = fmin(square.x, fmin(square.y, square.z)), most = fmax(square.x, fmax(square.y, square.z));
    double length = sqrt(vec3_dot(linear, linear) + 4 * vec3_magnitude(square) * fabs(constant) +
                         fmax(-least * most, 0) * reach * reach);
    return length > 0 ? length : vec3_magnitude(square);
}

luar_principal luar_principal_of(const luar_quadric *q, luar_box near, luar_vec3 origin) {
    double m[3][3] = {
        {q->xx, q->xy / 2, q->xz / 2}, {q->xy / 2, q->yy, q->yz / 2}, {q->xz / 2, q->yz / 2, q->zz}};
    luar_vec3 axes[3];
    luar_diagonalise(m, axes);
    luar_vec3 square = vec3(m[0][0], m[1][1], m[2][2]);
    double steepest = vec3_magnitude(square);
    for (int i = 0; i < 3; i++) /* or a turned cylinder would come out as a very long ellipsoid */
        if (fabs(square.axis[i]) < 1e-14 * steepest) square.axis[i] = 0;

    bool bounded = box_is_finite(near);
    double reach = bounded ? vec3_length(vec3_sub(near.max, near.min)) / 2 : 0;
    luar_vec3 center = bounded ? best_center(q, box_center(near), reach, axes, square) : q->center;
    luar_principal result = {0};
    set_weights(result.weight, q, center, reach, square);
    result.is_anchored = anchor(q, near, reach, origin, axes, square, &center);
    round_vec3(result.center, vec3_sub(center, origin));
    center = vec3_add(origin, vec3(result.center[0], result.center[1], result.center[2]));

    luar_vec3 gradient = luar_quadric_gradient(q, center);
    luar_vec3 linear =
        vec3(vec3_dot(gradient, axes[0]), vec3_dot(gradient, axes[1]), vec3_dot(gradient, axes[2]));
    double constant = luar_quadric_value(q, center);
    double scale = 1 / typical_gradient(square, linear, constant, reach);
    for (int i = 0; i < 3; i++) round_vec3(result.to_axes[i], axes[i]);
    round_vec3(result.square, vec3_scale(square, scale));
    round_vec3(result.linear, vec3_scale(linear, scale));
    result.constant = (float)(constant * scale);
    return result;
}

void luar_bound_quadric_by_cylinder(luar_primitive *primitive, const luar_principal *quadric) {
    int along = fabsf(quadric->square[1]) < fabsf(quadric->square[0]);
    along = fabsf(quadric->square[2]) < fabsf(quadric->square[along]) ? 2 : along;
    int x = (along + 1) % 3, y = (along + 2) % 3;
    if (!(quadric->square[x] * quadric->square[y] > 0)) return;
    luar_vec3 axis = vec3_of(quadric->to_axes[along]);
    luar_vec3 offset = vec3_sub(vec3_of(primitive->center), vec3_of(quadric->center));
    /* At r from the axis, steepness r^2 <= slope r + rest. */
    double length = fabs(vec3_dot(offset, axis)) + primitive->radius;
    double steepness = fminf(fabsf(quadric->square[x]), fabsf(quadric->square[y])),
           slope = fabsf(quadric->linear[x]) + fabsf(quadric->linear[y]),
           rest = fabsf(quadric->constant) +
                  (fabsf(quadric->linear[along]) + fabsf(quadric->square[along]) * length) * length;
    double cylinder_radius =
        1.001 * (slope / steepness + sqrt(rest / steepness) + vec3_length(vec3_cross(offset, axis)));
    if (!(cylinder_radius < 0.5 * primitive->radius)) return;
    round_vec3(primitive->axis, axis);
    primitive->cylinder_radius = (float)cylinder_radius;
}
