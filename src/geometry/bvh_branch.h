/* Private to the builder: the binary tree that is grown first, and then collapsed to wide nodes. */
#ifndef LUAR_BVH_BRANCH_H
#define LUAR_BVH_BRANCH_H
#include "base/memory.h"
#include "geometry/bvh.h"

/* A tree is a crown with twigs, each collapsed on its own. A wide node can always swallow three binary
 * levels, so this height keeps the two together within LUAR_BVH_MAX_DEPTH. */
enum { LUAR_BVH_PART_DEPTH = LUAR_BVH_MAX_DEPTH / 2, LUAR_BRANCH_MAX_HEIGHT = 3 * LUAR_BVH_PART_DEPTH };

typedef float luar_float4 __attribute__((vector_size(16), may_alias));

/* The fourth lanes mean nothing. */
typedef struct luar_extent {
    luar_float4 min, max;
} luar_extent;

typedef struct luar_branch {
    luar_extent box, centers; /* the centres are doubled */
    uint32_t first, count;    /* its items */
    uint32_t left;            /* the right child follows it; 0 when there are none */
    uint8_t height;
    bool is_fine; /* every item is small beside the box */
    bool is_leaf;
    float cost[LUAR_BVH_WIDTH + 1]; /* the least, when it may take this many of a node's slots */
} luar_branch;

typedef LUAR_ARRAY(luar_branch) luar_branches; /* the root is first, and children follow their parents */

/* A slot that awaits a twig over these items. */
typedef struct luar_bud {
    uint32_t node, slot, first, count;
} luar_bud;

typedef struct luar_bvh_part {
    LUAR_ARRAY(luar_bvh_node) nodes;
    LUAR_ARRAY(luar_bud) buds;
} luar_bvh_part;

luar_branch luar_branch_over(const luar_bvh_item *items, uint32_t first, uint32_t count);
/* Reorders the branch's items, and gives how many of them go left. Leaves should hold 2^leaf_shift. */
uint32_t luar_branch_split(const luar_branch *branch, luar_bvh_item *items, int leaf_shift);
/* Replaces the nodes of `part`. Childless branches of more than `max_leaf` items become buds. Fails when
 * memory runs out. */
bool luar_branches_collapse(luar_branches *branches, int max_leaf, luar_bvh_part *part);
#endif
