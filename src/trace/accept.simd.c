#include "trace/accept.h"

void find_transmittance(const trace_context *ctx, const luar_primitive *primitive, unsigned lanes,
                        const vint *items, vfloat *transmittance) {
    if (primitive->flags & LUAR_SHADOWLESS) { /* a ray that leaves glass must still learn its new medium */
        *transmittance = vselect(vmask_of(lanes), primitive->solid == LUAR_NONE ? 1 : LUAR_NEEDS_SHADING, 1);
        return;
    }
    bool blocks = ctx->solids_block && primitive->solid != LUAR_NONE &&
                  ctx->tracer->world->tables.solids.items[primitive->solid].always_refracts;
    const luar_material_record *materials = ctx->tracer->world->tables.materials.items;
    vfloat shares = wide(1);
    for (vmask rest = vmask_of(lanes); vany(rest);) {
        int32_t item = 0;
        vmask alike = take_matching_lanes(&rest, *items, &item);
        float share = materials[element_material(primitive, (size_t)item)].transmittance;
        shares = vselect(alike, blocks || (ctx->solids_block && share > 0) ? 0 : share, shares);
    }
    *transmittance = shares;
}

/* A ray that passes one of two coincident surfaces passes both. So the more that one lets by, the lower it
 * ranks. */
static int rank_of(const luar_primitive *primitive) {
    if (primitive->flags & LUAR_VOLUME_BOUNDARY) return 0;
    int solidity = primitive->solid != LUAR_NONE ? 1 : primitive->flags & LUAR_TRANSLUCENT_SOLID ? 2 : 3;
    return primitive->flags & LUAR_HIDDEN ? solidity : solidity + 3;
}

/* Of equal ranks the later one shows, as a label on a wall. */
static bool outranks(const trace_context *ctx, int32_t item, int32_t other) {
    const luar_primitive *a = &ctx->primitives[item], *b = &ctx->primitives[other];

    if (rank_of(a) != rank_of(b)) return rank_of(a) > rank_of(b);
    return a->object != b->object ? a->object > b->object : item > other;
}

/* The later item of a body shows too, whatever their places in its BVH. */
static unsigned ties_lost_within(const uint32_t *order, vint last, unsigned lanes, vint items) {
    if (order) {
        vmask tied = vmask_of(lanes) & vint_less(LUAR_NONE, last);
        lanes = vbits(tied);
        last = vint_gather(order, vint_select(tied, last, 0));
        items = vint_gather(order, vint_select(tied, items, 0));
    }
    return lanes & ~vbits(vint_less(last, items));
}

unsigned ties_lost(const trace_context *ctx, const vint *last, unsigned lanes, const vint *items) {
    if (ctx->kernels) return ties_lost_within(ctx->accel->order, *last, lanes, *items);
    int32_t item = (*items)[0]; /* a leaf holds one primitive */
    unsigned lost = 0;
    for (vmask rest = vmask_of(lanes); vany(rest);) {
        int32_t other = 0;
        vmask alike = take_matching_lanes(&rest, *last, &other);
        if (other != LUAR_NONE && !outranks(ctx, item, other)) lost |= vbits(alike);
    }
    return lost;
}

unsigned clip_triangle_hits(const trace_context *ctx, const triangle_hit *hit, unsigned lanes) {
    const luar_instance *instance = ctx->owner->instance;
    v3 point = v3_transform_point(instance->from_local, hit->point);
    v3 normal = v3_transform_normal(instance->to_local, hit->normal);
    vfloat size = v3_magnitude(point);
    vfloat reach = size + instance->reach +
                   v3_magnitude(v3_transform_vector(instance->from_local, hit->corner)) +
                   v3_magnitude(v3_transform_vector(instance->from_local, hit->origin));
    v3 step = v3_scale(normal, instance->sign * LUAR_ROUNDING * reach / v3_length(normal));
    return vbits(clipped(ctx, ctx->clip, point, LUAR_ROUNDING * size, &step, vmask_of(lanes)));
}
