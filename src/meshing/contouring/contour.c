#include "meshing/contouring/contour.h"

enum {
    CELLS_PER_JOB = 256,
    JOBS_PER_ROUND = 128, /* between reports of progress */
    CELLS_PER_ROUND = CELLS_PER_JOB * JOBS_PER_ROUND,
    MAX_CELLS = 16000000,
    MAX_CROSSINGS = 32000000,
};

typedef LUAR_ARRAY(uint32_t) cell_list;

/* Some cells that are worked on together, by all threads. */
typedef struct round_of_cells {
    const luar_octree *tree;
    const luar_contour_limits *limits;
    size_t first, count;
    const uint32_t *queue; /* what those count in, when testing */
    luar_patches patches[JOBS_PER_ROUND];
    bool is_too_coarse[CELLS_PER_ROUND];
    uint32_t coarse[CELLS_PER_ROUND]; /* those cells, listed */
    size_t coarse_count;
} round_of_cells;

static size_t end_of_job(const round_of_cells *round, size_t job) {
    return (job + 1) * CELLS_PER_JOB < round->count ? (job + 1) * CELLS_PER_JOB : round->count;
}

/* Takes as many of the cells before `end` as it can. */
static bool run_round(round_of_cells *round, luar_job *job, size_t end, luar_error *error) {
    round->count = end - round->first < CELLS_PER_ROUND ? end - round->first : CELLS_PER_ROUND;
    return luar_run_jobs(job, round, (round->count + CELLS_PER_JOB - 1) / CELLS_PER_JOB,
                         round->tree->scanner->job->effort.threads) ||
           (luar_check_stop(error) && luar_out_of_memory(error));
}

static round_of_cells *new_round(const luar_octree *tree, const luar_contour_limits *limits) {
    round_of_cells *round = luar_allocate_zeroed(1, sizeof *round);
    if (round) round->tree = tree, round->limits = limits;
    return round;
}

static void free_round(round_of_cells *round) {
    for (int i = 0; round && i < JOBS_PER_ROUND; i++) luar_patches_free(&round->patches[i]);
    luar_free(round);
}

static bool test_cells(void *context, size_t job, int worker) {
    (void)worker;
    round_of_cells *round = context;
    for (size_t i = job * CELLS_PER_JOB; i < end_of_job(round, job); i++) {
        luar_patch_result result =
            luar_test_patch(round->tree, round->limits, round->queue[round->first + i], &round->patches[job]);
        if (result == LUAR_PATCH_NO_MEMORY) return false;
        round->is_too_coarse[i] = result == LUAR_PATCH_TOO_COARSE;
    }
    return !luar_is_stopping();
}

/* There is room. */
static void enqueue(luar_octree *tree, uint32_t number, cell_list *queue) {
    luar_cell *cell = &tree->cells.items[number];
    if (cell->children || cell->is_queued || cell->size == 1) return;
    cell->is_queued = true;
    queue->items[queue->count++] = number;
}

/* Splitting a cell divides its neighbours' faces, and so they are tested again. That is how a thin rod or
 * hole is followed from cell to cell. */
static bool split_and_enqueue(luar_octree *tree, const uint32_t *coarse, size_t count, cell_list *queue,
                              luar_error *error) {
    if (tree->cells.count + 8 * count > MAX_CELLS || tree->crossings.count > MAX_CROSSINGS)
        return luar_fail(error, "the shape has too much detail for this tolerance: give a larger one");
    if (!LUAR_RESERVE(*queue, (8 + 6) * count)) return luar_out_of_memory(error);
    if (!luar_octree_split(tree, coarse, count, error)) return false;
    for (size_t i = 0; i < count; i++) {
        uint32_t cell = coarse[i];
        for (uint32_t place = 0; place < 8; place++)
            enqueue(tree, tree->cells.items[cell].children + place, queue);
        for (int face = 0; face < 6; face++)
            enqueue(tree, luar_octree_neighbour(tree, cell, face / 2, face % 2), queue);
    }
    return true;
}

bool luar_refine_octree(luar_octree *tree, const luar_contour_limits *limits, luar_meshing_stage stage,
                        luar_error *error) {
    round_of_cells *round = new_round(tree, limits);
    cell_list queue = {0};
    bool ok = (round && LUAR_PUSH(queue, 0)) || luar_out_of_memory(error);
    double done = 0;
    for (; ok && round->first < queue.count; round->first += round->count) {
        round->queue = queue.items;
        ok = run_round(round, test_cells, queue.count, error);
        round->coarse_count = 0;
        for (size_t i = 0; ok && i < round->count; i++) {
            uint32_t cell = queue.items[round->first + i];
            tree->cells.items[cell].is_queued = false;
            if (round->is_too_coarse[i]) round->coarse[round->coarse_count++] = cell;
        }
        ok = ok && split_and_enqueue(tree, round->coarse, round->coarse_count, &queue, error);
        /* While the queue still grows fourfold with each level, this stays near 0. */
        done = fmax(done, pow((double)(round->first + round->count) / (double)queue.count, 4));
        ok = ok && stage_report(stage, done, error);
    }
    free_round(round);
    luar_free(queue.items);
    return ok;
}

static bool patch_cells(void *context, size_t job, int worker) {
    (void)worker;
    round_of_cells *round = context;
    luar_patches *patches = &round->patches[job];
    patches->points.count = patches->triangles.count = 0;
    for (size_t i = job * CELLS_PER_JOB; i < end_of_job(round, job); i++) {
        uint32_t cell = (uint32_t)(round->first + i);
        if (!round->tree->cells.items[cell].children &&
            !luar_add_patch(round->tree, round->limits, cell, patches))
            return false;
    }
    return !luar_is_stopping();
}

/* `vertex_of_key` counts from 1. Each point's key is replaced by its vertex. */
static bool append_patches(luar_draft *mesh, luar_patches *patches, uint32_t *vertex_of_key) {
    if (!LUAR_RESERVE(mesh->vertices, patches->points.count) ||
        !LUAR_RESERVE(mesh->triangles, patches->triangles.count))
        return false;
    for (size_t i = 0; i < patches->points.count; i++) {
        luar_patch_point *point = &patches->points.items[i];
        uint32_t *vertex = point->key == LUAR_NO_KEY ? &(uint32_t){0} : &vertex_of_key[point->key];
        if (*vertex == 0) {
            mesh->vertices.items[mesh->vertices.count++] = (luar_draft_vertex){
                point->position, point->crossing ? point->crossing->normal : vec3_all(0), point->share};
            *vertex = (uint32_t)mesh->vertices.count;
        }
        point->key = *vertex - 1;
    }
    for (size_t i = 0; i < patches->triangles.count; i++) {
        luar_draft_triangle triangle = patches->triangles.items[i];
        for (int k = 0; k < 3; k++) triangle.corners[k] = patches->points.items[triangle.corners[k]].key;
        mesh->triangles.items[mesh->triangles.count++] = triangle;
    }
    return true;
}

bool luar_join_patches(const luar_octree *tree, const luar_contour_limits *limits, luar_draft *mesh,
                       luar_meshing_stage stage, luar_error *error) {
    round_of_cells *round = new_round(tree, limits);
    uint32_t *vertex_of_key =
        luar_allocate_zeroed(tree->crossings.count + 1, LUAR_KEYS_PER_CROSSING * sizeof *vertex_of_key);
    bool ok = (round && vertex_of_key) || luar_out_of_memory(error);
    for (; ok && round->first < tree->cells.count; round->first += round->count) {
        ok = stage_report(stage, (double)round->first / (double)tree->cells.count, error) &&
             run_round(round, patch_cells, tree->cells.count, error);
        for (size_t job = 0; ok && job * CELLS_PER_JOB < round->count; job++)
            ok = append_patches(mesh, &round->patches[job], vertex_of_key) || luar_out_of_memory(error);
    }
    free_round(round);
    luar_free(vertex_of_key);
    return ok;
}
