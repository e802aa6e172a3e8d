/* What the traversals share. */
#ifndef LUAR_WALK_H
#define LUAR_WALK_H
#include "trace/trace.h"

typedef struct walk {
    tracer *tracer;
    const luar_tree *tree;
    const luar_primitive *primitives;
    const luar_primitive *owner; /* the instance that has been entered, or NULL */
    const luar_test *clip;       /* the instance's */
    coherence kind;
    bool shadows, solids_block;
} walk;

enum {
    LONGEST_LIST = WAVE + 2 * LANES,
    SINGLES = 64,
    LONGEST_STACK = 64 + LUAR_BVH_WIDTH * LUAR_BVH_MAX_DEPTH + LANES
};

typedef struct stream_memory {
    alignas(64) float records[WAVE][8];
    uint32_t lists[(1 + LUAR_BVH_WIDTH * LUAR_BVH_MAX_DEPTH) * LONGEST_LIST];
} stream_memory;

/* The boxes that one ray has yet to open. */
typedef struct candidates {
    float near[LONGEST_STACK];
    uint32_t child[LONGEST_STACK];
} candidates;

typedef struct march_memory {
    alignas(64) float point[3][LONGEST_LIST], value[3][LONGEST_LIST];
} march_memory;

/* Most of it is never touched, and so costs nothing. */
struct tracer {
    const luar_world *world;
    luar_machine *machine;
    ray gathered[WAVE_VECTORS], local[WAVE_VECTORS];
    contact gathered_contacts[WAVE_VECTORS], local_contacts[WAVE_VECTORS], leaf_contact;
    candidates singles[SINGLES];
    march_memory march;
    stream_memory streams[2]; /* outside an instance, and inside */
};

void walk_tree(const walk *w, ray *rays, contact *contacts, int vectors) KERNEL(walk_tree);
void walk_beams(const walk *w, ray *rays, contact *contacts, int vectors) KERNEL(walk_beams);
void walk_stream(const walk *w, ray *rays, contact *contacts, int vectors) KERNEL(walk_stream);
void walk_singles(const walk *w, ray *rays, contact *contacts, int vectors) KERNEL(walk_singles);
void march_field(const walk *w, ray *rays, contact *contacts, int vectors) KERNEL(march_field);
void cross_water(const walk *w, ray *rays, contact *contacts, int vectors) KERNEL(cross_water);
void cross_fluid(const walk *w, ray *rays, contact *contacts, int vectors) KERNEL(cross_fluid);
/* Takes the listed vectors through an instance. */
void hit_instance(const walk *w, int32_t primitive, ray *rays, contact *contacts, const uint16_t *listed,
                  int count) KERNEL(hit_instance);

INLINE bool is_instance(const walk *w, uint32_t leaf) {
    return w->tree->kind == LUAR_TREE_PRIMITIVES && primitive_kind(&w->primitives[leaf]) == LUAR_INSTANCE;
}

/* Starts fetching a node or a leaf that will soon be needed. */
INLINE void prefetch_child(const walk *w, size_t child, bool is_leaf) {
    const luar_tree *tree = w->tree;
    size_t item = child & -(size_t)is_leaf;
    /* Chosen by an index, since a branch would be guessed wrong half the time. */
    const char *starts[2] = {
        (const char *)&tree->nodes[child - item],
        tree->kind == LUAR_TREE_PRIMITIVES
            ? (const char *)w->primitives[item].patch
            : (const char *)(tree->leaves + (tree->kind == LUAR_TREE_BALLS ? 4 : 9) * item)};
    const char *start = starts[is_leaf];
#pragma GCC unroll 4
    for (size_t line = 0; line < sizeof(luar_bvh_node); line += 64) __builtin_prefetch(start + line);
}

/* A ray, ready for boxes. Its origin is shifted by more than any rounding, each way, so that none is missed.
 */
typedef struct slabs {
    v3 slowness, at_min, at_max;
} slabs;

INLINE slabs slabs_of(v3 origin, v3 direction) {
    slabs s;
    vfloat slack = 0.5F * LUAR_ROUNDING * v3_magnitude(origin);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        s.slowness.axis[i] = 1 / (direction.axis[i] + vcopysign(wide(1e-20F), direction.axis[i]));
        s.at_min.axis[i] = (origin.axis[i] + slack) * s.slowness.axis[i];
        s.at_max.axis[i] = (origin.axis[i] - slack) * s.slowness.axis[i];
    }
    return s;
}

INLINE vmask crosses_box(const slabs *s, v3 min, v3 max, vfloat limit, vfloat *entry) {
    vfloat near = wide(0), far = limit;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        vfloat a = min.axis[i] * s->slowness.axis[i] - s->at_min.axis[i];
        vfloat b = max.axis[i] * s->slowness.axis[i] - s->at_max.axis[i];
        near = vmax_time(near, vmin_time(a, b));
        far = vmin_time(far, vmax_time(a, b));
    }
    *entry = near;
    return vless_equal(near, far);
}

/* One child's corner in every lane, and a corner of each child from `first` on. */
INLINE v3 one_corner(const float corners[3][LUAR_BVH_WIDTH], unsigned child) {
    return v3_of(corners[0][child], corners[1][child], corners[2][child]);
}
INLINE v3 each_corner(const float corners[3][LUAR_BVH_WIDTH], unsigned first) {
    return v3_of(vload_eight(&corners[0][first]), vload_eight(&corners[1][first]),
                 vload_eight(&corners[2][first]));
}
#endif
