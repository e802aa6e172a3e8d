/* Instance queues. Among many instances of one shape, a stream brings only a few rays to each. Those rays are
 * queued, each in its own instance's coordinates, and traverse the shared structure together. Path tracing
 * `pebbles` in scripts/bench/scaling is 1.5 times as fast for it, and `forest` up to 1.16 times. */
#include "trace/traversal/instance.h"
#include "trace/traversal/stream.h"

static void accept_queued_hits(const stream *s, const ray *local, const queued_ids *ids,
                               const hit_record *found) {
    const trace_context *ctx = s->ctx;
    hit_record *hit = ctx->tracer->leaf_hits;
    uint32_t numbers[LANES];
    vint_store(numbers, ids->number);
    for (vmask rest = ray_hit(local); vany(rest);) {
        int32_t primitive = 0;
        vmask lanes = take_matching_lanes(&rest, ids->primitive, &primitive);
        ray before = fetch_rays(s, numbers, LANES),
            r = before; /* again, since a ray may be in several lanes */
        accept_local_hits(ctx, primitive, &r, hit, lanes, local, found, ids->stretch);
        FOR_EACH_BIT (lane, vbits(changes(&before, &r))) store_lane(s, numbers[lane], &r, hit, lane, true);
    }
}

static void flush(const stream *s, instance_queue *queue) {
    const trace_context *ctx = s->ctx;
    int vectors = vectors_for(queue->count);
    vmask used = vfirst(queue->count - (vectors - 1) * LANES);
    ray *last = &queue->rays[vectors - 1];
    last->t_max = vselect(used, last->t_max, INACTIVE);
    trace_context inner = context_within(ctx, queue->any_instance);
    traverse(&inner, queue->rays, ctx->tracer->local_hits, vectors);
    for (int i = 0; i < vectors; i++) {
        if (!ctx->shadows)
            accept_queued_hits(s, &queue->rays[i], &queue->ids[i], &ctx->tracer->local_hits[i]);
        else
            FOR_EACH_BIT (lane, vbits(vfirst(queue->count - i * LANES) & ~ray_is_active(&queue->rays[i])))
                s->memory->records[queue->ids[i].number[lane]].t_max = INACTIVE;
    }
    queue->count = 0;
}

INLINE const void *prototype_of(const luar_primitive *primitive) {
    return primitive->instance->accel.prototype;
}

INLINE bool are_traced_alike(const luar_primitive *a, const luar_primitive *b) {
    return prototype_of(a) == prototype_of(b) && !((a->flags ^ b->flags) & LUAR_HIDES_BACKS);
}

/* The queue for the instance's shape, or else the shortest, which is flushed first. */
static instance_queue *queue_for(const stream *s, const luar_primitive *primitive) {
    instance_queue *all = s->ctx->tracer->queues, *shortest = all;
    for (instance_queue *queue = all; queue < all + QUEUE_COUNT; queue++) {
        if (queue->count > 0 && are_traced_alike(queue->any_instance, primitive)) return queue;
        if (queue->count < shortest->count) shortest = queue;
    }
    if (shortest->count > 0) flush(s, shortest);
    shortest->any_instance = primitive;
    return shortest;
}

bool enqueue_for_instance(const stream *s, int32_t number, const uint32_t *list, int count) {
    const luar_primitive *primitive = &s->ctx->primitives[number];
    const luar_instance *instance = primitive->instance;
    /* Nothing inside may depend on which instance it is. */
    if (count > QUEUE_SIZE / 4 || !prototype_of(primitive) || instance->clip || instance->accel.is_merged ||
        primitive->flags & LUAR_CLEAR)
        return false;
    instance_queue *queue = queue_for(s, primitive);
    for (int i = 0; i < count; i += LANES) {
        ray r = fetch_rays(s, &list[i], count - i), local;
        queued_ids ids = {vint_load(&list[i]), wide_int(number), ray_to_local(s->ctx, instance, &r, &local)};
        lane_move move = plan_append(&queue->count, ray_is_active(&r));
        APPEND_LANES(&move, queue->rays, &local);
        APPEND_LANES(&move, queue->ids, &ids);
    }
    if (queue->count > QUEUE_SIZE - QUEUE_SIZE / 4) flush(s, queue);
    return true;
}

void flush_instance_queues(const stream *s) {
    instance_queue *all = s->ctx->tracer->queues;
    for (instance_queue *queue = all; queue < all + QUEUE_COUNT; queue++)
        if (queue->count > 0) flush(s, queue);
}
