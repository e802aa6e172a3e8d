#include "render/photons/photon_map.h"

#include "base/workers.h"

#include <string.h>

enum {
    WIDE = 3,         /* the wide disc's radius over the small one's */
    DENSE_COUNT = 16, /* photons in a cell of the wide disc's radius */
    MOST_IN_IRRADIANCE_GRID = 1 << 15,
};

size_t luar_photon_count(const luar_photon_map *map) {
    size_t count = 0;
    for (size_t i = 0; i < map->batches.count; i++) count += map->batches.items[i].count;
    return count;
}

/* Which batches store the most changes from pass to pass, so keeping their arrays would let memory grow. */
bool luar_photon_map_clear(luar_photon_map *map, size_t batches) {
    while (map->batches.count > 0) luar_free(map->batches.items[--map->batches.count].items);
    while (map->batches.count < batches)
        if (!LUAR_PUSH(map->batches, (luar_photons){0})) return false;
    return true;
}

typedef struct sorting {
    luar_photon_map *map;
    size_t total;
    luar_photon_grid histogram; /* only its starts, which hold counts */
} sorting;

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

static bool belongs_in(const sorting *s, luar_grid_name name, const luar_photon *photon, size_t number) {
    if (name > LUAR_SPARSE || photon->shell > 0)
        return name > LUAR_SPARSE && (int)name == LUAR_SPARSE + photon->shell;
    /* A soft threshold, so that the histogram's cells do not show. */
    size_t others = (s->histogram.starts[cell_of(&s->histogram, photon)] - 1) * (size_t)s->map->round.passes;
    bool is_dense = others >= DENSE_COUNT / 2 + number % DENSE_COUNT;
    return is_dense == (name == LUAR_DENSE);
}

/* The first cell is repeated after the last, so that a run of two never has to wrap. */
#define EACH_CELL(cell, grid, photon)                                                                        \
    for (size_t cell = cell_of(grid, photon), times = cell == 0 ? 2 : 1; times > 0;                          \
         times--, cell = (size_t)(grid)->mask + 1)

static void place(luar_photon_grid *grid, size_t cell, const luar_photon *photon) {
    size_t at = grid->starts[cell + 1]++;
    float fields[LUAR_PHOTON_FIELDS];
    memcpy(fields, photon, sizeof fields);
    for (size_t i = 0; i < LUAR_PHOTON_FIELDS; i++) grid->fields[i * grid->count + at] = fields[i];
}

/* A counting sort. */
static bool fill_grid(void *context, size_t name, int thread) {
    (void)thread;
    const sorting *s = context;
    luar_photon_grid *grid = &s->map->grids[name];
    if (name > LUAR_SPARSE && !(s->map->irradiance.shells >> (name - LUAR_SPARSE) & 1)) return true;
    if (!make_table(grid, s->total / (name > LUAR_SPARSE ? 8 : 2))) return false;
    size_t number = 0;
    EACH_PHOTON (photon, s->map) {
        if (!belongs_in(s, name, photon, number++)) continue;
        EACH_CELL (cell, grid, photon) grid->starts[cell + 2]++;
    }
    for (size_t i = 1; i < (size_t)grid->mask + 4; i++) grid->starts[i] += grid->starts[i - 1];
    grid->count = grid->starts[grid->mask + 3];
    grid->fields = luar_allocate(grid->count, LUAR_PHOTON_FIELDS * sizeof(float));
    if (!grid->fields) return false;
    number = 0;
    EACH_PHOTON (photon, s->map) {
        if (!belongs_in(s, name, photon, number++)) continue;
        EACH_CELL (cell, grid, photon) place(grid, cell, photon);
    }
    return true;
}

static bool make_irradiance_grid(luar_photon_map *map, size_t photons) {
    luar_irradiance_grid *grid = &map->irradiance;
    grid->step = photons / (MOST_IN_IRRADIANCE_GRID / 2) | 1;
    for (grid->mask = 0xFF; grid->mask < 4 * (photons / grid->step);) grid->mask = 2 * grid->mask + 1;
    /* Cells widen to make up for some of the photons that are left out. */
    grid->widths[0] = 2 * map->grids[LUAR_DENSE].radius * fminf(sqrtf((float)grid->step), 2);
    for (int i = 1; i < LUAR_MOST_SHELLS; i++) grid->widths[i] = 2 * map->grids[LUAR_SPARSE + i].radius;
    grid->cells = luar_allocate_zeroed((size_t)grid->mask + 1, sizeof *grid->cells);
    return grid->cells;
}

static void free_grids(luar_photon_map *map) {
    luar_free(map->irradiance.cells);
    map->irradiance = (luar_irradiance_grid){0};
    for (luar_photon_grid *grid = map->grids; grid < map->grids + LUAR_GRID_COUNT; grid++) {
        luar_free(grid->starts);
        luar_free(grid->fields);
        *grid = (luar_photon_grid){0};
    }
}

bool luar_photon_map_sort(luar_photon_map *map, float radius, int threads) {
    sorting s = {.map = map, .total = luar_photon_count(map)};
    free_grids(map);
    map->grids[LUAR_DENSE].radius = radius;
    map->grids[LUAR_SPARSE].radius = WIDE * radius;
    /* An outer shell's disc stays small beside its inner radius, or it would blur the middle. */
    float disc = fminf(WIDE * radius, (float)map->view.radius / 24);
    for (int i = LUAR_SPARSE + 1; i < LUAR_GRID_COUNT; i++) map->grids[i].radius = disc *= LUAR_SHELL_GROWTH;
    s.histogram.radius = WIDE * radius / 2;
    if (!make_irradiance_grid(map, s.total) || !make_table(&s.histogram, s.total)) return false;
    map->has_delta_photons = false;
    EACH_PHOTON (photon, map) {
        map->has_delta_photons |= photon->depth < 0;
        if (photon->shell == 0) s.histogram.starts[cell_of(&s.histogram, photon)]++;
        map->irradiance.shells |= 1U << photon->shell;
    }
    bool ok = luar_run_jobs(fill_grid, &s, LUAR_GRID_COUNT, threads);
    luar_free(s.histogram.starts);
    return ok;
}

void luar_photon_map_free(luar_photon_map *map) {
    free_grids(map);
    luar_photon_map_clear(map, 0);
    luar_free(map->batches.items);
    luar_free(map->casters.all.items);
    luar_free(map->plan.pairs.items);
    luar_photon_view_free(&map->view);
}
