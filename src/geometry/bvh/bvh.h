/* An eight-wide bounding volume hierarchy (BVH), built with the surface area heuristic from boxes alone. */
#ifndef LUAR_BVH_H
#define LUAR_BVH_H
#include "base/error.h"
#include "base/isa.h"
#include "math/vector.h"

#include <stdalign.h>
#include <stddef.h>
#include <stdint.h>

enum { LUAR_BVH_WIDTH = 8, LUAR_BVH_MAX_DEPTH = 32, LUAR_BVH_MAX_LEAF = 8 };

typedef struct luar_bvh_node {
    alignas(64) float min[3][LUAR_BVH_WIDTH];
    float max[3][LUAR_BVH_WIDTH];
    uint32_t child[LUAR_BVH_WIDTH];    /* a node's index, or a leaf's first index in `order` */
    uint8_t leaf_size[LUAR_BVH_WIDTH]; /* 0 for a node */
    uint32_t count;                    /* the children in use come first; the others are all zeros */
} luar_bvh_node;

static inline luar_box luar_bvh_child_box(const luar_bvh_node *node, uint32_t i) {
    return (luar_box){vec3(node->min[0][i], node->min[1][i], node->min[2][i]),
                      vec3(node->max[0][i], node->max[1][i], node->max[2][i])};
}

/* Sums over the boxes of nodes and leaves. Area is what rays pay for, but one stray item can swamp it. */
typedef struct luar_bvh_cost {
    double area, length;
} luar_bvh_cost;

/* How a BVH has worn since it was built: see refit.h. All zeros until it is first refitted. */
typedef struct luar_bvh_history {
    luar_bvh_cost built, built_root;
    double wear, frames_lost;
} luar_bvh_history;

typedef struct luar_bvh {
    luar_bvh_node *nodes; /* the root is first, and is there even when it has no children */
    uint32_t *order;      /* the items' numbers, leaf after leaf */
    size_t node_count, item_count;
    luar_bvh_history history;
} luar_bvh;

typedef struct luar_bvh_item {
    alignas(32) float min[3];
    uint32_t number;
    float max[3];
    uint32_t spare;
} luar_bvh_item;

/* The instruction set and threads to work with. Results do not depend on them. */
typedef struct luar_effort {
    luar_isa isa;
    int threads;
} luar_effort;

/* Beyond this, the areas of boxes overflow a float. */
#define LUAR_MAX_COORDINATE 1e15
static inline bool luar_is_in_range(luar_vec3 p) {
    return fabs(p.x) <= LUAR_MAX_COORDINATE && fabs(p.y) <= LUAR_MAX_COORDINATE &&
           fabs(p.z) <= LUAR_MAX_COORDINATE;
}

/* Converts a finite box to floats. It grows on every side by 8 ulps of its largest coordinate, which exceeds
 * the intersectors' error. */
luar_bvh_item luar_bvh_item_of(luar_box box, uint32_t number);
/* Reorders `items`. A leaf holds at most `max_leaf` of them. */
bool luar_bvh_build(luar_bvh *bvh, luar_bvh_item *items, size_t count, int max_leaf, luar_effort effort,
                    luar_error *error);
luar_bvh luar_bvh_share(const luar_bvh *bvh); /* as luar_share does a block */
void luar_bvh_free(luar_bvh *bvh);

/* Calls `visit` with the number of each item in a leaf that touches `box`, until it returns false. */
typedef bool luar_bvh_visitor(void *context, uint32_t item);
bool luar_bvh_query(const luar_bvh *bvh, luar_box box, luar_bvh_visitor *visit, void *context);
/* The least signed distance from a point to an item, or infinity if there are none. `measure` gives an
 * item's. */
typedef double luar_bvh_measure(const void *context, uint32_t item, luar_vec3 p);
double luar_bvh_least_distance(const luar_bvh *bvh, luar_vec3 p, luar_bvh_measure *measure,
                               const void *context);
#endif
