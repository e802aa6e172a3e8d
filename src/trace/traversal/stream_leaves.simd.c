/* A stream's list of rays against one leaf. */
#include "trace/traversal/stream.h"

enum { FEW = 8 }; /* vectors at a time, whose copies stay in the nearest cache */

__attribute__((noinline)) static void visit_instance(const stream *s, int32_t primitive, const uint32_t *list,
                                                     int count) {
    tracer *t = s->ctx->tracer;
    int vectors = vectors_for(count);
    for (int i = 0; i < vectors; i++) {
        t->gathered[i] = fetch_rays(s, &list[(size_t)i * LANES], count - i * LANES);
        t->listed[i] = (uint16_t)i;
    }
    intersect_instance(s->ctx, primitive, t->gathered, t->gathered_hits, t->listed, vectors);
    for (int i = 0; i < vectors; i++, list += LANES) {
        ray before = fetch_rays(s, list, count - i * LANES);
        /* The lanes past the list's end name rays too, which may just have changed. */
        FOR_EACH_BIT (lane, vbits(ray_is_active(&before) & changes(&before, &t->gathered[i])))
            store_lane(s, list[lane], &t->gathered[i], &t->gathered_hits[i], lane, true);
    }
}

/* Culls the rays that miss a thin primitive's bounds, and returns how many are left. */
static int cull(const stream *s, const luar_primitive *primitive, uint32_t *list, int count) {
    vrecord sphere = vrecord_from(primitive->center), cylinder = vrecord_from(primitive->axis);
    int kept = 0;
    for (int i = 0; i < count; i += LANES) {
        ray r = fetch_rays(s, &list[i], count - i);
        vmask near = may_hit_bounds(&r, sphere, cylinder);
        vstore(&list[kept], vpack(vload(&list[i]), near));
        kept += vcount(near);
    }
    return kept;
}

INLINE void visit_in_batch(const stream *s, int32_t link, const uint32_t *list, int count) {
    const trace_context *ctx = s->ctx;
    hit_record *found = ctx->tracer->leaf_hits;
    ray rays[FEW], before[FEW];
    int vectors = vectors_for(count);
    for (int i = 0; i < vectors; i++) {
        rays[i] = fetch_rays(s, &list[(size_t)i * LANES], count - i * LANES);
        before[i].t_max = rays[i].t_max;
        before[i].primitive = rays[i].primitive;
    }
    FOR_EACH_BIT (i, intersect_leaf(ctx, link, rays, found, (1U << vectors) - 1))
        FOR_EACH_BIT (lane, vbits(changes(&before[i], &rays[i])))
            store_lane(s, list[i * LANES + lane], &rays[i], &found[i], lane, ctx->accel->needs_barycentrics);
}

void visit_leaf(const stream *s, int32_t link, uint32_t *list, int count) {
    const trace_context *ctx = s->ctx;
    if (is_instance(ctx, target_of(link))) {
        int32_t primitive = (int32_t)target_of(link);
        if (!enqueue_for_instance(s, primitive, list, count)) visit_instance(s, primitive, list, count);
        return;
    }
    if (count > LANES && !ctx->kernels && ctx->primitives[target_of(link)].cylinder_radius > 0)
        count = cull(s, &ctx->primitives[target_of(link)], list, count);
    for (int i = 0; i < count; i += FEW * LANES)
        visit_in_batch(s, link, &list[i], count - i < FEW * LANES ? count - i : FEW * LANES);
}
