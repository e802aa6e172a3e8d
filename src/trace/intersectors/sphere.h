/* Intersects a vector of rays with a whole sphere. */
#ifndef LUAR_INTERSECTORS_SPHERE_H
#define LUAR_INTERSECTORS_SPHERE_H
#include "trace/intersectors/roots.h"

/* Of the lanes whose points lie on the items of a merged sphere set, those that no other sphere hides. */
unsigned unhidden_lanes(const trace_context *ctx, const probe *at, const vint *items, unsigned lanes)
    KERNEL(unhidden_lanes);

INLINE vrecord sphere_of(const trace_context *ctx, int32_t item) {
    return vrecord_from(ctx->accel->kind == LUAR_ACCEL_SPHERES ? ctx->accel->leaves + 4 * (size_t)item
                                                               : ctx->primitives[item].center);
}

/* Where a ray is nearest to a sphere's centre, and the square of half its chord. */
typedef struct sphere_approach {
    v3 nearest;
    vfloat middle, square;
    vmask crosses;
} sphere_approach;

INLINE sphere_approach approach_sphere(const ray *r, vmask live, vrecord sphere) {
    v3 to_center = v3_sub(v3_from_record(sphere), r->origin);
    vfloat middle = v3_dot(to_center, r->direction);
    v3 nearest = v3_sub(v3_scale(r->direction, middle), to_center);
    vfloat square = sphere.w * sphere.w - v3_dot(nearest, nearest);
    /* A ray that is outside and leaving has it behind. */
    return (sphere_approach){nearest, middle, square,
                             live & vgreater(square, 0) & vgreater(middle * vabs(middle) + square, 0)};
}

/* `outward` leads from the sphere's centre to the ray at `middle`. */
INLINE void cross_sphere(const trace_context *ctx, ray *r, hit_record *hit, roots left, vfloat middle,
                         v3 outward, vfloat reach, int32_t first, vint items) {
    while (vany(left.near | left.far)) {
        vfloat step = next_root(&left), t = middle + step;
        vmask lanes = left.near | left.far;
        if (ctx->accel->merged) {
            probe at = {.point = v3_along(r->origin, r->direction, t),
                        .slack = 0.5F * hit_margin(r, t, reach)};
            vint offered = items; /* a copy, so that the caller's stays in a register */
            lanes = vmask_of(unhidden_lanes(ctx, &at, &offered, vbits(lanes)));
        }
        lanes = accept_among(ctx, r, lanes, t, first, items);
        if (!ctx->shadows) record(hit, lanes, t, v3_along(outward, r->direction, step), reach);
        left = roots_after(r, &left, lanes);
    }
}

INLINE void intersect_sphere(const trace_context *ctx, ray *r, hit_record *hit, vmask live, vrecord sphere,
                             int32_t first, vint items) {
    sphere_approach by = approach_sphere(r, live, sphere);
    if (!vany(by.crosses)) return;
    vfloat half = vsqrt(by.square);
    cross_sphere(ctx, r, hit, roots_of(r, by.crosses, by.middle, -half, half), by.middle, by.nearest,
                 v3_magnitude(v3_from_record(sphere)) + sphere.w, first, items);
}
#endif
