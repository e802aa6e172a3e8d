/* Intersects a vector of rays with a clipped plane or a parallelogram. */
#ifndef LUAR_INTERSECTORS_PLANE_H
#define LUAR_INTERSECTORS_PLANE_H
#include "trace/accept.h"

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

INLINE vmask in_clip_of_plane(const trace_context *ctx, const luar_patch *patch, const ray *r, vfloat t,
                              vmask lanes) {
    if (!patch->clip) return lanes;
    vfloat margin = hit_margin(r, t, wide(0));
    v3 step = v3_scale(v3_from(patch->plane), margin);
    return clipped(ctx, patch->clip, v3_along(r->origin, r->direction, t), 0.5F * margin, &step, lanes);
}

INLINE void intersect_plane(const trace_context *ctx, ray *r, hit_record *hit, vmask live,
                            const luar_primitive *primitive, int32_t item) {
    const float *plane = primitive->patch->plane;
    vfloat t = -plane_value(plane, r->origin) / v3_dot(v3_from(plane), r->direction);
    live &= in_ray_range(r, t);
    if (!vany(live)) return;
    if (primitive_kind(primitive) == LUAR_PARALLELOGRAM)
        live &= in_parallelogram(primitive, r, t);
    else
        live = in_clip_of_plane(ctx, primitive->patch, r, t, live);
    if (!vany(live)) return;
    live = accept(ctx, r, live, t, item);
    if (vany(live)) record(hit, live, t, v3_from(plane), wide(0));
}
#endif
