/* Stream traversal. A node takes a list of rays, tests a vector of them at a time against each child, and
 * packs those that hit into a list for that child. So lanes stay full at any depth. */
#include "trace/traversal/stream.h"

/* A list of this many rays, or fewer, is quicker as single rays. */
enum { FEW_FOR_A_NODE = 24, FEW_FOR_A_LEAF = LANES / 2, FEW_FOR_A_FINE_LEAF = 2 * BATCH };

/* Sorts the rays into a list for each child. `children` is a constant, so that the counts stay
 * in registers. */
INLINE void filter_rays(const stream *s, const luar_bvh_node *node, unsigned children, const uint32_t *list,
                        int count, uint32_t *lists, size_t room, int32_t counts[LUAR_BVH_WIDTH]) {
    size_t filled[LUAR_BVH_WIDTH] = {0};
    ray r = fetch_rays(s, list, count);
    slabs next = slabs_of(r.origin, r.direction);
    for (int i = 0; i < count; i += LANES) {
        slabs ready = next;
        vfloat t_max = r.t_max;
        /* Fetching is a long chain, so it starts a turn early. */
        if (i + LANES < count) {
            r = fetch_rays(s, &list[i + LANES], count - i - LANES);
            next = slabs_of(r.origin, r.direction);
        }
        vfloat numbers = vload(&list[i]), entry;
        __asm__("" : "+r"(node)); /* or the corners are hoisted out of the loop, only to be spilled */
#pragma GCC unroll 8
        for (unsigned child = 0; child < children; child++) {
            vmask crossed = crosses_box(&ready, one_corner(node->min, child), one_corner(node->max, child),
                                        t_max, &entry);
            vstore(&lists[child * room + filled[child]], vpack(numbers, crossed));
            filled[child] += (size_t)vcount(crossed);
        }
    }
#pragma GCC unroll 8
    for (unsigned child = 0; child < children; child++) {
        vstore(&lists[child * room + filled[child]], wide(0));
        counts[child] = (int32_t)filled[child];
    }
}

/* Sort keys for the children; lower goes first. Semi-coherent rays go front to back. Others start with the
 * child that most of them hit, since they probably begin in it. */
INLINE vfloat sort_keys(const stream *s, const luar_bvh_node *node, unsigned first, const float *direction,
                        vint counts) {
    if (s->ctx->kind == INCOHERENT) return vto_float(-counts);
    return v3_dot(v3_from(direction), v3_add(each_corner(node->min, first), each_corner(node->max, first)));
}

/* Lists the children that rays want, in turn, by counting those that go before each: a sort with
 * no branch. */
INLINE int order_visits(const stream *s, const luar_bvh_node *node, const float *direction,
                        const int32_t *counts, uint8_t *order) {
    enum { VECTORS = (LUAR_BVH_WIDTH + LANES - 1) / LANES };
    vfloat keys[VECTORS];
    int wanted = 0;
    for (unsigned i = 0, first = 0; i < VECTORS; i++, first += LANES) {
        vint some = (vint)vload_eight((const float *)&counts[first]);
        vmask used = vfirst((int)(node->count - first)) & vint_less(0, some);
        keys[i] = vselect(used, sort_keys(s, node, first, direction, some), INFINITY);
        wanted += vcount(used);
    }
#pragma GCC unroll 8
    for (unsigned child = 0; child < LUAR_BVH_WIDTH; child++) {
        float key = ((const float *)keys)[child];
        unsigned before = 0, tied = 0;
        for (unsigned i = 0; i < VECTORS; i++) {
            before |= vbits(vless(keys[i], key)) << i * LANES;
            tied |= vbits(vequal(keys[i], key)) << i * LANES;
        }
        order[__builtin_popcount(before | (tied & ((1U << child) - 1)))] = (uint8_t)child;
    }
    return wanted;
}

static void follow(const stream *s, int32_t link, uint32_t *list, int count, uint32_t *free_lists);

static void visit_node(const stream *s, const luar_bvh_node *node, const uint32_t *list, int count,
                       uint32_t *free_lists) {
    size_t room = (size_t)(vectors_for(count) + 1) * LANES;
    int32_t counts[LUAR_BVH_WIDTH] = {0};
    if (node->count <= 2)
        filter_rays(s, node, 2, list, count, free_lists, room, counts);
    else if (node->count <= 5)
        filter_rays(s, node, 5, list, count, free_lists, room, counts);
    else
        filter_rays(s, node, LUAR_BVH_WIDTH, list, count, free_lists, room, counts);
    uint8_t order[LUAR_BVH_WIDTH] = {0};
    int wanted = order_visits(s, node, s->memory->records[list[count / 2]].direction, counts, order);
    for (int i = 0; i < wanted; i++) prefetch_link(s->ctx, link_of(node, order[i]));
    for (int i = 0; i < wanted; i++)
        follow(s, link_of(node, order[i]), &free_lists[order[i] * room], counts[order[i]],
               &free_lists[node->count * room]);
}

static void follow(const stream *s, int32_t link, uint32_t *list, int count, uint32_t *free_lists) {
    int few_for_a_leaf = s->ctx->accel->is_fine ? FEW_FOR_A_FINE_LEAF : FEW_FOR_A_LEAF;
    if (count <= (size_of(link) ? few_for_a_leaf : FEW_FOR_A_NODE))
        add_single_rays(s, link, list, count);
    else if (size_of(link))
        visit_leaf(s, link, list, count);
    else
        visit_node(s, &s->ctx->accel->nodes[target_of(link)], list, count, free_lists);
}

/* Makes records of the vectors that have a ray in the BVH's box, lists those rays, and returns their
 * count. */
static int enter(const stream *s, const ray *rays, int vectors, bool *entered) {
    const luar_bvh_node *root = s->ctx->accel->nodes;
    v3 min = v3_all(INFINITY), max = v3_all(-INFINITY);
    for (unsigned child = 0; child < root->count; child++) {
        min = v3_min(min, one_corner(root->min, child));
        max = v3_max(max, one_corner(root->max, child));
    }
    int count = 0;
    for (int i = 0; i < vectors; i++) {
        const ray *r = &rays[i];
        slabs ready = slabs_of(r->origin, r->direction);
        vfloat entry;
        vmask enters = crosses_box(&ready, min, max, r->t_max, &entry);
        entered[i] = vany(enters);
        if (!entered[i]) continue;
        ray_record *records = &s->memory->records[(size_t)i * LANES];
        vstore_records(records->origin, sizeof *records,
                       (vrecord){r->origin.x, r->origin.y, r->origin.z, r->t_max});
        vstore_records(records->direction, sizeof *records,
                       (vrecord){r->direction.x, r->direction.y, r->direction.z, r->transmittance});
        vstore(&s->memory->lists[count], vpack((vfloat)(vlane_numbers() + i * LANES), enters));
        count += vcount(enters);
    }
    vstore(&s->memory->lists[count], wide(0));
    return count;
}

void traverse_stream(const trace_context *ctx, ray *rays, hit_record *hits, int vectors) {
    stream s = {ctx, &ctx->tracer->streams[ctx->owner != NULL], hits};
    bool entered[WAVE_VECTORS];
    int count = enter(&s, rays, vectors, entered);
    s.memory->at_nodes.count = s.memory->at_leaves.count = 0;
    follow(&s, ROOT_LINK, s.memory->lists, count, &s.memory->lists[LONGEST_LIST]);
    finish_single_rays(&s);
    if (!ctx->owner) flush_instance_queues(&s);
    for (int i = 0; i < vectors; i++) {
        if (!entered[i]) continue;
        uint32_t numbers[LANES];
        vint_store(numbers, vlane_numbers() + i * LANES);
        ray traced = fetch_rays(&s, numbers, LANES);
        rays[i].t_max = traced.t_max;
        rays[i].primitive = traced.primitive;
    }
}
