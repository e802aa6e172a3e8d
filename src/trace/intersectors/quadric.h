/* Intersects a vector of rays with a clipped quadric. */
#ifndef LUAR_INTERSECTORS_QUADRIC_H
#define LUAR_INTERSECTORS_QUADRIC_H
#include "trace/intersectors/roots.h"

/* A clip's planes come first, and can judge both roots at once. Returns the rest of it. */
INLINE const luar_test *clip_by_planes(const luar_test *clip, const luar_test *end, v3 from, v3 direction,
                                       vfloat slack, roots *left) {
    if (!clip) return end;
    for (clip += clip->kind == LUAR_TEST_ALL; clip < end && clip->kind == LUAR_TEST_PLANE; clip++) {
        vfloat room = slack - plane_value(clip->plane, from), rate = v3_dot(v3_from(clip->plane), direction);
        left->near &= vless_equal(rate * left->near_step, room);
        left->far &= vless_equal(rate * left->far_step, room);
    }
    return clip;
}

/* A quadric along a ray, in steps from `middle`: a step^2 + 2 half_b step + value. */
typedef struct quadric_approach {
    v3 half_gradient, bend;
    vfloat middle, a, half_b, value, discriminant;
    vmask crosses;
} quadric_approach;

INLINE quadric_approach approach_quadric(const ray *r, vmask live, const luar_principal *quadric) {
    v3 q = to_axes(quadric, r->origin), d = v3_transform_vector(quadric->to_axes, r->direction);
    v3 weighted = v3_mul(v3_from(quadric->weight), d);
    vfloat middle = -v3_dot(weighted, q) / v3_dot(weighted, d);
    q = v3_along(q, d, middle);
    v3 bend = v3_mul(v3_from(quadric->square), d);
    v3 half_gradient = v3_along(v3_mul(v3_from(quadric->square), q), v3_from(quadric->linear), 0.5F);
    vfloat a = v3_dot(bend, d), half_b = v3_dot(half_gradient, d), value = quadric_value(quadric, q);
    vfloat discriminant = half_b * half_b - a * value;
    /* A ray that is outside and leaving, as from its own surface, has both roots behind it. */
    vfloat slope = half_b - a * middle;
    vmask leaves = vgreater(a, 0) & vgreater(slope * vabs(slope), discriminant);
    return (quadric_approach){half_gradient, bend,  middle,       a,
                              half_b,        value, discriminant, live & ~leaves & vgreater(discriminant, 0)};
}

/* The size of the terms that cancel at a hit on an anchored quadric, over its gradient. That is about the
 * hit's distance from the anchor, but grows towards a cone's tip. */
INLINE vfloat anchored_reach(const luar_principal *quadric, v3 point, v3 half_gradient) {
    v3 q = to_axes(quadric, point), terms = v3_mul(v3_from(quadric->square), v3_mul(q, q));
    return vmin(0.5F * v3_magnitude(terms) / vmax(v3_magnitude(half_gradient), 1e-30F),
                1024 * v3_magnitude(q));
}

INLINE void cross_quadric(const trace_context *ctx, ray *r, hit_record *hit, const quadric_approach *by,
                          const luar_primitive *primitive, int32_t item) {
    const luar_principal *quadric = &primitive->patch->quadric;
    /* This form has no cancellation, and stays right as `a` goes to zero along a cone or a paraboloid. */
    vfloat k = -(by->half_b + vcopysign(vsqrt(by->discriminant), by->half_b));
    vfloat one = k / by->a, other = by->value / k, middle = by->middle;
    float reach = magnitude_of(quadric->center) + (quadric->is_anchored ? 0 : primitive->radius);
    roots left = roots_of(r, by->crosses, middle, vmin(one, other), vmax(one, other));
    v3 from = v3_along(r->origin, r->direction, middle);
    vfloat slack = 0.5F * hit_margin(r, vabs(middle), wide(reach));
    const luar_test *clip = primitive->patch->clip, *end = clip ? clip + clip->size : NULL;
    clip = clip_by_planes(clip, end, from, r->direction, slack, &left);
    while (vany(left.near | left.far)) {
        vfloat step = next_root(&left), t = middle + step;
        vmask lanes = left.near | left.far;
        if (clip != end)
            lanes = in_all(clip, end,
                           &(probe){v3_along(from, r->direction, step), slack, ctx->tracer->machine, NULL},
                           lanes);
        lanes = accept(ctx, r, lanes, t, item);
        if (!ctx->shadows) {
            v3 half_gradient = v3_along(by->half_gradient, by->bend, step);
            vfloat extra = quadric->is_anchored
                               ? anchored_reach(quadric, v3_along(from, r->direction, step), half_gradient)
                               : wide(0);
            record(hit, lanes, t, v3_transform_normal(quadric->to_axes, half_gradient), reach + extra);
        }
        left = roots_after(r, &left, lanes);
    }
}
#endif
