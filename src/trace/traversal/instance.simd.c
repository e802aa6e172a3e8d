#include "trace/traversal/instance.h"

void intersect_instance(const trace_context *ctx, int32_t primitive, ray *rays, hit_record *hits,
                        const uint16_t *listed, int count) {
    const luar_instance *instance = ctx->primitives[primitive].instance;
    if (is_skipped(ctx, &ctx->primitives[primitive])) return;
    ray *local = ctx->tracer->local;
    hit_record *found = ctx->tracer->local_hits;
    vfloat stretches[WAVE_VECTORS];
    for (int i = 0; i < count; i++) stretches[i] = ray_to_local(ctx, instance, &rays[listed[i]], &local[i]);
    trace_context inner = context_within(ctx, &ctx->primitives[primitive]);
    traverse(&inner, local, found, count);
    for (int i = 0; i < count; i++) {
        ray *r = &rays[listed[i]];
        if (ctx->shadows) {
            r->t_max = vselect(ray_is_active(&local[i]), r->t_max, INACTIVE);
            r->transmittance = local[i].transmittance;
        } else if (vany(ray_hit(&local[i]))) {
            accept_local_hits(ctx, primitive, r, &hits[listed[i]], ray_hit(&local[i]), &local[i], &found[i],
                              stretches[i]);
        }
    }
}
