/* A vector of rays against one leaf. Quadrics are solved from the ray's closest approach to them, which keeps
 * floats accurate however far away the ray began. */
#ifndef LUAR_LEAF_H
#define LUAR_LEAF_H
#include "trace/accept.h"

void hit_torus(const walk *w, ray *r, hit_record *c, unsigned live, int32_t item) KERNEL(hit_torus);
void hit_block(const walk *w, ray *r, hit_record *c, unsigned live, int32_t item) KERNEL(hit_block);
/* Of the lanes whose points lie on the items of a merged cloud, those that no other sphere hides. */
unsigned unhidden_lanes(const walk *w, const probe *at, const vint *items, unsigned lanes)
    KERNEL(unhidden_lanes);

/* The two crossings of a quadric, as steps from a point on the ray, and the lanes in which each counts. Every
 * lane offers its first at once, so that there is seldom a second round, or a branch to guess wrong. */
typedef struct roots {
    vfloat near_step, far_step;
    vmask near, far;
} roots;

INLINE roots roots_of(const ray *r, vmask live, vfloat middle, vfloat near, vfloat far) {
    return (roots){near, far, live & within_reach(r, middle + near), live & within_reach(r, middle + far)};
}
INLINE vfloat next_root(const roots *left) { return vselect(left->near, left->near_step, left->far_step); }
INLINE roots roots_after(const ray *r, const roots *left, vmask taken) {
    return (roots){left->near_step, left->far_step, no_lanes(),
                   left->near & left->far & ~taken & ray_is_active(r)};
}

INLINE vrecord ball_of(const walk *w, int32_t item) {
    return vrecord_from(w->tree->kind == LUAR_TREE_BALLS ? w->tree->leaves + 4 * (size_t)item
                                                         : w->primitives[item].center);
}

/* Where a ray is nearest to a ball's centre, and the square of half its chord. */
typedef struct passage {
    v3 nearest;
    vfloat middle, square;
    vmask crosses;
} passage;

INLINE passage pass_ball(const ray *r, vmask live, vrecord ball) {
    v3 to_center = v3_sub(v3_from_record(ball), r->origin);
    vfloat middle = v3_dot(to_center, r->direction);
    v3 nearest = v3_sub(v3_scale(r->direction, middle), to_center);
    vfloat square = ball.w * ball.w - v3_dot(nearest, nearest);
    /* A ray that is outside and leaving has it behind. */
    return (passage){nearest, middle, square,
                     live & vgreater(square, 0) & vgreater(middle * vabs(middle) + square, 0)};
}

/* `outward` leads from the ball's centre to the ray at `middle`. */
INLINE void cross_ball(const walk *w, ray *r, hit_record *c, roots left, vfloat middle, v3 outward,
                       vfloat reach, int32_t first, vint items) {
    while (vany(left.near | left.far)) {
        vfloat step = next_root(&left), t = middle + step;
        vmask lanes = left.near | left.far;
        if (w->tree->merged) {
            probe at = {.point = v3_along(r->origin, r->direction, t),
                        .slack = 0.5F * hit_margin(r, t, reach)};
            vint offered = items; /* a copy, so that the caller's stays in a register */
            lanes = vmask_of(unhidden_lanes(w, &at, &offered, vbits(lanes)));
        }
        lanes = accept_among(w, r, lanes, t, first, items);
        if (!w->shadows) record(c, lanes, t, v3_along(outward, r->direction, step), reach);
        left = roots_after(r, &left, lanes);
    }
}

INLINE void hit_ball(const walk *w, ray *r, hit_record *c, vmask live, vrecord ball, int32_t first,
                     vint items) {
    passage by = pass_ball(r, live, ball);
    if (!vany(by.crosses)) return;
    vfloat half = vsqrt(by.square);
    cross_ball(w, r, c, roots_of(r, by.crosses, by.middle, -half, half), by.middle, by.nearest,
               v3_magnitude(v3_from_record(ball)) + ball.w, first, items);
}

/* A ray's squared distance from a rod's axis, less the girth's, in steps from where it is nearest
 * the centre. */
typedef struct sidelong {
    v3 nearest;
    vfloat middle, a, half_b, discriminant;
    vmask crosses;
} sidelong;

INLINE sidelong pass_rod(const ray *r, vmask live, const luar_primitive *rod) {
    v3 to_center = v3_sub(v3_from(rod->center), r->origin), axis = v3_from(rod->axis);
    vfloat middle = v3_dot(to_center, r->direction);
    v3 nearest = v3_sub(v3_scale(r->direction, middle), to_center), across = v3_cross(r->direction, axis);
    vfloat a = v3_dot(across, across), half_b = v3_dot(v3_cross(nearest, axis), across),
           aside = v3_dot(nearest, across);
    vfloat discriminant = rod->girth * rod->girth * a - aside * aside, slope = half_b - a * middle;
    return (sidelong){nearest, middle,       a,
                      half_b,  discriminant, live & vgreater(discriminant, vmax(slope * vabs(slope), 0))};
}

INLINE void cross_rod(const walk *w, ray *r, hit_record *c, const sidelong *by, const luar_primitive *rod,
                      int32_t item) {
    v3 axis = v3_from(rod->axis);
    vfloat root = vsqrt(by->discriminant), scale = 1 / by->a,
           reach = wide(magnitude_of(rod->center) + rod->radius);
    vfloat height = v3_dot(by->nearest, axis), climb = v3_dot(r->direction, axis);
    vfloat half_length = sqrtf(rod->radius * rod->radius - rod->girth * rod->girth) +
                         0.5F * hit_margin(r, vabs(by->middle), reach);
    roots left =
        roots_of(r, by->crosses, by->middle, (-by->half_b - root) * scale, (root - by->half_b) * scale);
    left.near &= vless_equal(vabs(height + climb * left.near_step), half_length);
    left.far &= vless_equal(vabs(height + climb * left.far_step), half_length);
    while (vany(left.near | left.far)) {
        vfloat step = next_root(&left), t = by->middle + step;
        vmask lanes = accept(w, r, left.near | left.far, t, item);
        if (!w->shadows)
            record(c, lanes, t,
                   v3_along(v3_along(by->nearest, r->direction, step), axis, -(height + climb * step)),
                   reach);
        left = roots_after(r, &left, lanes);
    }
}

INLINE vmask on_face(const walk *w, const luar_patch *patch, const ray *r, vfloat t, float reach,
                     vmask lanes) {
    if (!patch->clip || !vany(lanes)) return lanes;
    return clipped(w, patch->clip, v3_along(r->origin, r->direction, t), 0.5F * hit_margin(r, t, wide(reach)),
                   lanes);
}

/* A clip's planes come first, and can judge both roots at once. Gives the rest of it. */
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
typedef struct approach {
    v3 half_gradient, bend;
    vfloat middle, a, half_b, value, discriminant;
    vmask crosses;
} approach;

INLINE approach approach_quadric(const ray *r, vmask live, const luar_principal *quadric) {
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
    return (approach){half_gradient, bend,  middle,       a,
                      half_b,        value, discriminant, live & ~leaves & vgreater(discriminant, 0)};
}

/* The size of the terms that cancel at a hit on an anchored quadric, over its gradient. That is about the
 * hit's distance from the anchor, but grows towards a cone's tip. */
INLINE vfloat anchored_reach(const luar_principal *quadric, v3 point, v3 half_gradient) {
    v3 q = to_axes(quadric, point), terms = v3_mul(v3_from(quadric->square), v3_mul(q, q));
    return vmin(0.5F * v3_magnitude(terms) / vmax(v3_magnitude(half_gradient), 1e-30F),
                1024 * v3_magnitude(q));
}

INLINE void cross_quadric(const walk *w, ray *r, hit_record *c, const approach *by,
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
            lanes = in_all(clip, end, &(probe){v3_along(from, r->direction, step), slack, w->tracer->machine},
                           lanes);
        lanes = accept(w, r, lanes, t, item);
        if (!w->shadows) {
            v3 half_gradient = v3_along(by->half_gradient, by->bend, step);
            vfloat extra = quadric->is_anchored
                               ? anchored_reach(quadric, v3_along(from, r->direction, step), half_gradient)
                               : wide(0);
            record(c, lanes, t, v3_transform_normal(quadric->to_axes, half_gradient), reach + extra);
        }
        left = roots_after(r, &left, lanes);
    }
}

INLINE vmask in_parallelogram(const luar_primitive *primitive, const ray *r, vfloat t) {
    v3 p = v3_along(v3_sub(r->origin, v3_from(primitive->center)), r->direction, t);
    vfloat slack = 0.5F * hit_margin(r, t, wide(0));
    vmask inside = ~no_lanes();
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        const float *side = primitive->patch->sides[i];
        inside &=
            vless_equal(vabs(v3_dot(v3_from(side), p)), (1 + LUAR_ROUNDING) + slack * magnitude_of(side));
    }
    return inside;
}

INLINE void hit_plane(const walk *w, ray *r, hit_record *c, vmask live, const luar_primitive *primitive,
                      int32_t item) {
    const float *plane = primitive->patch->plane;
    vfloat t = -plane_value(plane, r->origin) / v3_dot(v3_from(plane), r->direction);
    live &= within_reach(r, t);
    if (!vany(live)) return;
    if (primitive_kind(primitive) == LUAR_PARALLELOGRAM)
        live &= in_parallelogram(primitive, r, t);
    else
        live = on_face(w, primitive->patch, r, t, 0, live);
    if (!vany(live)) return;
    live = accept(w, r, live, t, item);
    if (vany(live)) record(c, live, t, v3_from(plane), wide(0));
}

INLINE luar_primitive_kind leaf_kind(const walk *w, int32_t item) {
    if (w->tree->kind == LUAR_TREE_PRIMITIVES) return primitive_kind(&w->primitives[item]);
    return w->tree->kind == LUAR_TREE_BALLS ? LUAR_BALL : LUAR_TRIANGLE;
}

/* For the kinds that are not worth taking in parts. */
INLINE void hit_primitive(const walk *w, ray *r, hit_record *c, vmask live, int32_t item) {
    const luar_primitive *primitive = &w->primitives[item];
    luar_primitive_kind kind = primitive_kind(primitive);
    if (kind == LUAR_PLANE || kind == LUAR_PARALLELOGRAM)
        hit_plane(w, r, c, live, primitive, item);
    else if (kind == LUAR_TORUS)
        hit_torus(w, r, c, vbits(live), item);
    else if (kind == LUAR_BLOCK)
        hit_block(w, r, c, vbits(live), item);
}
#endif
