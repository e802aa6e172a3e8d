/* Builds a tree in two parts: a crown, level by level, and then twigs small enough for a core's cache, each
 * on one thread. Where the two meet depends on the items alone. */
#include "base/stop.h"
#include "base/workers.h"
#include "geometry/bvh_branch.h"

#include <string.h>

enum { LARGEST_WHOLE_TREE = 1 << 15, LARGEST_TWIG = 1 << 12, FEWEST_TWIGS = 64, TWIGS_A_THREAD = 24 };

typedef struct builder {
    luar_bvh_item *items;
    int max_leaf, leaf_shift;
    luar_bvh_part crown; /* whose nodes become the tree's */
    /* Twigs are grown and grafted a batch at a time, so that the nodes are never all held twice. */
    const luar_bud *buds;
    luar_bvh_part *twigs;
} builder;

typedef struct level {
    const builder *build;
    luar_branch *all;
    size_t first;
    int depth;
} level;

static bool split_branch(void *context, size_t index, int worker) {
    (void)worker;
    const level *row = context;
    const luar_branch *branch = &row->all[row->first + index];
    if (!branch->left) return true;
    /* With only enough height left for halving, halve. It takes items spread over many powers of ten. */
    int halvings = 32 - __builtin_clz(branch->count);
    uint32_t left = row->depth + halvings < LUAR_BRANCH_MAX_HEIGHT
                        ? luar_branch_split(branch, row->build->items, row->build->leaf_shift)
                        : branch->count / 2;
    row->all[branch->left] = luar_branch_over(row->build->items, branch->first, left);
    row->all[branch->left + 1] =
        luar_branch_over(row->build->items, branch->first + left, branch->count - left);
    return true;
}

/* Splits the root until no branch has more than `smallest` items. */
static bool grow(const builder *build, luar_branches *branches, uint32_t smallest, int threads) {
    for (level row = {.build = build}; row.first < branches->count; row.depth++) {
        size_t width = branches->count - row.first;
        if (luar_is_stopping() || !LUAR_RESERVE(*branches, 2 * width)) return false;
        row.all = branches->items;
        for (luar_branch *branch = row.all + row.first; branch < row.all + row.first + width; branch++) {
            bool splits = branch->count > smallest;
            branch->left = splits ? (uint32_t)branches->count : 0;
            branches->count += splits ? 2 : 0;
        }
        luar_run_jobs(split_branch, &row, width, threads);
        row.first += width;
    }
    return true;
}

static bool build_part(const builder *build, luar_bud over, uint32_t smallest, int threads,
                       luar_bvh_part *part) {
    luar_branches branches = {0};
    bool ok = LUAR_RESERVE(branches, 3 * (size_t)over.count / smallest) &&
              LUAR_PUSH(branches, luar_branch_over(build->items, over.first, over.count)) &&
              grow(build, &branches, smallest, threads) &&
              luar_branches_collapse(&branches, build->max_leaf, part);
    luar_free(branches.items);
    return ok;
}

static bool build_twig(void *context, size_t index, int worker) {
    (void)worker;
    const builder *build = context;
    return build_part(build, build->buds[index], 1U << build->leaf_shift, 1, &build->twigs[index]);
}

/* Moves a twig to the place that its bud points to. */
static bool graft_twig(void *context, size_t index, int worker) {
    (void)worker;
    const builder *build = context;
    luar_bud bud = build->buds[index];
    uint32_t place = build->crown.nodes.items[bud.node].child[bud.slot];
    const luar_bvh_part *twig = &build->twigs[index];
    luar_bvh_node *nodes =
        memcpy(build->crown.nodes.items + place, twig->nodes.items, twig->nodes.count * sizeof *nodes);
    for (luar_bvh_node *node = nodes; node < nodes + twig->nodes.count; node++)
        for (uint32_t slot = 0; slot < node->count; slot++)
            node->child[slot] += node->leaf_size[slot] ? 0 : place;
    return true;
}

static bool add_twigs(builder *build, size_t count, int threads) {
    luar_bvh_part *crown = &build->crown;
    if (!luar_run_jobs(build_twig, build, count, threads)) return false;
    size_t end = crown->nodes.count;
    for (size_t i = 0; i < count; i++) {
        crown->nodes.items[build->buds[i].node].child[build->buds[i].slot] = (uint32_t)end;
        end += build->twigs[i].nodes.count;
    }
    if (!LUAR_RESERVE(crown->nodes, end - crown->nodes.count)) return false;
    crown->nodes.count = end;
    return luar_run_jobs(graft_twig, build, count, threads);
}

static bool add_all_twigs(builder *build, size_t item_count, int threads) {
    size_t bud_count = build->crown.buds.count, batch = TWIGS_A_THREAD * (size_t)(threads > 1 ? threads : 1);
    if (bud_count == 0) return true;
    build->twigs = luar_allocate_zeroed(batch, sizeof *build->twigs);
    /* Room to spare costs nothing until it is touched, and growing would copy. */
    bool ok = build->twigs && LUAR_RESERVE(build->crown.nodes, (item_count >> build->leaf_shift) / 3);
    for (size_t first = 0; ok && first < bud_count; first += batch) {
        build->buds = build->crown.buds.items + first;
        ok = add_twigs(build, bud_count - first < batch ? bud_count - first : batch, threads);
    }
    for (size_t i = 0; build->twigs && i < batch; i++) luar_free(build->twigs[i].nodes.items);
    luar_free(build->twigs);
    return ok;
}

static bool build_nodes(builder *build, uint32_t count, int threads) {
    uint32_t twig_size = count / FEWEST_TWIGS < LARGEST_TWIG ? count / FEWEST_TWIGS : LARGEST_TWIG;
    bool whole = count <= LARGEST_WHOLE_TREE;
    if (!build_part(build, (luar_bud){.count = count}, whole ? 1U << build->leaf_shift : twig_size,
                    whole ? 1 : threads, &build->crown))
        return false;
    if (count == 0) build->crown.nodes.items[0] = (luar_bvh_node){0};
    return add_all_twigs(build, count, threads);
}

bool luar_bvh_build(luar_bvh *bvh, luar_bvh_item *items, size_t count, int max_leaf, luar_effort effort,
                    luar_error *error) {
    *bvh = (luar_bvh){0};
    if (count > INT32_MAX) return luar_fail(error, "%zu shapes are too many for one tree", count);
    /* Splitting aims at half of max_leaf, and collapsing joins two leaves where that saves a node. */
    builder build = {.items = items, .max_leaf = max_leaf};
    while (4 << build.leaf_shift <= max_leaf) build.leaf_shift++;

    uint32_t *order =
        build_nodes(&build, (uint32_t)count, effort.threads) ? luar_allocate(count, sizeof *order) : NULL;
    luar_free(build.crown.buds.items);
    if (!order) {
        luar_free(build.crown.nodes.items);
        return luar_check_stop(error) && luar_out_of_memory(error);
    }
    for (size_t i = 0; i < count; i++) order[i] = items[i].number;
    *bvh = (luar_bvh){build.crown.nodes.items, order, build.crown.nodes.count, count};
    return true;
}
