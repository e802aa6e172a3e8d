/* Transforms rays into an instance's coordinates, and their hits back. */
#ifndef LUAR_TRAVERSAL_INSTANCE_H
#define LUAR_TRAVERSAL_INSTANCE_H
#include "trace/accept.h"

/* Returns the scale from world distances to local ones along each ray. */
INLINE vfloat ray_to_local(const trace_context *ctx, const luar_instance *instance, const ray *r,
                           ray *local) {
    const float(*to_local)[4] = instance->to_local;
    vfloat stretch = wide(1);
    if (instance->only_shifts) {
        local->origin = v3_add(r->origin, v3_of(to_local[0][3], to_local[1][3], to_local[2][3]));
        local->direction = r->direction;
    } else {
        v3 direction = v3_transform_vector(to_local, r->direction);
        stretch = v3_length(direction);
        local->origin = v3_transform_point(to_local, r->origin);
        local->direction = v3_scale(direction, 1 / stretch);
    }
    local->t_max = vselect(ray_is_active(r), r->t_max * stretch, INACTIVE);
    local->primitive = ctx->shadows ? r->primitive : wide_int(LUAR_NONE);
    return stretch;
}

INLINE trace_context context_within(const trace_context *ctx, const luar_primitive *owner) {
    trace_context inner = *ctx;
    inner.accel = &owner->instance->accel;
    inner.kernels = inner.accel->body ? kernels_of(inner.accel->body) : NULL;
    inner.owner = owner;
    inner.clip = owner->instance->clip;
    return inner;
}

/* Offers the hits that `lanes` of the local ray have found. */
INLINE void accept_local_hits(const trace_context *ctx, int32_t number, ray *r, hit_record *hit, vmask lanes,
                              const ray *local, const hit_record *found, vfloat stretch) {
    const luar_primitive *primitive = &ctx->primitives[number];
    vfloat t = found->distance / stretch;
    vfloat rank = ranked_distance(primitive, r, t, v3_dot(found->normal, local->direction));
    lanes = accept(ctx, r, lanes & in_ray_range(r, rank), rank, number);
    v3 normal = v3_transform_normal(primitive->instance->to_local, found->normal);
    vfloat shrink = v3_magnitude(found->normal) / v3_magnitude(normal);
    record(hit, lanes, t, v3_scale(normal, primitive->instance->sign * shrink),
           found->reach * shrink + primitive->instance->reach);
    record_uv(hit, lanes, found->u, found->v);
    hit->element = vint_select(lanes, local->primitive, hit->element);
}
#endif
