/* Takes rays into an instance's own coordinates, and brings back what they hit. */
#ifndef LUAR_INSTANCE_H
#define LUAR_INSTANCE_H
#include "trace/accept.h"

/* Gives how many of the instance's lengths there are in one along each ray. */
INLINE vfloat take_in(const walk *w, const luar_instance *instance, const ray *r, ray *local) {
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
    local->primitive = w->shadows ? r->primitive : wide_int(LUAR_NONE);
    return stretch;
}

INLINE walk walk_within(const walk *w, const luar_primitive *owner) {
    walk inner = *w;
    inner.tree = &owner->instance->tree;
    inner.owner = owner;
    inner.clip = owner->instance->clip;
    return inner;
}

/* Offers the hits that `lanes` of the local ray have found. */
INLINE void bring_back(const walk *w, int32_t number, ray *r, hit_record *c, vmask lanes, const ray *local,
                       const hit_record *found, vfloat stretch) {
    const luar_primitive *primitive = &w->primitives[number];
    vfloat t = found->distance / stretch;
    lanes = accept(w, r, lanes & within_reach(r, t), t, number);
    v3 normal = v3_transform_normal(primitive->instance->to_local, found->normal);
    vfloat shrink = v3_magnitude(found->normal) / v3_magnitude(normal);
    record(c, lanes, t, v3_scale(normal, primitive->instance->sign * shrink),
           found->reach * shrink + primitive->instance->reach);
    record_weights(c, lanes, found->u, found->v);
    c->element = vint_select(lanes, local->primitive, c->element);
}
#endif
