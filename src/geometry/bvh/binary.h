/* Private to the BVH builder: the binary tree that is built first, and then collapsed to wide nodes. */
#ifndef LUAR_BVH_BINARY_H
#define LUAR_BVH_BINARY_H
#include "base/memory.h"
#include "geometry/bvh/box4.h"
#include "geometry/bvh/bvh.h"

/* A BVH has a top part and subtrees, each collapsed separately. A wide node can always absorb three binary
 * levels, so this height keeps the total within LUAR_BVH_MAX_DEPTH. */
enum { LUAR_BVH_PART_DEPTH = LUAR_BVH_MAX_DEPTH / 2, LUAR_BINARY_MAX_HEIGHT = 3 * LUAR_BVH_PART_DEPTH };

typedef struct luar_binary_node {
    luar_box4 box, centers; /* the centres are doubled */
    uint32_t first, count;  /* its items */
    uint32_t left;          /* the right child follows it; 0 when there are none */
    uint8_t height;
    bool has_small_items; /* every item is small beside the box */
    bool is_leaf;
    float cost[LUAR_BVH_WIDTH + 1]; /* lowest SAH cost, given this many of a wide node's slots */
} luar_binary_node;

typedef LUAR_ARRAY(luar_binary_node)
    luar_binary_tree; /* the root is first, and children follow their parents */

/* A child slot whose subtree, over these items, is still to be built. */
typedef struct luar_subtree_task {
    uint32_t node, slot, first, count;
} luar_subtree_task;

typedef struct luar_bvh_part {
    LUAR_ARRAY(luar_bvh_node) nodes;
    LUAR_ARRAY(luar_subtree_task) tasks;
} luar_bvh_part;

luar_binary_node luar_binary_node_over(const luar_bvh_item *items, uint32_t first, uint32_t count);
/* Partitions the node's items, and returns how many go left. The target leaf size is 2^leaf_shift. */
uint32_t luar_sah_split(const luar_binary_node *binary, luar_bvh_item *items, int leaf_shift);
/* Replaces the nodes of `part`. Binary leaves of more than `max_leaf` items become subtree tasks. Fails when
 * memory runs out. */
bool luar_bvh_collapse(luar_binary_tree *tree, int max_leaf, luar_bvh_part *part);
#endif
