/* Builds a BVH in two phases: the top, level by level, and then subtrees that fit a core's cache, each on one
 * thread. The boundary between them depends only on the items, and not on the number of threads. */
#include "base/stop.h"
#include "base/workers.h"
#include "geometry/bvh/binary.h"

#include <string.h>

enum {
    MAX_SINGLE_PART_ITEMS = 1 << 15,
    MAX_SUBTREE_ITEMS = 1 << 12,
    MIN_SUBTREES = 64,
    SUBTREES_PER_THREAD = 24,
    MIN_ITEMS_PER_THREAD = 1 << 10,
    JOBS_PER_LEVEL = 256, /* at most, since a small node is split sooner than a job is handed out */
};

typedef struct builder {
    luar_bvh_item *items;
    int max_leaf, leaf_shift;
    luar_bvh_part top; /* its nodes become the BVH's */
    /* Subtrees are built and attached a batch at a time, to limit peak memory. */
    const luar_subtree_task *tasks;
    luar_bvh_part *subtrees;
} builder;

typedef struct level {
    const builder *build;
    luar_binary_node *all;
    size_t first, width, nodes_per_job;
    int depth;
} level;

static void split_node(const level *row, const luar_binary_node *binary) {
    /* Split at the median when near the depth limit. Only items spread over many orders of magnitude get
     * here. */
    int halvings = 32 - __builtin_clz(binary->count);
    uint32_t left = row->depth + halvings < LUAR_BINARY_MAX_HEIGHT
                        ? luar_sah_split(binary, row->build->items, row->build->leaf_shift)
                        : binary->count / 2;
    row->all[binary->left] = luar_binary_node_over(row->build->items, binary->first, left);
    row->all[binary->left + 1] =
        luar_binary_node_over(row->build->items, binary->first + left, binary->count - left);
}

static bool split_nodes(void *context, size_t index, int worker) {
    (void)worker;
    const level *row = context;
    const luar_binary_node *nodes = row->all + row->first;
    for (size_t i = index * row->nodes_per_job; i < (index + 1) * row->nodes_per_job && i < row->width; i++)
        if (nodes[i].left) split_node(row, &nodes[i]);
    return true;
}

/* Splits the root until no leaf has more than `smallest` items. */
static bool build_binary(const builder *build, luar_binary_tree *tree, uint32_t smallest, int threads) {
    for (level row = {.build = build}; row.first < tree->count; row.depth++) {
        size_t width = row.width = tree->count - row.first, item_count = 0;
        if (luar_is_stopping() || !LUAR_RESERVE(*tree, 2 * width)) return false;
        row.all = tree->items;
        for (luar_binary_node *binary = row.all + row.first; binary < row.all + row.first + width; binary++) {
            bool splits = binary->count > smallest;
            binary->left = splits ? (uint32_t)tree->count : 0;
            tree->count += splits ? 2 : 0;
            item_count += splits ? binary->count : 0;
        }
        row.nodes_per_job = width / JOBS_PER_LEVEL + 1;
        int most_threads = (int)(item_count / MIN_ITEMS_PER_THREAD);
        luar_run_jobs(split_nodes, &row, (width - 1) / row.nodes_per_job + 1,
                      threads < most_threads ? threads : most_threads);
        row.first += width;
    }
    return true;
}

static bool build_part(const builder *build, luar_subtree_task over, uint32_t smallest, int threads,
                       luar_bvh_part *part) {
    luar_binary_tree tree = {0};
    bool ok = LUAR_RESERVE(tree, 3 * (size_t)over.count / smallest) &&
              LUAR_PUSH(tree, luar_binary_node_over(build->items, over.first, over.count)) &&
              build_binary(build, &tree, smallest, threads) &&
              luar_bvh_collapse(&tree, build->max_leaf, part);
    luar_free(tree.items);
    return ok;
}

static bool build_subtree(void *context, size_t index, int worker) {
    (void)worker;
    const builder *build = context;
    return build_part(build, build->tasks[index], 1U << build->leaf_shift, 1, &build->subtrees[index]);
}

/* Copies a subtree to the index that its parent's slot holds. */
static bool attach_subtree(void *context, size_t index, int worker) {
    (void)worker;
    const builder *build = context;
    luar_subtree_task task = build->tasks[index];
    uint32_t place = build->top.nodes.items[task.node].child[task.slot];
    const luar_bvh_part *subtree = &build->subtrees[index];
    luar_bvh_node *nodes =
        memcpy(build->top.nodes.items + place, subtree->nodes.items, subtree->nodes.count * sizeof *nodes);
    for (luar_bvh_node *node = nodes; node < nodes + subtree->nodes.count; node++)
        for (uint32_t slot = 0; slot < node->count; slot++)
            node->child[slot] += node->leaf_size[slot] ? 0 : place;
    return true;
}

static bool add_subtrees(builder *build, size_t count, int threads) {
    luar_bvh_part *top = &build->top;
    if (!luar_run_jobs(build_subtree, build, count, threads)) return false;
    size_t end = top->nodes.count;
    for (size_t i = 0; i < count; i++) {
        top->nodes.items[build->tasks[i].node].child[build->tasks[i].slot] = (uint32_t)end;
        end += build->subtrees[i].nodes.count;
    }
    if (!LUAR_RESERVE(top->nodes, end - top->nodes.count)) return false;
    top->nodes.count = end;
    return luar_run_jobs(attach_subtree, build, count, threads);
}

static bool add_all_subtrees(builder *build, size_t item_count, int threads) {
    size_t task_count = build->top.tasks.count,
           batch = SUBTREES_PER_THREAD * (size_t)(threads > 1 ? threads : 1);
    if (task_count == 0) return true;
    build->subtrees = luar_allocate_zeroed(batch, sizeof *build->subtrees);
    /* Reserve generously: untouched pages are free, and growing the array would copy it. */
    bool ok = build->subtrees && LUAR_RESERVE(build->top.nodes, (item_count >> build->leaf_shift) / 3);
    for (size_t first = 0; ok && first < task_count; first += batch) {
        build->tasks = build->top.tasks.items + first;
        ok = add_subtrees(build, task_count - first < batch ? task_count - first : batch, threads);
    }
    for (size_t i = 0; build->subtrees && i < batch; i++) luar_free(build->subtrees[i].nodes.items);
    luar_free(build->subtrees);
    return ok;
}

static bool build_nodes(builder *build, uint32_t count, int threads) {
    uint32_t subtree_size =
        count / MIN_SUBTREES < MAX_SUBTREE_ITEMS ? count / MIN_SUBTREES : MAX_SUBTREE_ITEMS;
    bool whole = count <= MAX_SINGLE_PART_ITEMS;
    if (!build_part(build, (luar_subtree_task){.count = count},
                    whole ? 1U << build->leaf_shift : subtree_size, threads, &build->top))
        return false;
    if (count == 0) build->top.nodes.items[0] = (luar_bvh_node){0};
    return add_all_subtrees(build, count, threads);
}

bool luar_bvh_build(luar_bvh *bvh, luar_bvh_item *items, size_t count, int max_leaf, luar_effort effort,
                    luar_error *error) {
    *bvh = (luar_bvh){0};
    if (count > INT32_MAX) return luar_fail(error, "%zu shapes are too many for one BVH", count);
    /* Splitting aims at half of max_leaf, and collapsing joins two leaves where that saves a node. */
    builder build = {.items = items, .max_leaf = max_leaf};
    while (4 << build.leaf_shift <= max_leaf) build.leaf_shift++;

    uint32_t *order =
        build_nodes(&build, (uint32_t)count, effort.threads) ? luar_allocate(count, sizeof *order) : NULL;
    luar_free(build.top.tasks.items);
    if (!order) {
        luar_free(build.top.nodes.items);
        return luar_check_stop(error) && luar_out_of_memory(error);
    }
    for (size_t i = 0; i < count; i++) order[i] = items[i].number;
    *bvh = (luar_bvh){build.top.nodes.items, order, build.top.nodes.count, .item_count = count};
    return true;
}
