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

INLINE void put_back(const stream *s, const uint32_t *numbers, vmask changed, const ray *r,
                     const contact *c) {
    FOR_EACH_BIT (lane, vbits(changed)) {
        uint32_t number = numbers[lane], vector = number / LANES, place = number % LANES;
        s->rays[vector].limit[place] = s->records[number][3] = r->limit[lane];
        s->rays[vector].primitive[place] = r->primitive[lane];
        __builtin_memcpy(&s->records[number][7], (const int32_t *)&r->primitive + lane, sizeof(int32_t));
        if (!s->walk->shadows) copy_lane(&s->contacts[vector], place, c, lane, sizeof *c);
    }
}

INLINE vmask changes(const ray *before, const ray *after) {
    return ~(vequal(before->limit, after->limit) & vint_equal(before->primitive, after->primitive));
}

static void visit_instance(const stream *s, uint32_t leaf, const uint32_t *list, int count) {
    tracer *t = s->walk->tracer;
    uint16_t listed[WAVE_VECTORS];
    int vectors = vectors_for(count);
    for (int i = 0; i < vectors; i++) {
        t->gathered[i] = fetch_rays(s, &list[(size_t)i * LANES], count - i * LANES);
        listed[i] = (uint16_t)i;
    }
    hit_instance(s->walk, (int32_t)leaf, t->gathered, t->gathered_contacts, listed, vectors);
    for (int i = 0; i < vectors; i++) {
        const uint32_t *numbers = &list[(size_t)i * LANES];
        ray before = fetch_rays(s, numbers, count - i * LANES);
        put_back(s, numbers, changes(&before, &t->gathered[i]), &t->gathered[i], &t->gathered_contacts[i]);
    }
}

static void visit_leaf(const stream *s, uint32_t leaf, size_t size, const uint32_t *list, int count) {
    contact *c = &s->walk->tracer->leaf_contact;
    for (int i = 0; i < count; i += LANES) {
        ray before = fetch_rays(s, &list[i], count - i), r = before;
        hit_leaf(s->walk, &r, c, ray_lives(&r), leaf, size);
        put_back(s, &list[i], changes(&before, &r), &r, c);
    }
}

/* Lower goes first. Rays that still go the same way do best from front to back; others, with the child that
 * most of them need, since they probably begin in it. */
INLINE float turn_of(const stream *s, const luar_bvh_node *node, unsigned child, const float *direction,
                     int count) {
    if (s->walk->kind == SCATTERED) return (float)-count;
    float along = 0;
    for (int i = 0; i < 3; i++) along += direction[i] * (node->min[i][child] + node->max[i][child]);
    return along;
}

static void visit_node(const stream *s, const luar_bvh_node *node, const uint32_t *list, int count,
                       uint32_t *free_lists) {
    size_t room = (size_t)(vectors_for(count) + 1) * LANES;
    int counts[LUAR_BVH_WIDTH] = {0};
    for (int i = 0; i < count; i += LANES) {
        ray r = fetch_rays(s, &list[i], count - i);
        vmask live = ray_lives(&r);
        if (!vany(live)) continue;
        slabs ready = slabs_of(r.origin, r.direction);
        vfloat numbers = vload(&list[i]), entry;
        for (unsigned child = 0; child < node->count; child++) {
            vmask crossed = live & crosses_box(&ready, one_corner(node->min, child),
                                               one_corner(node->max, child), r.limit, &entry);
            vstore(&free_lists[child * room + (size_t)counts[child]], vpack(numbers, crossed));
            counts[child] += vcount(crossed);
        }
    }

    struct visit {
        float turn;
        unsigned child;
    } visits[LUAR_BVH_WIDTH], *end = visits;
    unsigned wanted = 0;
    for (unsigned child = 0; child < LUAR_BVH_WIDTH; child++)
        wanted |= (unsigned)(counts[child] > 0) << child;
    FOR_EACH_BIT (child, wanted) {
        struct visit visit = {turn_of(s, node, child, &s->records[list[count / 2]][4], counts[child]), child},
                     *place = end++;
        for (; place > visits && place[-1].turn > visit.turn; place--) *place = place[-1];
        *place = visit;
        vstore(&free_lists[child * room + (size_t)counts[child]], wide(0));
    }
    for (const struct visit *visit = visits; visit < end; visit++) {
        unsigned child = visit->child;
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
    int count = 0;
    for (int i = 0; i < vectors; i++) {
        const ray *r = &rays[i];
        float *record = memory->records[(size_t)i * LANES];
        vstore_records(record, sizeof memory->records[0],
                       (vrecord){r->origin.x, r->origin.y, r->origin.z, r->limit});
        vstore_records(record + 4, sizeof memory->records[0],
                       (vrecord){r->direction.x, r->direction.y, r->direction.z, r->clarity});
        vstore(&memory->lists[count], vpack((vfloat)(vlane_numbers() + i * LANES), ray_lives(r)));
        count += vcount(ray_lives(r));
    }
    vstore(&memory->lists[count], wide(0));
    if (count > 0) visit_node(&s, w->tree->nodes, memory->lists, count, &memory->lists[LONGEST_LIST]);
}
