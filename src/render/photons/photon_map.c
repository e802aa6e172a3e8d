#include "render/photons/photon_map.h"

#include "base/workers.h"

#include <string.h>

enum {
    SAMPLES_PER_PHOTON = 12,
    MOST_COUNTED_SAMPLES = 8, /* of a round, so that memory stops growing at once */
    FEWEST_PHOTONS = 1 << 14,
    MOST_PHOTONS = 1 << 20,
    ENOUGH_FOR_WATER = 1 << 19,
    USUAL_SHOTS_PER_PHOTON = 4,
    MOST_SHOTS_PER_PHOTON = 24, /* a shot that misses its target costs little */
    WIDE = 3,                   /* the wide disc's radius over the small one's */
    CROWD = 16,                 /* photons in a cell of the wide disc's radius */
    MOST_FEW = 1 << 13,
};
#define FIRST_RADIUS 3.0 /* pixels */
#define SAMPLES_PER_PHOTON_UNDER_WATER 1.5

static double shots_of(const luar_photon_map *map) {
    return (double)(map->sources * map->batches_each * LUAR_PHOTON_BATCH);
}

/* The last round shows how many shots it takes to land a photon. */
bool luar_photon_map_begin(luar_photon_map *map, const luar_render_job *job, int taken, int samples,
                           int turns) {
    double counted =
        (double)job->width * job->height * (samples < MOST_COUNTED_SAMPLES ? samples : MOST_COUNTED_SAMPLES);
    double wanted = fmin(fmax(counted / SAMPLES_PER_PHOTON, FEWEST_PHOTONS), MOST_PHOTONS) / turns;
    double per_photon =
        map->batches_each > 0 ? shots_of(map) / (double)(map->landed + 1) : USUAL_SHOTS_PER_PHOTON;
    double shots = wanted * fmin(per_photon, MOST_SHOTS_PER_PHOTON);
    /* A lens gathers its photons into one spot, but ripples spread theirs over the whole view. */
    double for_water = fmin(counted / SAMPLES_PER_PHOTON_UNDER_WATER, ENOUGH_FOR_WATER) / turns;
    if (map->casters.has_fine_caustics) shots = fmax(shots, for_water * USUAL_SHOTS_PER_PHOTON);
    map->round = (uint32_t)taken;
    map->turns = turns;
    map->batches_each = (size_t)ceil(shots / (double)(map->sources * LUAR_PHOTON_BATCH));
    while (map->batches.count < map->sources * map->batches_each)
        if (!LUAR_PUSH(map->batches, (luar_photons){0})) return false;
    for (size_t i = 0; i < map->batches.count; i++) map->batches.items[i].count = 0;
    return true;
}

typedef struct sorting {
    luar_photon_map *map;
    size_t total;
    int outermost;           /* of the shells that photons came by */
    luar_photon_grid census; /* only its starts, which hold counts */
} sorting;

#define EACH_PHOTON(photon, map)                                                                             \
    for (const luar_photons *batch = (map)->batches.items;                                                   \
         batch < (map)->batches.items + (map)->batches.count; batch++)                                       \
        for (const luar_photon *photon = batch->items, *end = photon + batch->count; photon < end; photon++)

static uint32_t cell_of(const luar_photon_grid *grid, const luar_photon *photon) {
    uint32_t cell[3];
    for (int i = 0; i < 3; i++) {
        float place = photon->position[i] * (0.5F / grid->radius);
        int32_t whole = fabsf(place) < 0x1p30F ? (int32_t)place : 0;
        cell[i] = (uint32_t)(whole - ((float)whole > place));
    }
    return (cell[0] + cell[1] * LUAR_CELL_Y + cell[2] * LUAR_CELL_Z) & grid->mask;
}

static bool make_table(luar_photon_grid *grid, size_t photons) {
    for (grid->mask = 0xFFF; grid->mask < photons;) grid->mask = 2 * grid->mask + 1;
    grid->starts = luar_allocate_zeroed((size_t)grid->mask + 4, sizeof *grid->starts);
    return grid->starts;
}

/* Its power in this grid, as a multiple of its own; 0 leaves it out. */
static float weight_in(const sorting *s, luar_grid_name name, const luar_photon *photon, size_t number) {
    if (name > LUAR_FEW || photon->shell > 0) return (int)name == LUAR_FEW + photon->shell ? 1 : 0;
    if (name == LUAR_FEW) {
        size_t step = s->total / MOST_FEW | 1;
        return number % step == s->map->round % step ? (float)step : 0;
    }
    /* A soft threshold, so that the census's cells do not show. */
    size_t others = (s->census.starts[cell_of(&s->census, photon)] - 1) * (size_t)s->map->turns;
    bool crowded = others >= CROWD / 2 + number % CROWD;
    return crowded == (name == LUAR_CROWDED) ? 1 : 0;
}

/* The first cell is repeated after the last, so that a run of two never has to wrap. */
#define EACH_CELL(cell, grid, photon)                                                                        \
    for (size_t cell = cell_of(grid, photon), times = cell == 0 ? 2 : 1; times > 0;                          \
         times--, cell = (size_t)(grid)->mask + 1)

static void place(luar_photon_grid *grid, size_t cell, luar_photon photon, float weight) {
    size_t at = grid->starts[cell + 1]++;
    for (int i = 0; i < 3; i++) photon.power[i] *= weight;
    float fields[LUAR_PHOTON_FIELDS];
    memcpy(fields, &photon, sizeof fields);
    for (size_t i = 0; i < LUAR_PHOTON_FIELDS; i++) grid->fields[i * grid->count + at] = fields[i];
}

/* A counting sort. */
static bool fill_grid(void *context, size_t name, int thread) {
    (void)thread;
    const sorting *s = context;
    luar_photon_grid *grid = &s->map->grids[name];
    if ((int)name > LUAR_FEW + s->outermost) return true;
    if (!make_table(grid, name >= LUAR_FEW ? 8 * (size_t)MOST_FEW : s->total / 2)) return false;
    size_t number = 0;
    EACH_PHOTON (photon, s->map) {
        if (weight_in(s, name, photon, number++) == 0) continue;
        EACH_CELL (cell, grid, photon) grid->starts[cell + 2]++;
    }
    for (size_t i = 1; i < (size_t)grid->mask + 4; i++) grid->starts[i] += grid->starts[i - 1];
    grid->count = grid->starts[grid->mask + 3];
    grid->fields = luar_allocate(grid->count, LUAR_PHOTON_FIELDS * sizeof(float));
    if (!grid->fields) return false;
    number = 0;
    EACH_PHOTON (photon, s->map) {
        float weight = weight_in(s, name, photon, number++);
        if (weight == 0) continue;
        EACH_CELL (cell, grid, photon) place(grid, cell, *photon, weight);
    }
    return true;
}

static void free_grids(luar_photon_map *map) {
    for (luar_photon_grid *grid = map->grids; grid < map->grids + LUAR_GRID_COUNT; grid++) {
        luar_free(grid->starts);
        luar_free(grid->fields);
        *grid = (luar_photon_grid){0};
    }
}

/* A few pixels, unless unfocused light would then leave a disc nearly empty, or give it more than
 * it needs. */
static float radius_for(const luar_photon_map *map, const luar_render_job *job, int samples_so_far) {
    double one_photon = sqrt(4 * map->casters.area / (LUAR_PI * shots_of(map) * map->turns));
    double pixels = FIRST_RADIUS * vec3_length(job->camera.down) / job->height;
    return (float)(fmin(fmax(pixels, one_photon), 16 * one_photon) * pow(samples_so_far / 4.0, -1.0 / 6));
}

bool luar_photon_map_sort(luar_photon_map *map, const luar_render_job *job, int samples_so_far) {
    sorting s = {.map = map};
    for (size_t i = 0; i < map->batches.count; i++) s.total += map->batches.items[i].count;
    map->landed = s.total;
    free_grids(map);
    float radius = radius_for(map, job, samples_so_far);
    map->grids[LUAR_CROWDED].radius = radius;
    map->grids[LUAR_STRAY].radius = map->grids[LUAR_FEW].radius = WIDE * radius;
    /* An outer shell's disc stays small beside its hollow, or it would spill into the middle. */
    float disc = fminf(WIDE * radius, (float)map->casters.view_radius / 24);
    for (int i = LUAR_FEW + 1; i < LUAR_GRID_COUNT; i++) map->grids[i].radius = disc *= LUAR_SHELL_GROWTH;
    s.census.radius = WIDE * radius / 2;
    if (!make_table(&s.census, s.total)) return false;
    EACH_PHOTON (photon, map) {
        if (photon->shell == 0) s.census.starts[cell_of(&s.census, photon)]++;
        if (photon->shell > s.outermost) s.outermost = photon->shell;
    }
    bool ok = luar_run_jobs(fill_grid, &s, LUAR_GRID_COUNT, job->effort.threads);
    luar_free(s.census.starts);
    return ok;
}

void luar_photon_map_free(luar_photon_map *map) {
    free_grids(map);
    for (size_t i = 0; i < map->batches.count; i++) luar_free(map->batches.items[i].items);
    luar_free(map->batches.items);
    luar_free(map->casters.all.items);
}
