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

/* An opaque surface outranks glass that rests on it. Otherwise the later one shows, as a label on a wall. But
 * a ray that passes a hidden surface would pass both, so that one always loses. */
static bool outranks(const trace_context *ctx, int32_t item, int32_t other) {
    const luar_primitive *a = &ctx->primitives[item], *b = &ctx->primitives[other];
    if (!(a->flags & LUAR_HIDDEN) != !(b->flags & LUAR_HIDDEN)) return b->flags & LUAR_HIDDEN;
    if ((a->solid == LUAR_NONE) != (b->solid == LUAR_NONE)) return a->solid == LUAR_NONE;
    return a->object != b->object ? a->object > b->object : item > other;
}

unsigned ties_lost(const trace_context *ctx, const vint *last, unsigned lanes, const vint *items) {
    if (ctx->kernels) return lanes & ~vbits(vint_less(*last, *items));
    int32_t item = (*items)[0]; /* a leaf holds one primitive */
    unsigned lost = 0;
    for (vmask rest = vmask_of(lanes); vany(rest);) {
        int32_t other = 0;
        vmask alike = take_matching_lanes(&rest, *last, &other);
        if (other != LUAR_NONE && !outranks(ctx, item, other)) lost |= vbits(alike);
    }
    return lost;
}
