/* Traversal for rays that have drifted apart. A node takes a list of rays, tests a vector of them at a time
 * against each child, and packs the survivors into a list for that child. So lanes stay full at any depth. */
#include "trace/leaf.h"

typedef struct stream {
    const walk *walk;
    float (*records)[8]; /* the rays again, each in one place, to be fetched by number */
    ray *rays;
    contact *contacts;
} stream;

/* Every list is followed by a vector of valid numbers, which `left` rules out. */
INLINE ray fetch_rays(const stream *s, const uint32_t *numbers, int left) {
    vrecord start = vload_records(&s->records[0][0], sizeof s->records[0], numbers);
    vrecord way = vload_records(&s->records[0][4], sizeof s->records[0], numbers);
    return (ray){v3_from_record(start), vselect(vfirst(left), start.w, DEAD), v3_from_record(way),
                 .clarity = way.w};
}

/* Only a mesh or an instance needs the `whole` contact: nothing reads a loose triangle's weights. */
INLINE void put_back(const stream *s, const uint32_t *numbers, vmask changed, const ray *r, const contact *c,
                     bool whole) {
    FOR_EACH_BIT (lane, vbits(changed)) {
        uint32_t number = numbers[lane], vector = number / LANES, place = number % LANES;
        s->rays[vector].limit[place] = s->records[number][3] = r->limit[lane];
        s->rays[vector].primitive[place] = r->primitive[lane];
        __builtin_memcpy(&s->records[number][7], (const int32_t *)&r->primitive + lane, sizeof(int32_t));
        if (s->walk->shadows) continue;
        if (whole)
            copy_lane(&s->contacts[vector], place, c, lane, sizeof *c);
        else
            copy_lane(&s->contacts[vector], place, c, lane, offsetof(contact, u));
    }
}

INLINE vmask changes(const ray *before, const ray *after) {
    return ~(vequal(before->limit, after->limit) & vint_equal(before->primitive, after->primitive));
}

__attribute__((noinline)) static void visit_instance(const stream *s, uint32_t leaf, const uint32_t *list,
                                                     int count) {
    tracer *t = s->walk->tracer;
    uint16_t listed[WAVE_VECTORS] = {0};
    int vectors = vectors_for(count);
    for (int i = 0; i < vectors; i++) {
        t->gathered[i] = fetch_rays(s, &list[(size_t)i * LANES], count - i * LANES);
        listed[i] = (uint16_t)i;
    }
    hit_instance(s->walk, (int32_t)leaf, t->gathered, t->gathered_contacts, listed, vectors);
    for (int i = 0; i < vectors; i++) {
        const uint32_t *numbers = &list[(size_t)i * LANES];
        ray before = fetch_rays(s, numbers, count - i * LANES);
        put_back(s, numbers, changes(&before, &t->gathered[i]), &t->gathered[i], &t->gathered_contacts[i],
                 true);
    }
}

__attribute__((noinline)) static void visit_leaf(const stream *s, uint32_t leaf, size_t size,
                                                 const uint32_t *list, int count) {
    contact *c = &s->walk->tracer->leaf_contact;
    for (int i = 0; i < count; i += LANES) {
        ray before = fetch_rays(s, &list[i], count - i), r = before;
        hit_leaf(s->walk, &r, c, ray_lives(&r), leaf, size);
        put_back(s, &list[i], changes(&before, &r), &r, c, s->walk->tree->kind == LUAR_TREE_TRIANGLES);
    }
}

/* Sorts the rays into a list for each child. `children` is a constant, so that the counts stay in registers.
 */
INLINE void deal(const stream *s, const luar_bvh_node *node, unsigned children, const uint32_t *list,
                 int count, uint32_t *lists, size_t room, int32_t counts[LUAR_BVH_WIDTH]) {
    size_t dealt[LUAR_BVH_WIDTH] = {0};
    for (int i = 0; i < count; i += LANES) {
        ray r = fetch_rays(s, &list[i], count - i);
        vmask live = ray_lives(&r);
        slabs ready = slabs_of(r.origin, r.direction);
        vfloat numbers = vload(&list[i]), entry;
        __asm__("" : "+r"(node)); /* or the corners are hoisted out of the loop, only to be spilled */
#pragma GCC unroll 8
        for (unsigned child = 0; child < children; child++) {
            vmask crossed = live & crosses_box(&ready, one_corner(node->min, child),
                                               one_corner(node->max, child), r.limit, &entry);
            vstore(&lists[child * room + dealt[child]], vpack(numbers, crossed));
            dealt[child] += (size_t)vcount(crossed);
        }
    }
#pragma GCC unroll 8
    for (unsigned child = 0; child < children; child++) {
        vstore(&lists[child * room + dealt[child]], wide(0));
        counts[child] = (int32_t)dealt[child];
    }
}

/* Lower goes first. Rays that still go the same way do best from front to back; others, with the child that
 * most of them need, since they probably begin in it. */
INLINE vfloat turns_of(const stream *s, const luar_bvh_node *node, unsigned first, const float *direction,
                       vint counts) {
    if (s->walk->kind == SCATTERED) return vto_float(-counts);
    return v3_dot(v3_from(direction), v3_add(each_corner(node->min, first), each_corner(node->max, first)));
}

/* Lists the children that rays want, in turn, by counting those that go before each: a sort with no branch.
 */
INLINE int order_visits(const stream *s, const luar_bvh_node *node, const float *direction,
                        const int32_t *counts, uint8_t *order) {
    enum { VECTORS = (LUAR_BVH_WIDTH + LANES - 1) / LANES };
    vfloat turns[VECTORS];
    int wanted = 0;
    for (unsigned i = 0, first = 0; i < VECTORS; i++, first += LANES) {
        vint some = (vint)vload_eight((const float *)&counts[first]);
        vmask used = vfirst((int)(node->count - first)) & vint_less(0, some);
        turns[i] = vselect(used, turns_of(s, node, first, direction, some), INFINITY);
        wanted += vcount(used);
    }
#pragma GCC unroll 8
    for (unsigned child = 0; child < LUAR_BVH_WIDTH; child++) {
        float turn = ((const float *)turns)[child];
        unsigned before = 0, tied = 0;
        for (unsigned i = 0; i < VECTORS; i++) {
            before |= vbits(vless(turns[i], turn)) << i * LANES;
            tied |= vbits(vequal(turns[i], turn)) << i * LANES;
        }
        order[__builtin_popcount(before | (tied & ((1U << child) - 1)))] = (uint8_t)child;
    }
    return wanted;
}

static void visit_node(const stream *s, const luar_bvh_node *node, const uint32_t *list, int count,
                       uint32_t *free_lists) {
    size_t room = (size_t)(vectors_for(count) + 1) * LANES;
    int32_t counts[LUAR_BVH_WIDTH] = {0};
    if (node->count <= 2)
        deal(s, node, 2, list, count, free_lists, room, counts);
    else if (node->count <= 5)
        deal(s, node, 5, list, count, free_lists, room, counts);
    else
        deal(s, node, LUAR_BVH_WIDTH, list, count, free_lists, room, counts);
    uint8_t order[LUAR_BVH_WIDTH] = {0};
    int wanted = order_visits(s, node, &s->records[list[count / 2]][4], counts, order);
    for (int i = 0; i < wanted; i++)
        prefetch_child(s->walk, node->child[order[i]], node->leaf_size[order[i]]);
    for (int i = 0; i < wanted; i++) {
        unsigned child = order[i];
        const uint32_t *survivors = &free_lists[child * room];
        if (!node->leaf_size[child])
            visit_node(s, &s->walk->tree->nodes[node->child[child]], survivors, counts[child],
                       &free_lists[node->count * room]);
        else if (is_instance(s->walk, node->child[child]))
            visit_instance(s, node->child[child], survivors, counts[child]);
        else
            visit_leaf(s, node->child[child], node->leaf_size[child], survivors, counts[child]);
    }
}

void walk_stream(const walk *w, ray *rays, contact *contacts, int vectors) {
    stream_memory *memory = &w->tracer->streams[w->owner != NULL];
    stream s = {w, memory->records, rays, contacts};
    const luar_bvh_node *root = w->tree->nodes;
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
        vmask enters = ray_lives(r) & crosses_box(&ready, min, max, r->limit, &entry);
        if (!vany(enters)) continue;
        float *record = memory->records[(size_t)i * LANES];
        vstore_records(record, sizeof memory->records[0],
                       (vrecord){r->origin.x, r->origin.y, r->origin.z, r->limit});
        vstore_records(record + 4, sizeof memory->records[0],
                       (vrecord){r->direction.x, r->direction.y, r->direction.z, r->clarity});
        vstore(&memory->lists[count], vpack((vfloat)(vlane_numbers() + i * LANES), enters));
        count += vcount(enters);
    }
    vstore(&memory->lists[count], wide(0));
    if (count > 0) visit_node(&s, root, memory->lists, count, &memory->lists[LONGEST_LIST]);
}
