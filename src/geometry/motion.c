#include "geometry/motion.h"

#include "geometry/operands.h"
#include "geometry/shape_ops.h"

enum { MOST_ITERATIONS = 40 };
#define SETTLED 1e-13

/* The shape under all its wrappers, and where they put it. */
static const luar_shape *unwrap(const luar_shape *shape, luar_affine *place) {
    *place = affine_identity();
    while (shape_is_wrapper(shape)) {
        const luar_wrapper *wrapper = (const luar_wrapper *)shape;
        if (shape->kind == LUAR_SHAPE_MOVED) *place = luar_affine_multiply(place, &wrapper->to_parent);
        shape = wrapper->inner;
    }
    return shape;
}

static luar_affine from_to(const luar_affine *from, const luar_affine *to) {
    luar_affine back = luar_affine_inverse(from);
    return luar_affine_multiply(to, &back);
}

luar_affine luar_motion_of_poses(luar_affine from, luar_affine to) { return from_to(&from, &to); }

luar_affine luar_upright_pose(luar_vec3 center, luar_vec3 size) {
    return luar_affine_frame(vec3(size.x, 0, 0), vec3(0, size.y, 0), vec3(0, 0, size.z), center);
}

static luar_affine frame_along(luar_vec3 origin, luar_vec3 direction, luar_vec3 hinge) {
    return luar_affine_frame(direction, hinge, vec3_unit(vec3_cross(direction, hinge)), origin);
}

luar_affine luar_motion_of_arrow(luar_vec3 from, luar_vec3 from_direction, luar_vec3 to,
                                 luar_vec3 to_direction) {
    luar_vec3 hinge = vec3_cross(from_direction, to_direction);
    if (vec3_length(hinge) <= 1e-9 * vec3_length(from_direction) * vec3_length(to_direction))
        return luar_affine_translation(vec3_sub(to, from));
    luar_affine before = frame_along(from, from_direction, vec3_unit(hinge)),
                after = frame_along(to, to_direction, vec3_unit(hinge));
    return from_to(&before, &after);
}

static bool own_motion(const luar_shape *from, const luar_shape *to, luar_affine *motion) {
    if (from != to && (from->kind != to->kind || !shape_ops(from)->motion)) return false;
    *motion = from == to ? affine_identity() : shape_ops(from)->motion(from, to);
    return true;
}

bool luar_motion_between(const luar_shape *from, const luar_shape *to, luar_affine *motion) {
    luar_affine before, after, within;
    if (!own_motion(unwrap(from, &before), unwrap(to, &after), &within)) return false;
    after = luar_affine_multiply(&after, &within);
    *motion = from_to(&before, &after);
    return true;
}

/* Takes `a` halfway to `b`. Returns the greatest change, leaving out the translation, which follows the
 * rest. */
static double average(luar_affine *a, const luar_affine *b) {
    double change = 0;
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 4; j++) {
            double step = (b->m[i][j] - a->m[i][j]) / 2;
            a->m[i][j] += step;
            if (j < 3) change = fmax(change, fabs(step));
        }
    }
    return change;
}

/* A matrix's square root, by the iteration of Denman and Beavers (1976). */
bool luar_motion_halve(luar_affine *motion) {
    luar_affine root = *motion, inverse_root = affine_identity();
    for (int i = 0; i < MOST_ITERATIONS; i++) {
        luar_affine for_root = luar_affine_inverse(&inverse_root), for_inverse = luar_affine_inverse(&root);
        if (!luar_affine_is_finite(&for_root) || !luar_affine_is_finite(&for_inverse)) return false;
        average(&inverse_root, &for_inverse);
        if (average(&root, &for_root) < SETTLED) {
            *motion = root;
            return true;
        }
    }
    return false;
}

luar_affine luar_motion_repeat(luar_affine motion, unsigned times) {
    luar_affine whole = affine_identity();
    for (; times > 0; times /= 2, motion = luar_affine_multiply(&motion, &motion))
        if (times % 2) whole = luar_affine_multiply(&whole, &motion);
    return whole;
}
