/* Handles candidate hits: a shadow ray is attenuated or terminated, and any other keeps its nearest hit. */
#ifndef LUAR_ACCEPT_H
#define LUAR_ACCEPT_H
#include "trace/context.h"
#include "trace/region.h"

/* An `item` is a primitive's number, or a place in the order of a mesh or sphere set. */

/* The share of light that items of a clear primitive let through, or LUAR_NEEDS_SHADING; 1 in other lanes. */
void find_transmittance(const trace_context *ctx, const luar_primitive *primitive, unsigned lanes,
                        const vint *items, vfloat *transmittance) KERNEL(find_transmittance);
/* Of the lanes where the item coincides with the last hit, those where the last hit stays. */
unsigned ties_lost(const trace_context *ctx, const vint *last, unsigned lanes, const vint *items)
    KERNEL(ties_lost);

/* A hit on a triangle of an instance, in the instance's coordinates. */
typedef struct triangle_hit {
    v3 origin, point, normal, corner; /* the origin is the ray's */
} triangle_hit;
/* Of the lanes, those that are within the instance's clip. */
unsigned clip_triangle_hits(const trace_context *ctx, const triangle_hit *hit, unsigned lanes)
    KERNEL(clip_triangle_hits);

INLINE vmask in_ray_range(const ray *r, vfloat t) { return vgreater(t, 0) & vless(t, r->t_max); }

INLINE vmask clipped(const trace_context *ctx, const luar_test *clip, v3 point, vfloat slack, const v3 *step,
                     vmask live) {
    return in_region(clip, &(probe){point, slack, ctx->tracer->machine, step}, live);
}

INLINE vmask on_face(const trace_context *ctx, const luar_patch *patch, const ray *r, vfloat t, float reach,
                     vmask lanes) {
    if (!patch->clip || !vany(lanes)) return lanes;
    return clipped(ctx, patch->clip, v3_along(r->origin, r->direction, t),
                   0.5F * hit_margin(r, t, wide(reach)), NULL, lanes);
}

INLINE void attenuate_shadow_ray(const trace_context *ctx, ray *r, vmask lanes, int32_t first, vint items) {
    const luar_primitive *primitive = ctx->owner ? ctx->owner : &ctx->primitives[first];
    if (primitive->flags & LUAR_CLEAR) {
        vfloat transmittance;
        find_transmittance(ctx, primitive, vbits(lanes), &items, &transmittance);
        r->transmittance =
            vselect(vless(transmittance, 0), -vabs(r->transmittance), r->transmittance * transmittance);
        lanes &= vequal(transmittance, 0);
    }
    r->t_max = vselect(lanes, INACTIVE, r->t_max);
}

/* Offers hits at t, which is in the ray's range in `lanes`. Returns the lanes whose hit record must now be
 * written. In a BVH of primitives, every item equals `first`. */
INLINE vmask accept_unclipped(const trace_context *ctx, ray *r, vmask lanes, vfloat t, int32_t first,
                              vint items) {
    if (ctx->shadows) {
        attenuate_shadow_ray(ctx, r, lanes, first, items);
        return no_lanes();
    }
    /* t_max stays a little past the hit, so that a coincident surface is also found, and the tie is broken by
     * rank. Left to rounding, it would speckle. */
    vfloat tolerance = hit_margin(r, t, wide(0));
    vmask tied = lanes & vgreater(t + 2 * tolerance, r->t_max);
    if (vany(tied)) {
        vint last = r->primitive, offered = items; /* copies, so that the ray stays in registers */
        lanes &= ~vmask_of(ties_lost(ctx, &last, vbits(tied), &offered));
    }
    r->t_max = vselect(lanes, t + tolerance, r->t_max);
    r->primitive = vint_select(lanes, items, r->primitive);
    return lanes;
}

/* The same, for those that are within the instance's clip. */
INLINE vmask accept_among(const trace_context *ctx, ray *r, vmask lanes, vfloat t, int32_t first,
                          vint items) {
    if (ctx->clip) {
        v3 point = v3_transform_point(ctx->owner->instance->from_local, v3_along(r->origin, r->direction, t));
        lanes = clipped(ctx, ctx->clip, point, LUAR_ROUNDING * v3_magnitude(point), NULL, lanes);
    }
    return accept_unclipped(ctx, r, lanes, t, first, items);
}

/* The distance by which a hit competes with others. A hidden back loses to whatever coincides with it, such
 * as the reversed copy that makes a leaf two-sided, since a ray that passed it would pass both. */
INLINE vfloat ranked_distance(const luar_primitive *primitive, const ray *r, vfloat t, vfloat facing) {
    if (!(primitive->flags & LUAR_HIDES_BACKS)) return t;
    return vselect(vgreater(facing, 0), t + 4 * hit_margin(r, t, wide(0)), t);
}

INLINE vmask accept(const trace_context *ctx, ray *r, vmask lanes, vfloat t, int32_t item) {
    return accept_among(ctx, r, lanes, t, item, wide_int(item));
}

INLINE void record(hit_record *hit, vmask lanes, vfloat t, v3 normal, vfloat reach) {
    hit->distance = vselect(lanes, t, hit->distance);
    hit->normal = v3_select(lanes, normal, hit->normal);
    hit->reach = vselect(lanes, reach, hit->reach);
}

INLINE void record_uv(hit_record *hit, vmask lanes, vfloat u, vfloat v) {
    hit->u = vselect(lanes, u, hit->u);
    hit->v = vselect(lanes, v, hit->v);
}

INLINE float magnitude_of(const float p[3]) {
    float x = fabsf(p[0]), y = fabsf(p[1]), z = fabsf(p[2]);
    return x > y ? (x > z ? x : z) : (y > z ? y : z);
}
#endif
