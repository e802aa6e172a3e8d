#include "geometry/simple_shape.h"

#include <string.h>

size_t luar_simple_size(const luar_shape *shape) {
    switch (shape->kind) {
    case LUAR_SHAPE_SPHERE: return sizeof(luar_sphere);
    case LUAR_SHAPE_BOX: return sizeof(luar_cuboid);
    case LUAR_SHAPE_QUAD: return sizeof(luar_quad);
    case LUAR_SHAPE_CONE: return sizeof(luar_cone);
    case LUAR_SHAPE_TORUS: return sizeof(luar_torus);
    default: return 0;
    }
}

/* Whether it only scales, alike on every axis, and translates. */
static bool keeps_directions(const luar_affine *by) {
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            if (by->m[i][j] != (i == j ? by->m[0][0] : 0)) return false;
    return by->m[0][0] > 0;
}

bool luar_simple_move(luar_simple_shape *moved, const luar_shape *shape, const luar_affine *by) {
    size_t size = luar_simple_size(shape);
    if (size == 0 || !keeps_directions(by)) return false;
    memcpy(moved, shape, size);
    double scale = by->m[0][0];
    switch (shape->kind) {
    case LUAR_SHAPE_SPHERE:
        moved->sphere.center = affine_point(by, moved->sphere.center);
        moved->sphere.radius *= scale;
        break;
    case LUAR_SHAPE_BOX:
        moved->box.center = affine_point(by, moved->box.center);
        moved->box.size = vec3_scale(moved->box.size, scale);
        break;
    case LUAR_SHAPE_QUAD:
        moved->quad.corner = affine_point(by, moved->quad.corner);
        moved->quad.u = vec3_scale(moved->quad.u, scale);
        moved->quad.v = vec3_scale(moved->quad.v, scale);
        break;
    case LUAR_SHAPE_CONE:
        if (scale != 1) return false; /* motion.c could not tell that from its fields */
        moved->cone.from = affine_point(by, moved->cone.from);
        moved->cone.to = affine_point(by, moved->cone.to);
        break;
    default:
        moved->torus.center = affine_point(by, moved->torus.center);
        moved->torus.major *= scale;
        moved->torus.minor *= scale;
    }
    luar_error error;
    return luar_shape_finish(&moved->shape, &error);
}

/* At least its greatest coordinate. */
static double reach_of(const luar_shape *shape) {
    const luar_simple_shape *simple = (const luar_simple_shape *)shape;
    switch (shape->kind) {
    case LUAR_SHAPE_SPHERE: return vec3_magnitude(simple->sphere.center) + simple->sphere.radius;
    case LUAR_SHAPE_BOX: return vec3_magnitude(simple->box.center) + vec3_magnitude(simple->box.size);
    case LUAR_SHAPE_QUAD:
        return vec3_magnitude(simple->quad.corner) + vec3_magnitude(simple->quad.u) +
               vec3_magnitude(simple->quad.v);
    case LUAR_SHAPE_CONE:
        return vec3_magnitude(simple->cone.from) + vec3_magnitude(simple->cone.to) +
               simple->cone.from_radius + simple->cone.to_radius;
    case LUAR_SHAPE_TORUS:
        return vec3_magnitude(simple->torus.center) + simple->torus.major + simple->torus.minor;
    case LUAR_SHAPE_MOVED: {
        const luar_wrapper *moved = (const luar_wrapper *)shape;
        double stretch = 0;
        for (int j = 0; j < 3; j++) stretch += vec3_magnitude(affine_column(&moved->to_parent, j));
        return stretch * reach_of(moved->inner) + vec3_magnitude(affine_column(&moved->to_parent, 3));
    }
    default: return INFINITY;
    }
}

bool luar_shape_is_surely_in_range(const luar_shape *shape) {
    return reach_of(shape) < LUAR_MAX_COORDINATE / 4;
}
