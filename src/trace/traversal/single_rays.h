/* Single-ray traversal, for a stream's lists that are too short to fill a vector. Each ray is paired with the
 * node or leaf that it has reached, and a vector holds unrelated pairs. */
#ifndef LUAR_TRAVERSAL_SINGLE_RAYS_H
#define LUAR_TRAVERSAL_SINGLE_RAYS_H
#include "trace/traversal/stream.h"

/* A pair's ray is its number, under the high bits of the distance at which it enters the box. */
enum { NUMBER_MASK = WAVE - 1 };

INLINE void push_pairs(pairs *to, int *count, vint rays, vint links, vmask chosen) {
    vstore(&to->rays[*count], vpack((vfloat)rays, chosen));
    vstore(&to->links[*count], vpack((vfloat)links, chosen));
    *count += vcount(chosen);
}

typedef struct pair_vector {
    ray ray; /* inactive if it has since hit something nearer than the box */
    vint numbers, links;
} pair_vector;

INLINE pair_vector load_pairs(const stream *s, const pairs *from, int first) {
    vmask used = vfirst(from->count - first);
    vint rays = vint_select(used, vint_load(&from->rays[first]), 0);
    pair_vector m = {.numbers = rays & NUMBER_MASK,
                     .links = vint_select(used, vint_load(&from->links[first]), from->links[first])};
    uint32_t numbers[LANES];
    vint_store(numbers, m.numbers);
    m.ray = fetch_rays(s, numbers, from->count - first);
    m.ray.t_max = vselect(vless_equal((vfloat)(rays & ~NUMBER_MASK), m.ray.t_max), m.ray.t_max, INACTIVE);
    return m;
}

/* To be tested against a node's children or a leaf's triangles, each pair is spread over eight slots. A
 * vector of slots holds two pairs, one, or half of one. */
enum { SLOTS = 8 * LANES };
_Static_assert(LUAR_BVH_WIDTH == 8 && LUAR_BVH_MAX_LEAF == 8, "eight slots hold a node or a leaf");
INLINE int first_pair(int slot) { return slot / 8; }
INLINE int last_pair(int slot) { return (slot + LANES - 1) / 8; }
INLINE vfloat spread(vfloat each, int slot) { return vpermute(each, (vlane_numbers() + slot) >> 3); }
INLINE vint spread_int(vint each, int slot) { return (vint)spread((vfloat)each, slot); }
INLINE v3 spread_v3(v3 each, int slot) {
    return v3_of(spread(each.x, slot), spread(each.y, slot), spread(each.z, slot));
}

INLINE void prefetch_pairs(const trace_context *ctx, const pairs *some, int first) {
    enum { MOST_IN_THE_CACHE = 20000 }; /* items */
    if (ctx->accel->item_count <= MOST_IN_THE_CACHE) return;
    for (int i = first; i < some->count; i++) prefetch_link(ctx, some->links[i]);
}

/* Stores the lanes of `r` that have changed since the pairs were loaded. A ray may be in several lanes, so
 * this returns those in which another changed it first, and which must try again. */
INLINE vmask store_pairs(const stream *s, const pair_vector *m, const ray *r, const hit_record *hit) {
    unsigned again = 0;
    FOR_EACH_BIT (lane, vbits(changes(&m->ray, r))) {
        const ray_record *now = &s->memory->records[m->numbers[lane]];
        if (now->t_max == m->ray.t_max[lane] && now->primitive == m->ray.primitive[lane])
            store_lane(s, (uint32_t)m->numbers[lane], r, hit, lane, s->ctx->accel->needs_barycentrics);
        else
            again |= 1U << lane;
    }
    return vmask_of(again);
}

/* Empties the pairs that are at leaves. */
void intersect_single_ray_leaves(const stream *s) KERNEL(intersect_single_ray_leaves);
#endif
