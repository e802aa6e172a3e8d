#include "geometry/motion.h"

enum { MOST_ITERATIONS = 40 };
#define SETTLED 1e-13

/* The shape under all its wrappers, and where they put it. */
static const luar_shape *unwrap(const luar_shape *shape, luar_affine *place) {
    *place = affine_identity();
    while (shape->kind == LUAR_SHAPE_MOVED || shape->kind == LUAR_SHAPE_PAINTED) {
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

static luar_affine upright(luar_vec3 center, luar_vec3 size) {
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

/* Where a simple shape's fields put it. */
static bool own_frame(const luar_shape *shape, luar_affine *frame) {
    const luar_sphere *sphere = (const luar_sphere *)shape;
    const luar_cuboid *box = (const luar_cuboid *)shape;
    const luar_torus *torus = (const luar_torus *)shape;
    const luar_quad *quad = (const luar_quad *)shape;
    switch (shape->kind) {
    case LUAR_SHAPE_SPHERE: *frame = upright(sphere->center, vec3_all(sphere->radius)); return true;
    case LUAR_SHAPE_BOX: *frame = upright(box->center, box->size); return true;
    case LUAR_SHAPE_TORUS: *frame = upright(torus->center, vec3_all(torus->major)); return true;
    case LUAR_SHAPE_QUAD:
        *frame = luar_affine_frame(quad->u, quad->v, vec3_unit(vec3_cross(quad->u, quad->v)), quad->corner);
        return true;
    default: return false;
    }
}

static bool own_motion(const luar_shape *from, const luar_shape *to, luar_affine *motion) {
    *motion = affine_identity();
    if (from == to) return true;
    if (from->kind != to->kind) return false;
    if (from->kind == LUAR_SHAPE_CONE) {
        const luar_cone *a = (const luar_cone *)from, *b = (const luar_cone *)to;
        *motion = luar_motion_of_arrow(a->from, vec3_sub(a->to, a->from), b->from, vec3_sub(b->to, b->from));
        return true;
    }
    luar_affine before, after;
    if (!own_frame(from, &before) || !own_frame(to, &after)) return false;
    *motion = from_to(&before, &after);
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
