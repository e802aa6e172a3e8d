/* Intersects a vector of rays with a whole sphere. */
#ifndef LUAR_INTERSECTORS_SPHERE_H
#define LUAR_INTERSECTORS_SPHERE_H
#include "geometry/sphere_set.h"
#include "trace/intersectors/roots.h"

/* Returns the lanes in which the hits at these points count. Where one is taken, NULL lets all count. */
typedef unsigned sphere_filter(const trace_context *ctx, const probe *at, const vint *items, unsigned lanes);

/* Intersects a sphere whose surface passes near the origin, from which it is measured: see LUAR_ANCHOR_SHARE.
 */
unsigned intersect_anchored_sphere(const trace_context *ctx, ray *rays, hit_record *hits, unsigned vectors,
                                   luar_sphere_data sphere, int32_t item, sphere_filter *filter)
    KERNEL(intersect_anchored_sphere);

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
    /* Fused by hand, so that it rounds alike wherever it is inlined, and a hit does not depend on the BVH. */
    vfloat square = vfma(sphere.w, sphere.w, -v3_dot(nearest, nearest));
    /* A ray that is outside and leaving has it behind. */
    return (sphere_approach){nearest, middle, square,
                             live & vgreater(square, 0) & vgreater(middle * vabs(middle) + square, 0)};
}

/* `outward` leads from the sphere's centre to the ray at `middle`. */
INLINE void cross_sphere(const trace_context *ctx, ray *r, hit_record *hit, roots left, vfloat middle,
                         v3 outward, vfloat reach, int32_t first, vint items, sphere_filter *filter) {
    while (vany(left.near | left.far)) {
        vfloat step = next_root(&left), t = middle + step;
        vmask lanes = left.near | left.far;
        if (filter) {
            probe at = {.point = v3_along(r->origin, r->direction, t),
                        .slack = 0.5F * hit_margin(r, t, reach)};
            vint offered = items; /* a copy, so that the caller's stays in a register */
            lanes = vmask_of(filter(ctx, &at, &offered, vbits(lanes)));
        }
        lanes = accept_among(ctx, r, lanes, t, first, items);
        if (!ctx->shadows) record(hit, lanes, t, v3_along(outward, r->direction, step), reach);
        left = roots_after(r, &left, lanes);
    }
}

INLINE void intersect_sphere(const trace_context *ctx, ray *r, hit_record *hit, vmask live, vrecord sphere,
                             int32_t first, vint items, sphere_filter *filter) {
    sphere_approach by = approach_sphere(r, live, sphere);
    if (!vany(by.crosses)) return;
    vfloat half = vsqrt(by.square);
    cross_sphere(ctx, r, hit, roots_of(r, by.crosses, by.middle, -half, half), by.middle, by.nearest,
                 v3_magnitude(v3_from_record(sphere)) + sphere.w, first, items, filter);
}

INLINE unsigned intersect_spheres(const trace_context *ctx, ray *rays, hit_record *hits, unsigned vectors,
                                  vrecord sphere, int32_t item, sphere_filter *filter) {
    unsigned crossing = 0;
    FOR_EACH_BIT (i, vectors)
        crossing |= (unsigned)vany(approach_sphere(&rays[i], ray_is_active(&rays[i]), sphere).crosses) << i;
    FOR_EACH_BIT (i, crossing)
        intersect_sphere(ctx, &rays[i], &hits[i], ray_is_active(&rays[i]), sphere, item, wide_int(item),
                         filter);
    return crossing;
}
#endif
