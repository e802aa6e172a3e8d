/* One thread's working memory for the traversals. */
#ifndef LUAR_TRACER_H
#define LUAR_TRACER_H
#include "trace/trace.h"

enum { LONGEST_LIST = WAVE + 2 * LANES, MAX_LEAF_VECTORS = 16 };

/* One ray in one place, to be fetched by number. */
typedef struct ray_record {
    float origin[3], t_max, direction[3];
    int32_t primitive;
} ray_record;

enum { BATCH = 64, MOST_PAIRS = BATCH * LUAR_BVH_WIDTH * (LUAR_BVH_MAX_DEPTH + 1) };

/* Rays, each with the link that it has yet to follow. */
typedef struct pairs {
    int32_t rays[MOST_PAIRS], links[MOST_PAIRS];
    int count;
} pairs;

typedef struct stream_memory {
    alignas(64) ray_record records[WAVE];
    pairs at_nodes, at_leaves, kept;
    uint32_t lists[(1 + LUAR_BVH_WIDTH * LUAR_BVH_MAX_DEPTH) * LONGEST_LIST];
} stream_memory;

enum { QUEUE_SIZE = 256, QUEUE_COUNT = 8 };

/* Which of a stream's rays it is, and which instance it has entered. */
typedef struct queued_ids {
    vint number, primitive;
    vfloat stretch;
} queued_ids;

/* Rays that wait to traverse a structure that several instances share. */
typedef struct instance_queue {
    const luar_primitive *any_instance; /* any of those */
    int count;
    ray rays[QUEUE_SIZE / LANES + 2];
    queued_ids ids[QUEUE_SIZE / LANES + 2];
} instance_queue;

typedef struct march_memory {
    alignas(64) float point[3][LONGEST_LIST], value[3][LONGEST_LIST];
} march_memory;

/* Most of it is never touched, and so costs nothing. */
struct tracer {
    const luar_world *world;
    luar_machine *machine;
    float min_feature; /* a marching ray must not step over what is this thick; infinite for pictures */
    ray gathered[WAVE_VECTORS], local[WAVE_VECTORS];
    hit_record gathered_hits[WAVE_VECTORS], local_hits[WAVE_VECTORS], leaf_hits[MAX_LEAF_VECTORS];
    uint16_t listed[WAVE_VECTORS];
    instance_queue queues[QUEUE_COUNT];
    march_memory march;
    stream_memory streams[2]; /* outside an instance, and inside */
};
#endif
