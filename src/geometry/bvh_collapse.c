/* Turns a binary tree into the cheapest wide one, by dynamic programming (Ylitie, Karras and Laine 2017).
 * Opening the largest child first would leave the lowest nodes, which are most of them, half empty. */
#include "geometry/bvh_branch.h"

/* What a ray that enters a box pays. */
static const float NODE_COST = 1, LEAF_COST = 0.5F, ITEM_COST = 0.125F;

static float half_area(luar_extent box) {
    luar_float4 size = box.max - box.min;
    return size[0] * (size[1] + size[2]) + size[1] * size[2];
}

static inline float lesser(float a, float b) { return a < b ? a : b; }

static inline float cost_of_sharing(const luar_branch *children, int slots) {
    float least = INFINITY;
#pragma GCC unroll 8
    for (int left = 1; left < slots; left++)
        least = lesser(children[0].cost[left] + children[1].cost[slots - left], least);
    return least;
}

static void price(luar_branch *branch, const luar_branch *all, int max_leaf, float toll) {
    float area = half_area(branch->box), as_leaf = area * (LEAF_COST + ITEM_COST * (float)branch->count);
    if (!branch->left) {
        branch->is_leaf = true;
        for (int slots = 1; slots <= LUAR_BVH_WIDTH; slots++) branch->cost[slots] = as_leaf;
        return;
    }
    const luar_branch *children = all + branch->left;
    float as_node = area * NODE_COST + toll + cost_of_sharing(children, LUAR_BVH_WIDTH);
    branch->height = 1 + (children[0].height > children[1].height ? children[0].height : children[1].height);
    branch->is_leaf = branch->count <= (uint32_t)max_leaf && as_leaf <= as_node;
    float whole = branch->is_leaf ? as_leaf : as_node;
#pragma GCC unroll 8
    for (int slots = 1; slots <= LUAR_BVH_WIDTH; slots++)
        branch->cost[slots] = lesser(cost_of_sharing(children, slots), whole);
}

/* The branches that become one node's children. */
typedef struct family {
    const luar_branch *all, *members[LUAR_BVH_WIDTH];
    uint32_t count;
    bool hurried; /* depth is running out: open three whole levels, whatever they cost */
} family;

static int cheapest_left_share(const luar_branch *children, int slots) {
    int best = slots / 2;
    float least = children[0].cost[best] + children[1].cost[slots - best];
    for (int left = 1; left < slots; left++) {
        float cost = children[0].cost[left] + children[1].cost[slots - left];
        best = cost < least ? left : best;
        least = lesser(cost, least);
    }
    return best;
}

static void gather(family *kin, const luar_branch *branch, int slots) {
    bool must_open = kin->hurried || (slots == LUAR_BVH_WIDTH && !branch->is_leaf);
    if (!branch->left || slots == 1 || !(must_open || branch->cost[slots] < branch->cost[1])) {
        kin->members[kin->count++] = branch;
        return;
    }
    const luar_branch *children = kin->all + branch->left;
    int left = kin->hurried ? slots / 2 : cheapest_left_share(children, slots);
    gather(kin, &children[0], left);
    gather(kin, &children[1], slots - left);
}

typedef struct collapse {
    const luar_branch *all;
    uint32_t max_leaf;
    luar_bvh_part *part;
} collapse;

/* Fills in node `number`, and all below it. Siblings lie side by side. */
static bool emit(const collapse *job, const luar_branch *branch, uint32_t number, int levels_below) {
    family kin = {.all = job->all, .hurried = branch->height > 3 * levels_below};
    gather(&kin, branch, LUAR_BVH_WIDTH);
    luar_bvh_part *part = job->part;
    if (!LUAR_RESERVE(part->nodes, LUAR_BVH_WIDTH)) return false;

    luar_bvh_node *node = &part->nodes.items[number];
    *node = (luar_bvh_node){.count = kin.count};
    uint32_t next_child = (uint32_t)part->nodes.count;
    for (uint32_t slot = 0; slot < kin.count; slot++) {
        const luar_branch *member = kin.members[slot];
        for (int axis = 0; axis < 3; axis++) {
            node->min[axis][slot] = member->box.min[axis];
            node->max[axis][slot] = member->box.max[axis];
        }
        if (!member->is_leaf) {
            node->child[slot] = (uint32_t)part->nodes.count++;
        } else if (member->count <= job->max_leaf) {
            node->child[slot] = member->first;
            node->leaf_size[slot] = (uint8_t)member->count;
        } else if (!LUAR_PUSH(part->buds, ((luar_bud){number, slot, member->first, member->count}))) {
            return false;
        }
    }
    for (uint32_t slot = 0; slot < kin.count; slot++)
        if (!kin.members[slot]->is_leaf && !emit(job, kin.members[slot], next_child++, levels_below - 1))
            return false;
    return true;
}

bool luar_branches_collapse(luar_branches *branches, int max_leaf, luar_bvh_part *part) {
    /* Even a node that few rays enter takes room in the caches. */
    float toll = NODE_COST * half_area(branches->items[0].box) / (float)branches->count * 4;
    for (size_t i = branches->count; i-- > 0;) price(&branches->items[i], branches->items, max_leaf, toll);
    part->nodes.count = 0;
    if (!LUAR_RESERVE(part->nodes, branches->count / 10 + LUAR_BVH_WIDTH + 1)) return false;
    part->nodes.count = 1;
    collapse job = {branches->items, (uint32_t)max_leaf, part};
    return emit(&job, branches->items, 0, LUAR_BVH_PART_DEPTH - 1);
}
