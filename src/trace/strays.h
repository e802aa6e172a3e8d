/* Strays are the rays of a stream that have too little company to fill a vector. Each is paired with the node
 * or leaf that it has reached, and a vector holds pairs that have nothing in common. */
#ifndef LUAR_STRAYS_H
#define LUAR_STRAYS_H
#include "trace/stream.h"

/* A pair's ray is its number, under the high bits of the distance at which it enters the box. */
enum { NUMBER_MASK = WAVE - 1 };

INLINE void push_pairs(pairs *to, int *count, vint rays, vint links, vmask chosen) {
    vstore(&to->rays[*count], vpack((vfloat)rays, chosen));
    vstore(&to->links[*count], vpack((vfloat)links, chosen));
    *count += vcount(chosen);
}

typedef struct meeting {
    ray ray; /* dead if it has since hit something nearer than the box */
    vint numbers, links;
} meeting;

INLINE meeting meet(const stream *s, const pairs *from, int first) {
    vmask used = vfirst(from->count - first);
    vint rays = vint_select(used, vint_load(&from->rays[first]), 0);
    meeting m = {.numbers = rays & NUMBER_MASK,
                 .links = vint_select(used, vint_load(&from->links[first]), from->links[first])};
    uint32_t numbers[LANES];
    vint_store(numbers, m.numbers);
    m.ray = fetch_rays(s, numbers, from->count - first);
    m.ray.t_max = vselect(vless_equal((vfloat)(rays & ~NUMBER_MASK), m.ray.t_max), m.ray.t_max, INACTIVE);
    return m;
}

/* To face a node's children or a leaf's triangles, a meeting's pairs are spread over eight slots each. A
 * vector of slots holds two pairs, one, or half of one. */
enum { SLOTS = 8 * LANES };
_Static_assert(LUAR_BVH_WIDTH == 8 && LUAR_BVH_MAX_LEAF == 8, "eight slots hold a node or a leaf");
INLINE int first_pair(int slot) { return slot / 8; }
INLINE int last_pair(int slot) { return (slot + LANES - 1) / 8; }
INLINE vfloat spread(vfloat each, int slot) { return vpermute(each, (vlane_numbers() + slot) >> 3); }
INLINE vint spread_int(vint each, int slot) { return (vint)spread((vfloat)each, slot); }

INLINE void prefetch_pairs(const walk *w, const pairs *some, int first) {
    enum { MOST_IN_THE_CACHE = 20000 }; /* items */
    if (w->tree->item_count <= MOST_IN_THE_CACHE) return;
    for (int i = first; i < some->count; i++) prefetch_link(w, some->links[i]);
}

/* Empties the pairs that are at leaves. */
void hit_stray_leaves(const stream *s) KERNEL(hit_stray_leaves);
#endif
