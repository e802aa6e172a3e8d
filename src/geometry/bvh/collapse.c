/* Turns a binary tree into the cheapest wide one, by dynamic programming (Ylitie, Karras and Laine 2017).
 * Opening the largest child first would leave the lowest nodes, which are most of them, half empty. */
#include "geometry/bvh/binary.h"

/* The SAH's costs, for a ray that enters a box. */
static const float NODE_COST = 1, LEAF_COST = 0.5F, ITEM_COST = 0.125F;

static inline float lesser(float a, float b) { return a < b ? a : b; }

static inline float cost_of_sharing(const luar_binary_node *children, int slots) {
    float least = INFINITY;
#pragma GCC unroll 8
    for (int left = 1; left < slots; left++)
        least = lesser(children[0].cost[left] + children[1].cost[slots - left], least);
    return least;
}

static void compute_costs(luar_binary_node *binary, const luar_binary_node *all, int max_leaf,
                          float overhead) {
    float area = box4_half_area(binary->box), as_leaf = area * (LEAF_COST + ITEM_COST * (float)binary->count);
    if (!binary->left) {
        binary->is_leaf = true;
        for (int slots = 1; slots <= LUAR_BVH_WIDTH; slots++) binary->cost[slots] = as_leaf;
        return;
    }
    const luar_binary_node *children = all + binary->left;
    float as_node = area * NODE_COST + overhead + cost_of_sharing(children, LUAR_BVH_WIDTH);
    binary->height = 1 + (children[0].height > children[1].height ? children[0].height : children[1].height);
    binary->is_leaf = binary->count <= (uint32_t)max_leaf && as_leaf <= as_node;
    float whole = binary->is_leaf ? as_leaf : as_node;
#pragma GCC unroll 8
    for (int slots = 1; slots <= LUAR_BVH_WIDTH; slots++)
        binary->cost[slots] = lesser(cost_of_sharing(children, slots), whole);
}

/* The binary nodes that become one wide node's children. */
typedef struct child_list {
    const luar_binary_node *all, *members[LUAR_BVH_WIDTH];
    uint32_t count;
    bool near_depth_limit; /* open three whole levels, whatever they cost */
} child_list;

static int cheapest_left_share(const luar_binary_node *children, int slots) {
    int best = slots / 2;
    float least = children[0].cost[best] + children[1].cost[slots - best];
    for (int left = 1; left < slots; left++) {
        float cost = children[0].cost[left] + children[1].cost[slots - left];
        best = cost < least ? left : best;
        least = lesser(cost, least);
    }
    return best;
}

static void collect_children(child_list *list, const luar_binary_node *binary, int slots) {
    bool must_open = list->near_depth_limit || (slots == LUAR_BVH_WIDTH && !binary->is_leaf);
    if (!binary->left || slots == 1 || !(must_open || binary->cost[slots] < binary->cost[1])) {
        list->members[list->count++] = binary;
        return;
    }
    const luar_binary_node *children = list->all + binary->left;
    int left = list->near_depth_limit ? slots / 2 : cheapest_left_share(children, slots);
    collect_children(list, &children[0], left);
    collect_children(list, &children[1], slots - left);
}

typedef struct collapse {
    const luar_binary_node *all;
    uint32_t max_leaf;
    luar_bvh_part *part;
} collapse;

/* Fills in node `number`, and all below it. Siblings lie side by side. */
static bool emit(const collapse *job, const luar_binary_node *binary, uint32_t number, int levels_below) {
    child_list list = {.all = job->all, .near_depth_limit = binary->height > 3 * levels_below};
    collect_children(&list, binary, LUAR_BVH_WIDTH);
    luar_bvh_part *part = job->part;
    if (!LUAR_RESERVE(part->nodes, LUAR_BVH_WIDTH)) return false;

    luar_bvh_node *node = &part->nodes.items[number];
    *node = (luar_bvh_node){.count = list.count};
    uint32_t next_child = (uint32_t)part->nodes.count;
    for (uint32_t slot = 0; slot < list.count; slot++) {
        const luar_binary_node *member = list.members[slot];
        for (int axis = 0; axis < 3; axis++) {
            node->min[axis][slot] = member->box.min[axis];
            node->max[axis][slot] = member->box.max[axis];
        }
        if (!member->is_leaf) {
            node->child[slot] = (uint32_t)part->nodes.count++;
        } else if (member->count <= job->max_leaf) {
            node->child[slot] = member->first;
            node->leaf_size[slot] = (uint8_t)member->count;
        } else if (!LUAR_PUSH(part->tasks,
                              ((luar_subtree_task){number, slot, member->first, member->count}))) {
            return false;
        }
    }
    for (uint32_t slot = 0; slot < list.count; slot++)
        if (!list.members[slot]->is_leaf && !emit(job, list.members[slot], next_child++, levels_below - 1))
            return false;
    return true;
}

bool luar_bvh_collapse(luar_binary_tree *tree, int max_leaf, luar_bvh_part *part) {
    /* A fixed cost for each node, since even one that few rays enter takes cache space. */
    float overhead = NODE_COST * box4_half_area(tree->items[0].box) / (float)tree->count * 4;
    for (size_t i = tree->count; i-- > 0;) compute_costs(&tree->items[i], tree->items, max_leaf, overhead);
    part->nodes.count = 0;
    if (!LUAR_RESERVE(part->nodes, tree->count / 10 + LUAR_BVH_WIDTH + 1)) return false;
    part->nodes.count = 1;
    collapse job = {tree->items, (uint32_t)max_leaf, part};
    return emit(&job, tree->items, 0, LUAR_BVH_PART_DEPTH - 1);
}
