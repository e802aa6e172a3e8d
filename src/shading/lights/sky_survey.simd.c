/* Tiles the sky with patches, and then refines each cell that may hide a real share of its light. Bounds on
 * the function find a sun that is far smaller than the spacing of the samples. */
#include "shading/lights/sky_survey.h"

#include "base/memory.h"
#include "base/workers.h"
#include "math/lanes.h"
#include "shading/lights/equal_area.h"
#include "shading/lights/sky_patch.h"

luar_sky_surveyor survey_sky KERNEL(survey_sky);

enum {
    CELLS = LUAR_PATCH_CELLS,
    COARSE_SIDE = 64, /* in cells, which is enough for the mean of a function without images */
    IMAGE_GRID = 4,   /* bounds see nothing of an image, so samples must be closer than a sun is wide */
    GLARE_OVER_MEAN = 16,
    LEVEL_FACTOR = 64, /* a cell is 256 times smaller than its parent, and must be this much brighter */
    MOST_PASSES = 5,
    MOST_PATCHES_IN_PASS = 256,
};
static const float FINEST_CELL = 0x1p-18F; /* floats cannot place samples within a much smaller one */

typedef struct survey_thread {
    const luar_sky_survey_def *def;
    luar_machine *machine;
    int number;
} survey_thread;

typedef struct surveyor {
    const luar_sky_survey_def *def;
    sky_probe probe;
    int side; /* of the sky, in cells of level 0 */
    LUAR_ARRAY(sky_patch) patches;
    size_t measured, top_count;
    double mean[3];
    survey_thread threads[LUAR_MAX_THREADS];
} surveyor;

INLINE float column_of(int code) { return (float)even_bits(wide_int(code))[0]; }
static float mean_of(const surveyor *s) { return (float)((s->mean[0] + s->mean[1] + s->mean[2]) / 3); }
static float cell_area(const sky_patch *patch) { return patch->cell_width * patch->cell_width; }

static bool keep_going(void *context) {
    const survey_thread *thread = context;
    return thread->def->keep_going(thread->def->context, thread->number);
}

static void poll_while_waiting(void *context) {
    const surveyor *s = context;
    s->def->keep_going(s->def->context, 0);
}

static bool measure_patch(void *context, size_t index, int number) {
    surveyor *s = context;
    survey_thread *thread = &s->threads[number];
    if (!thread->machine) {
        *thread = (survey_thread){s->def, luar_machine_create(), number};
        if (!thread->machine) return false;
        luar_machine_set_poll(thread->machine, keep_going, thread);
    }
    measure_sky_patch(thread->machine, &s->probe, &s->patches.items[s->measured + index]);
    return !luar_machine_fault(thread->machine) && keep_going(thread);
}

/* A cell that has been refined is black, since its patch stands for it. */
static void find_mean(surveyor *s) {
    for (int k = 0; k < 3; k++) {
        s->mean[k] = 0;
        for (const sky_patch *patch = s->patches.items; patch < s->patches.items + s->patches.count;
             patch++) {
            vfloat sum = {0};
            for (int i = 0; i < CELLS; i += LANES) sum += vload(&patch->color[k][i]);
            s->mean[k] += (double)vsum(sum) * cell_area(patch);
        }
    }
}

static bool measure_new_patches(surveyor *s) {
    if (!luar_run_jobs_polling(measure_patch, poll_while_waiting, s, s->patches.count - s->measured,
                               s->def->threads))
        return false;
    s->measured = s->patches.count;
    find_mean(s);
    return true;
}

static bool tile_sky(surveyor *s) {
    s->top_count = (size_t)(s->side * s->side / CELLS);
    if (!LUAR_RESERVE(s->patches, s->top_count)) return false;
    for (int i = 0; i < (int)s->top_count; i++) {
        sky_patch *patch = &s->patches.items[s->patches.count++];
        patch->cell_width = 1 / (float)s->side;
        patch->x = column_of(i * CELLS) * patch->cell_width;
        patch->y = column_of(i * CELLS >> 1) * patch->cell_width;
        patch->level = 0;
    }
    return true;
}

/* A bright cell of an image is as uncertain as it is bright, and the sun's rim may reach into its neighbours
 * between their samples. */
static void mark_glare(surveyor *s) {
    float glare = GLARE_OVER_MEAN * mean_of(s);
    for (int cell = 0; cell < s->side * s->side; cell++) {
        float brightness = s->patches.items[cell / CELLS].envelope[cell % CELLS];
        for (int i = 0; brightness > glare && i < 9; i++) {
            int right = i % 3 - 1, down = i / 3 - 1;
            float x = column_of(cell) + (float)right, y = column_of(cell >> 1) + (float)down;
            if (fminf(x, y) < 0 || fmaxf(x, y) >= (float)s->side) continue;
            int near = cell_at(wide(x), wide(y))[0];
            float *uncertainty = &s->patches.items[near / CELLS].uncertainty[near % CELLS];
            *uncertainty = fmaxf(*uncertainty, near == cell ? brightness : brightness / 16);
        }
    }
}

/* The uncertainty above which the patch's cells are refined, given that for level 0. */
static float threshold_of(const sky_patch *patch, float threshold) {
    if (patch->cell_width / LUAR_PATCH_SIDE < FINEST_CELL) return INFINITY;
    for (int level = 0; level < patch->level; level++) threshold *= LEVEL_FACTOR;
    return threshold;
}

static int count_uncertain(const surveyor *s, float threshold) {
    int count = 0;
    for (const sky_patch *patch = s->patches.items; patch < s->patches.items + s->patches.count; patch++) {
        float least = threshold_of(patch, threshold);
        for (int i = 0; i < CELLS; i += LANES)
            count += vcount(vgreater(vload(&patch->uncertainty[i]), least));
    }
    return count;
}

static void add_patch(surveyor *s, int number, int cell) {
    sky_patch *parent = &s->patches.items[number], *patch = &s->patches.items[s->patches.count++];
    patch->x = parent->x + column_of(cell) * parent->cell_width;
    patch->y = parent->y + column_of(cell >> 1) * parent->cell_width;
    patch->cell_width = parent->cell_width / LUAR_PATCH_SIDE;
    patch->level = parent->level + 1;
    patch->parent = number * CELLS + cell;
    parent->color[0][cell] = parent->color[1][cell] = parent->color[2][cell] = parent->uncertainty[cell] = 0;
}

static bool refine_uncertain_cells(surveyor *s) {
    float threshold = fmaxf(GLARE_OVER_MEAN * mean_of(s), 1e-20F);
    int count = 0;
    while ((count = count_uncertain(s, threshold)) > MOST_PATCHES_IN_PASS) threshold *= 2;
    if (!LUAR_RESERVE(s->patches, count)) return false;
    for (int number = 0; count > 0 && number < (int)s->measured; number++) {
        float least = threshold_of(&s->patches.items[number], threshold);
        for (int cell = 0; cell < CELLS; cell++)
            if (s->patches.items[number].uncertainty[cell] > least) add_patch(s, number, cell);
    }
    return true;
}

static bool measure_sky(surveyor *s) {
    if (!tile_sky(s) || !measure_new_patches(s)) return false;
    mark_glare(s);
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        if (!refine_uncertain_cells(s)) return false;
        if (s->measured == s->patches.count) break;
        if (!measure_new_patches(s)) return false;
    }
    return true;
}

/* Infinite unless what is brighter holds enough light to be worth photons. */
static float glare_of(const surveyor *s) {
    float glare = GLARE_OVER_MEAN * mean_of(s), excess = 0;
    for (const sky_patch *patch = s->patches.items; patch < s->patches.items + s->patches.count; patch++) {
        vfloat sum = {0};
        for (int i = 0; i < CELLS; i += LANES) {
            v3 color =
                v3_of(vload(&patch->color[0][i]), vload(&patch->color[1][i]), vload(&patch->color[2][i]));
            sum += vmax(v3_mean(color) - glare, 0);
        }
        excess += vsum(sum) * cell_area(patch);
    }
    return excess > 0.05F * mean_of(s) ? glare : INFINITY;
}

/* Fills in the nodes above the cells, and gives the sum of their weights. */
static float sum_tree(float (*nodes)[4], int count) {
    for (int i = count - 1;; i--) {
        float sum = nodes[i][0] + nodes[i][1] + nodes[i][2] + nodes[i][3];
        if (i == 0) return sum;
        nodes[(i - 1) / 4][(i - 1) % 4] = sum;
    }
}

static int root_of(const surveyor *s, int number) {
    return LUAR_SKY_NODES + (number - (int)s->top_count) * LUAR_PATCH_NODES;
}

/* Where a patch's first cell lies among the floats of the map. */
static int first_cell_of(const surveyor *s, int number) {
    return number < (int)s->top_count ? FIRST_SKY_CELL + number * CELLS
                                      : 4 * root_of(s, number) + FIRST_PATCH_CELL;
}

static bool build_map(const surveyor *s, luar_sky_survey *survey) {
    int count = (int)s->patches.count;
    luar_sky_map map = {luar_allocate((size_t)root_of(s, count), sizeof *map.nodes),
                        luar_allocate_zeroed((size_t)root_of(s, count), sizeof(int32_t[4])),
                        count - (int)s->top_count};
    bool ok = map.nodes && map.patches;
    float *weights = (float *)map.nodes, mean = mean_of(s);
    /* BSDF sampling finds even light well, so sample only what stands out: Karlik and others, "MIS
     * Compensation" (2019). */
    for (int number = 0; ok && number < count; number++)
        for (int i = 0; i < CELLS; i += LANES)
            vstore(&weights[first_cell_of(s, number) + i],
                   vmax(vload(&s->patches.items[number].envelope[i]) - mean, 0.02F * mean));
    /* Backwards, since a patch comes after its parent. */
    for (int number = count - 1; ok && number >= (int)s->top_count; number--) {
        int parent = s->patches.items[number].parent,
            cell = first_cell_of(s, parent / CELLS) + parent % CELLS;
        map.patches[cell] = root_of(s, number);
        weights[cell] = sum_tree(map.nodes + root_of(s, number), LUAR_PATCH_NODES) / CELLS;
    }
    if (ok) survey->total = sum_tree(map.nodes, LUAR_SKY_NODES);
    if (survey->total > 0.3F * mean * SKY_CELLS) {
        survey->map = map;
        survey->glare = glare_of(s);
    } else {
        luar_free(map.nodes);
        luar_free(map.patches);
    }
    return ok;
}

bool survey_sky(luar_sky_survey *survey, const luar_sky_survey_def *def, luar_error *error) {
    const luar_tape *tape = def->program->tape;
    bool has_images = luar_tape_reads_images(tape);
    surveyor s = {def,
                  {tape, def->time, has_images ? IMAGE_GRID : 1, def->wants_map},
                  .side = def->wants_map || has_images ? LUAR_SKY_SIDE : COARSE_SIDE};
    survey->is_complete = measure_sky(&s) && (!def->wants_map || build_map(&s, survey));
    for (int k = 0; k < 3; k++) survey->mean[k] = (float)s.mean[k];
    bool ok = survey->is_complete || !def->keep_going(def->context, 0) || luar_out_of_memory(error);
    for (survey_thread *thread = s.threads; thread < s.threads + LUAR_MAX_THREADS; thread++) {
        const char *fault = thread->machine ? luar_machine_fault(thread->machine) : NULL;
        if (fault) ok = luar_fail(error, "%s", fault);
        luar_machine_destroy(thread->machine);
    }
    luar_free(s.patches.items);
    return ok;
}
