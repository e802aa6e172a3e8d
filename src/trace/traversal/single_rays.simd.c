/* Takes ray-node pairs through the BVH a batch at a time, unordered, and so with no unpredictable
 * branches. */
#include "trace/traversal/single_rays.h"

/* Tests each ray against all of its node's children. */
INLINE void open_nodes(const luar_bvh_node *nodes, const pair_vector *m, pairs *reached, int *count) {
    slabs each = slabs_of(m->ray.origin, m->ray.direction);
    int32_t links[LANES];
    vint_store(links, m->links);
#pragma GCC unroll 8
    for (int slot = 0; slot < SLOTS; slot += LANES) {
        const luar_bvh_node *a = &nodes[target_of(links[first_pair(slot)])],
                            *b = &nodes[target_of(links[last_pair(slot)])];
        int first = slot % 8;
        v3 min, max;
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            min.axis[i] = vload_eights(&a->min[i][first], &b->min[i][first]);
            max.axis[i] = vload_eights(&a->max[i][first], &b->max[i][first]);
        }
        vint children = (vint)vload_eights((const float *)&a->child[first], (const float *)&b->child[first])
                            << SIZE_BITS |
                        vint_load_bytes(&a->leaf_size[first], &b->leaf_size[first]);
        slabs ready = {spread_v3(each.inverse_direction, slot), spread_v3(each.at_min, slot),
                       spread_v3(each.at_max, slot)};
        vfloat entry;
        vmask crossed =
            vint_less(0, children) & crosses_box(&ready, min, max, spread(m->ray.t_max, slot), &entry);
        push_pairs(reached, count, ((vint)entry & ~NUMBER_MASK) | spread_int(m->numbers, slot), children,
                   crossed);
    }
}

/* Children come out together, after the pairs at leaves, up to `end`. This moves away those that
 * are nodes. */
INLINE void sort_children(pairs *leaves, int end, pairs *nodes) {
    int leaf_count = leaves->count, node_count = nodes->count;
    for (int i = leaf_count; i < end; i += LANES) {
        vint rays = vint_load(&leaves->rays[i]), links = vint_load(&leaves->links[i]);
        vmask used = vfirst(end - i), is_leaf = vflagged(links, SIZE_MASK);
        push_pairs(nodes, &node_count, rays, links, used & ~is_leaf);
        push_pairs(leaves, &leaf_count, rays, links, used & is_leaf);
    }
    leaves->count = leaf_count;
    nodes->count = node_count;
}

/* Takes the latest, which keeps the stack short. */
static void open_batch(const stream *s) {
    pairs *nodes = &s->memory->at_nodes, *leaves = &s->memory->at_leaves;
    int first = nodes->count > BATCH ? nodes->count - BATCH : 0, vectors = 0, end = leaves->count;
    prefetch_pairs(s->ctx, nodes, first);
    pair_vector loaded[BATCH / LANES];
    for (int i = first; i < nodes->count; i += LANES) loaded[vectors++] = load_pairs(s, nodes, i);
    nodes->count = first;
    for (int i = 0; i < vectors; i++) open_nodes(s->ctx->accel->nodes, &loaded[i], leaves, &end);
    sort_children(leaves, end, nodes);
}

static void drain(const stream *s, int fewest) {
    const stream_memory *memory = s->memory;
    while (memory->at_nodes.count >= fewest) {
        open_batch(s);
        if (memory->at_leaves.count >= BATCH) intersect_single_ray_leaves(s);
    }
    if (memory->at_leaves.count >= fewest) intersect_single_ray_leaves(s);
}

void add_single_rays(const stream *s, int32_t link, const uint32_t *list, int count) {
    pairs *to = size_of(link) ? &s->memory->at_leaves : &s->memory->at_nodes;
    for (int i = 0; i < count; i += LANES) {
        vstore(&to->rays[to->count + i], vload(&list[i]));
        vint_store(&to->links[to->count + i], wide_int(link));
    }
    to->count += count;
    if (to->count >= BATCH) drain(s, BATCH);
}

void finish_single_rays(const stream *s) { drain(s, 1); }
