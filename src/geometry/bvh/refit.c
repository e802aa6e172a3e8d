/* Each job refits a run of nodes, from the leaves up. Children follow their parents closely, so few nodes
 * have descendants beyond their own run. Those are left open, and are completed once all the jobs have ended.
 */
#include "geometry/bvh/refit.h"

#include "base/memory.h"
#include "base/workers.h"

#include <string.h>

enum { NODES_A_JOB = 256, SLOTS_A_JOB = NODES_A_JOB * LUAR_BVH_WIDTH, JOBS_A_THREAD = 2 };

/* Wear is the cost of a BVH over its cost when it was built. Shapes change by this much for other reasons. */
#define HARMLESS_WEAR 1.15
#define GREATEST_WEAR 2.5
#define TIME_PER_WEAR 0.4 /* the share of a frame's time that grows with the cost */

_Static_assert(offsetof(luar_bvh_node, max) == sizeof(float[3][LUAR_BVH_WIDTH]), "a node has six rows");

/* The least of each of three rows, over the children that are in use. */
static inline luar_float4 least_of_rows(const float rows[3][LUAR_BVH_WIDTH], float sign, uint32_t count) {
    const int4 infinity = (int4)(luar_float4){INFINITY, INFINITY, INFINITY, INFINITY};
    int4 low_used = (int4){0, 1, 2, 3} < (int32_t)count, high_used = (int4){4, 5, 6, 7} < (int32_t)count;
    luar_float4 least[3];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        const luar_float4 *halves = (const luar_float4 *)rows[axis];
        least[axis] = min4((luar_float4)(((int4)(sign * halves[0]) & low_used) | (infinity & ~low_used)),
                           (luar_float4)(((int4)(sign * halves[1]) & high_used) | (infinity & ~high_used)));
    }
    luar_float4 xy = min4(SHUFFLE(least[0], least[1], 0, 4, 1, 5), SHUFFLE(least[0], least[1], 2, 6, 3, 7));
    luar_float4 z = min4(least[2], SHUFFLE(least[2], least[2], 2, 3, 0, 1));
    return min4(SHUFFLE(xy, z, 0, 1, 4, 4), SHUFFLE(xy, z, 2, 3, 5, 5));
}

static inline luar_box4 box_of(const luar_bvh_node *node) {
    return (luar_box4){least_of_rows(node->min, 1, node->count), -least_of_rows(node->max, -1, node->count)};
}

static inline double sum_of(luar_float4 v) { return (v[0] + v[1]) + (v[2] + v[3]); }

/* Of its children. Those that are not in use have no size. */
static inline void add_cost(luar_bvh_cost *cost, const luar_bvh_node *node) {
    luar_float4 area = {0}, length = {0};
#pragma GCC unroll 2
    for (int first = 0; first < LUAR_BVH_WIDTH; first += 4) {
        luar_float4 size[3];
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++)
            size[axis] =
                *(const luar_float4 *)&node->max[axis][first] - *(const luar_float4 *)&node->min[axis][first];
        area += size[0] * (size[1] + size[2]) + size[1] * size[2];
        length += size[0] + size[1] + size[2];
    }
    cost->area += sum_of(area);
    cost->length += sum_of(length);
}

static luar_bvh_cost cost_of_root(const luar_bvh *bvh) {
    luar_box4 box = box_of(bvh->nodes);
    luar_float4 size = box.max - box.min;
    return (luar_bvh_cost){box4_half_area(box), size[0] + size[1] + size[2]};
}

static luar_bvh_history history_of_new(const luar_bvh *bvh, luar_bvh_cost cost) {
    return (luar_bvh_history){cost, cost_of_root(bvh), .wear = 1};
}

static double growth(double now, double before, double root_now, double root_before) {
    return now / before * fmax(1, root_before / root_now); /* a shape that shrinks must not hide its wear */
}

static double frames_lost_to(double wear) { return TIME_PER_WEAR * fmax(wear - HARMLESS_WEAR, 0); }

static void note_wear(luar_bvh *bvh, luar_bvh_cost cost) {
    luar_bvh_history *history = &bvh->history;
    luar_bvh_cost built = history->built, built_root = history->built_root, root = cost_of_root(bvh);
    double stretch = growth(cost.length, built.length, root.length, built_root.length);
    history->wear = fmax(growth(cost.area, built.area, root.area, built_root.area), stretch * stretch);
    history->frames_lost += frames_lost_to(history->wear);
}

bool luar_bvh_is_worn(const luar_bvh *bvh, double price) {
    return bvh->history.wear > GREATEST_WEAR || bvh->history.frames_lost > price;
}

bool luar_bvh_is_wearing_out(const luar_bvh *bvh, double price) {
    return bvh->history.frames_lost + frames_lost_to(bvh->history.wear) > price;
}

typedef struct refit {
    const luar_bvh_node *from;
    luar_bvh_node *nodes;
    size_t count;
    luar_leaf_fitter *fit;
    const void *context;
    bool *is_open;        /* for each node */
    luar_bvh_cost *costs; /* for each job */
} refit;

static inline size_t end_of_job(size_t node) { return (node / NODES_A_JOB + 1) * NODES_A_JOB; }

static inline void fit_child(const refit *job, size_t node, size_t slot) {
    luar_store_child_box(&job->nodes[node].min[0][slot], box_of(&job->nodes[job->nodes[node].child[slot]]));
}

static inline bool must_wait(const refit *job, size_t node, size_t slot) {
    uint32_t child = job->nodes[node].child[slot];
    return child >= end_of_job(node) || job->is_open[child];
}

static bool refit_run(void *context, size_t index, int worker) {
    (void)worker;
    const refit job = *(const refit *)context;
    size_t first = index * NODES_A_JOB, end = end_of_job(first) < job.count ? end_of_job(first) : job.count;
    /* The slots are sorted into two lists with no branch, which would often be guessed wrong. */
    luar_bvh_leaf leaves[SLOTS_A_JOB];
    uint16_t inner[SLOTS_A_JOB];
    size_t leaf_count = 0, inner_count = 0;
    for (size_t i = first; i < end; i++) {
        __builtin_prefetch(job.from[i + NODES_A_JOB / 8 < job.count ? i + NODES_A_JOB / 8 : i].child);
        luar_bvh_node *node = &job.nodes[i];
        memmove(node->child, job.from[i].child, sizeof *node - offsetof(luar_bvh_node, child));
#pragma GCC unroll 12
        for (size_t k = 0; k < offsetof(luar_bvh_node, child) / sizeof(luar_float4); k++)
            ((luar_float4 *)node)[k] = (luar_float4){0};
#pragma GCC unroll 8
        for (uint32_t slot = 0; slot < LUAR_BVH_WIDTH; slot++) {
            uint32_t child = job.from[i].child[slot], size = job.from[i].leaf_size[slot];
            leaves[leaf_count] = (luar_bvh_leaf){&node->min[0][slot], child, size};
            leaf_count += size > 0;
            inner[inner_count] = (uint16_t)((i - first) * LUAR_BVH_WIDTH + slot);
            inner_count += (size == 0) & (child > 0);
        }
    }
    if (leaf_count > 0) job.fit(job.context, leaves, leaf_count);
    while (inner_count-- > 0) {
        size_t node = first + inner[inner_count] / LUAR_BVH_WIDTH, slot = inner[inner_count] % LUAR_BVH_WIDTH;
        if (must_wait(&job, node, slot))
            job.is_open[node] = true;
        else
            fit_child(&job, node, slot);
    }
    luar_bvh_cost cost = {0};
    for (size_t i = first; i < end; i++)
        if (!job.is_open[i]) add_cost(&cost, &job.nodes[i]);
    job.costs[index] = cost;
    return true;
}

static luar_bvh_cost complete_open_nodes(const refit *job, size_t job_count) {
    luar_bvh_cost cost = {0};
    for (size_t node = job->count; node-- > 0;) {
        if (!job->is_open[node]) continue;
        for (size_t slot = 0; slot < job->nodes[node].count; slot++)
            if (!job->nodes[node].leaf_size[slot] && must_wait(job, node, slot)) fit_child(job, node, slot);
        add_cost(&cost, &job->nodes[node]);
    }
    for (size_t i = 0; i < job_count; i++) {
        cost.area += job->costs[i].area;
        cost.length += job->costs[i].length;
    }
    return cost;
}

static bool inherit(luar_bvh *bvh, const luar_bvh *from) {
    *bvh = *from;
    bvh->order = luar_share(from->order);
    bvh->nodes = luar_allocate(from->node_count, sizeof *bvh->nodes);
    if (from->history.wear == 0) {
        luar_bvh_cost cost = {0};
        for (size_t i = 0; i < from->node_count; i++) add_cost(&cost, &from->nodes[i]);
        bvh->history = history_of_new(from, cost);
    }
    return bvh->nodes;
}

bool luar_bvh_refit(luar_bvh *bvh, const luar_bvh *from, luar_leaf_fitter *fit, const void *context,
                    int threads, luar_error *error) {
    if (bvh != from && !inherit(bvh, from)) return luar_out_of_memory(error);
    size_t job_count = (bvh->node_count + NODES_A_JOB - 1) / NODES_A_JOB;
    refit job = {from->nodes,
                 bvh->nodes,
                 bvh->node_count,
                 fit,
                 context,
                 luar_allocate_zeroed(bvh->node_count, sizeof *job.is_open),
                 luar_allocate(job_count, sizeof *job.costs)};
    bool ok = job.is_open && job.costs;
    if (ok) {
        size_t useful = job_count / JOBS_A_THREAD + 1; /* starting a thread takes as long as a few jobs */
        luar_run_jobs(refit_run, &job, job_count, useful < (size_t)threads ? (int)useful : threads);
        luar_bvh_cost cost = complete_open_nodes(&job, job_count);
        if (bvh == from)
            bvh->history = history_of_new(bvh, cost);
        else if (bvh->item_count > 0)
            note_wear(bvh, cost);
    }
    luar_free(job.is_open);
    luar_free(job.costs);
    return ok || luar_out_of_memory(error);
}
