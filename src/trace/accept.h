/* What happens when rays reach a surface: a shadow ray dims or dies, and any other keeps the nearest hit. */
#ifndef LUAR_ACCEPT_H
#define LUAR_ACCEPT_H
#include "trace/region.h"
#include "trace/walk.h"

/* An `item` is a primitive's number, or a place in the order of a mesh or cloud. */

/* The share of light that items of a clear primitive let through, or LUAR_NEEDS_SHADING; 1 in other lanes. */
void find_transmittance(const walk *w, const luar_primitive *primitive, unsigned lanes, const vint *items,
                        vfloat *transmittance) KERNEL(find_transmittance);
/* Of the lanes where the item coincides with the last hit, those where the last hit stays. */
unsigned ties_lost(const walk *w, const vint *last, unsigned lanes, const vint *items) KERNEL(ties_lost);

INLINE vmask within_reach(const ray *r, vfloat t) { return vgreater(t, 0) & vless(t, r->t_max); }

INLINE vmask clipped(const walk *w, const luar_test *clip, v3 point, vfloat slack, vmask live) {
    return in_region(clip, &(probe){point, slack, w->tracer->machine}, live);
}

INLINE void dim(const walk *w, ray *r, vmask lanes, int32_t first, vint items) {
    const luar_primitive *primitive = w->owner ? w->owner : &w->primitives[first];
    if (primitive->flags & LUAR_CLEAR) {
        vfloat transmittance;
        find_transmittance(w, primitive, vbits(lanes), &items, &transmittance);
        r->transmittance =
            vselect(vless(transmittance, 0), -vabs(r->transmittance), r->transmittance * transmittance);
        lanes &= vequal(transmittance, 0);
    }
    r->t_max = vselect(lanes, INACTIVE, r->t_max);
}

/* Offers hits at t, which is within reach in `lanes`. Gives the lanes whose contact must now be recorded. In
 * a tree of primitives, every item is the `first`. */
INLINE vmask accept_among(const walk *w, ray *r, vmask lanes, vfloat t, int32_t first, vint items) {
    if (w->clip) {
        v3 point = v3_transform_point(w->owner->instance->from_local, v3_along(r->origin, r->direction, t));
        lanes = clipped(w, w->clip, point, LUAR_ROUNDING * v3_magnitude(point), lanes);
    }
    if (w->shadows) {
        dim(w, r, lanes, first, items);
        return no_lanes();
    }
    /* The limit stays a little past the hit, so that a coincident surface is seen and the tie is settled by
     * rank. Left to rounding, it would speckle. */
    vfloat tolerance = hit_margin(r, t, wide(0));
    vmask tied = lanes & vgreater(t + 2 * tolerance, r->t_max);
    if (vany(tied)) {
        vint last = r->primitive, offered = items; /* copies, so that the ray stays in registers */
        lanes &= ~vmask_of(ties_lost(w, &last, vbits(tied), &offered));
    }
    r->t_max = vselect(lanes, t + tolerance, r->t_max);
    r->primitive = vint_select(lanes, items, r->primitive);
    return lanes;
}

INLINE vmask accept(const walk *w, ray *r, vmask lanes, vfloat t, int32_t item) {
    return accept_among(w, r, lanes, t, item, wide_int(item));
}

INLINE void record(hit_record *c, vmask lanes, vfloat t, v3 normal, vfloat reach) {
    c->distance = vselect(lanes, t, c->distance);
    c->normal = v3_select(lanes, normal, c->normal);
    c->reach = vselect(lanes, reach, c->reach);
}

INLINE void record_weights(hit_record *c, vmask lanes, vfloat u, vfloat v) {
    c->u = vselect(lanes, u, c->u);
    c->v = vselect(lanes, v, c->v);
}

INLINE float magnitude_of(const float p[3]) {
    float x = fabsf(p[0]), y = fabsf(p[1]), z = fabsf(p[2]);
    return x > y ? (x > z ? x : z) : (y > z ? y : z);
}
#endif
