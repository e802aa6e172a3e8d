/* One thread's working memory for the traversals. */
#ifndef LUAR_TRACER_H
#define LUAR_TRACER_H
#include "trace/trace.h"

enum { LONGEST_LIST = WAVE + 2 * LANES, MOST_IN_A_VISIT = 16 };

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

enum { CONVOY = 256, CONVOYS = 8 };

/* Which of a stream's rays it is, and which instance it has entered. */
typedef struct ticket {
    vint number, primitive;
    vfloat stretch;
} ticket;

/* Rays that wait to go through a tree that several instances share. */
typedef struct convoy {
    const luar_primitive *leader; /* any of those */
    int count;
    ray rays[CONVOY / LANES + 2];
    ticket tickets[CONVOY / LANES + 2];
} convoy;

typedef struct march_memory {
    alignas(64) float point[3][LONGEST_LIST], value[3][LONGEST_LIST];
} march_memory;

/* Most of it is never touched, and so costs nothing. */
struct tracer {
    const luar_world *world;
    luar_machine *machine;
    ray gathered[WAVE_VECTORS], local[WAVE_VECTORS];
    hit_record gathered_hits[WAVE_VECTORS], local_hits[WAVE_VECTORS], leaf_hits[MOST_IN_A_VISIT];
    uint16_t listed[WAVE_VECTORS];
    convoy convoys[CONVOYS];
    march_memory march;
    stream_memory streams[2]; /* outside an instance, and inside */
};
#endif
