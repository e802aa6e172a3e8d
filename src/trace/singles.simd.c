/* Traversal for scattered rays in a large mesh, where a stream's lists would thin out to nothing. Each ray
 * goes alone, against all of a node's children or a leaf's triangles at once. Many take turns, in passes with
 * few branches, so that their cache misses overlap. */
#include "trace/triangle.h"

/* A child as one word: what the node has, above the leaf's size. */
enum { SIZE_BITS = 4, SIZE_MASK = (1 << SIZE_BITS) - 1, LONGEST_SEARCH = 64 };

typedef struct single {
    float slowness[3], at_min[3], at_max[3], origin[3], direction[3], limit;
    uint32_t number, child;
    int32_t nearest;
    int count; /* of its candidates */
    candidates *candidates;
} single;

typedef struct feed {
    const luar_bvh_node *root;
    ray *rays;
    int vector, vectors;
    unsigned lanes; /* of that vector, still to be taken */
    slabs slabs;
} feed;

INLINE bool take_ray(feed *f, single *s) {
    while (!f->lanes) {
        if (f->vector + 1 >= f->vectors) return false;
        const ray *r = &f->rays[++f->vector];
        f->slabs = slabs_of(r->origin, r->direction);
        /* Many that enter the mesh's box miss all within it, and a whole vector can learn that at once. */
        for (unsigned i = 0; i < f->root->count; i++) {
            vfloat entry;
            f->lanes |= vbits(ray_lives(r) & crosses_box(&f->slabs, one_corner(f->root->min, i),
                                                         one_corner(f->root->max, i), r->limit, &entry));
        }
    }
    unsigned lane = (unsigned)__builtin_ctz(f->lanes);
    f->lanes &= f->lanes - 1;
    const ray *r = &f->rays[f->vector];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        s->slowness[i] = f->slabs.slowness.axis[i][lane];
        s->at_min[i] = f->slabs.at_min.axis[i][lane];
        s->at_max[i] = f->slabs.at_max.axis[i][lane];
        s->origin[i] = r->origin.axis[i][lane];
        s->direction[i] = r->direction.axis[i][lane];
    }
    s->limit = r->limit[lane];
    s->number = (uint32_t)f->vector * LANES + lane;
    s->child = 0;
    s->count = 0;
    return true;
}

INLINE void test_node(single *s, const luar_bvh_node *node) {
    slabs ready = {v3_from(s->slowness), v3_from(s->at_min), v3_from(s->at_max)};
    for (unsigned first = 0; first < LUAR_BVH_WIDTH; first += LANES) {
        vfloat entry;
        vmask crossed = vfirst((int)(node->count - first)) &
                        crosses_box(&ready, each_corner(node->min, first), each_corner(node->max, first),
                                    wide(s->limit), &entry);
        vint children = (vint)((vuint)vload_eight((const float *)&node->child[first]) << SIZE_BITS) |
                        vint_load_bytes(&node->leaf_size[first]);
        vstore(&s->candidates->near[s->count], vpack(entry, crossed));
        vstore(&s->candidates->child[s->count], vpack((vfloat)children, crossed));
        s->count += vcount(crossed);
    }
}

INLINE v3 each_corner_of(const float *corners, size_t step, size_t corner) {
    corners += 3 * corner * step;
    return v3_of(vload_eight(corners), vload_eight(corners + step), vload_eight(corners + 2 * step));
}

INLINE void test_leaf(const walk *w, single *s, ray *rays, contact *contacts) {
    size_t leaf = s->child >> SIZE_BITS, size = s->child & SIZE_MASK;
    sights across = sights_of(v3_from(s->origin), v3_from(s->direction));
    for (size_t first = 0; first < size; first += LANES) {
        const float *corners = w->tree->leaves + 9 * leaf + first;
        v3 weights;
        vmask pierced = pierces(&across, each_corner_of(corners, size, 0), each_corner_of(corners, size, 1),
                                each_corner_of(corners, size, 2), &weights);
        FOR_EACH_BIT (i, vbits(pierced) & ((1U << (size - first)) - 1)) {
            uint32_t vector = s->number / LANES, lane = s->number % LANES;
            settle_triangle(w, &rays[vector], &contacts[vector], vmask_of(1U << lane), corners + i, size,
                            (int32_t)(leaf + first + i), v3_of(weights.x[i], weights.y[i], weights.z[i]));
            s->limit = rays[vector].limit[lane];
        }
    }
}

/* The latest candidates, or with very many only the last, which bounds their number. */
INLINE int window_of(const single *s) {
    return s->count > LONGEST_SEARCH ? 1 : s->count < LANES ? s->count : LANES;
}

/* The lane rides in the distance's lowest bits, so that one minimum finds both. */
INLINE void find_nearest(single *s) {
    int window = window_of(s);
    vfloat tagged = (vfloat)((vint_load(&s->candidates->near[s->count - window]) & -LANES) | vlane_numbers());
    s->nearest = ((vint)vlowest_time(vselect(vmask_of((1U << window) - 1), tagged, INFINITY)))[0];
}

/* Gives false, and drops the whole window, when even its nearest is out of reach. */
INLINE bool take_nearest(single *s) {
    candidates *c = s->candidates;
    int32_t limit = 0;
    __builtin_memcpy(&limit, &s->limit, sizeof limit);
    int first = s->count - window_of(s), place = first + (s->nearest & (LANES - 1)),
        last = s->count - (s->count > 0);
    bool in_reach = ((s->nearest & -LANES) <= limit) & (s->count > 0);
    s->child = c->child[place] & -(uint32_t)in_reach;
    c->near[place] = c->near[last];
    c->child[place] = c->child[last];
    s->count = first + ((last - first) & -(int)in_reach);
    return in_reach;
}

INLINE bool choose(single *s, bool shadows) {
    if (shadows) { /* any hit will do, so the order does not matter */
        bool any = (s->count > 0) & (s->limit >= 0);
        s->count -= any;
        s->child = s->candidates->child[s->count] & -(uint32_t)any;
        return any;
    }
    bool chosen = take_nearest(s);
    while (__builtin_expect(!chosen & (s->count > 0), 0)) {
        find_nearest(s);
        chosen = take_nearest(s);
    }
    return chosen;
}

void walk_singles(const walk *w, ray *rays, contact *contacts, int vectors) {
    feed f = {w->tree->nodes, rays, .vector = -1, .vectors = vectors};
    single singles[SINGLES], *active[SINGLES], *at_nodes[SINGLES], *at_leaves[SINGLES], *idle[SINGLES];
    int active_count = 0, idle_count = SINGLES;
    for (int i = 0; i < SINGLES; i++) {
        singles[i].candidates = &w->tracer->singles[i];
        idle[i] = &singles[i];
    }
    do {
        int node_count = 0, leaf_count = 0;
        for (int i = 0; !w->shadows && i < active_count; i++) find_nearest(active[i]);
        bool goes_on[SINGLES];
        for (int i = 0; i < active_count; i++) {
            single *s = active[i];
            goes_on[i] = choose(s, w->shadows);
            prefetch_child(w, s->child >> SIZE_BITS, s->child & SIZE_MASK);
        }
        for (int i = 0; i < active_count; i++) {
            bool is_leaf = active[i]->child & SIZE_MASK;
            at_nodes[node_count] = at_leaves[leaf_count] = idle[idle_count] = active[i];
            node_count += goes_on[i] & !is_leaf;
            leaf_count += is_leaf;
            idle_count += !goes_on[i];
        }
        while (idle_count > 0 && take_ray(&f, idle[idle_count - 1]))
            at_nodes[node_count++] = idle[--idle_count];
        active_count = 0;
        for (int i = 0; i < node_count; i++)
            test_node(active[active_count++] = at_nodes[i], &w->tree->nodes[at_nodes[i]->child >> SIZE_BITS]);
        for (int i = 0; i < leaf_count; i++)
            test_leaf(w, active[active_count++] = at_leaves[i], rays, contacts);
    } while (active_count > 0);
}
