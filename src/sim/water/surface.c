#include "sim/water/surface.h"

#include "base/workers.h"

KERNEL_BUILDS(grid_maker, make_surface);
KERNEL_BUILDS(light_focuser, focus_light);

typedef struct preparing {
    const luar_water *water;
    luar_isa isa;
    luar_water_limits blocks[LUAR_SPLINE_GRID_COUNT][LUAR_WATER_BLOCKS][LUAR_WATER_BLOCKS];
} preparing;

static bool make_grid(void *context, size_t grid, int worker) {
    (void)worker;
    preparing *p = context;
    make_surface_builds[p->isa](p->water, (luar_grid)grid, p->blocks[grid]);
    if (p->water->caustics.values) focus_light_builds[p->isa](p->water, (luar_grid)grid);
    return true;
}

static luar_water_limits limits_of_grid(const preparing *p, luar_grid grid) {
    luar_water_limits limits = NO_LIMITS;
    for (int row = 0; row < LUAR_WATER_BLOCKS; row++)
        for (int column = 0; column < LUAR_WATER_BLOCKS; column++)
            limits = limits_of_both(limits, p->blocks[grid][row][column]);
    return limits;
}

static bool is_block(int place) { return place >= 0 && place < LUAR_WATER_BLOCKS; }

static luar_water_limits limits_around(const preparing *p, int column, int row, luar_water_limits outer) {
    luar_water_limits limits = NO_LIMITS;
    for (int j = row - 1; j <= row + 1; j++)
        for (int i = column - 1; i <= column + 1; i++)
            limits = limits_of_both(limits,
                                    is_block(i) && is_block(j) ? p->blocks[LUAR_MIDDLE_GRID][j][i] : outer);
    return limits;
}

bool luar_water_prepare(luar_water *water, luar_effort effort, luar_error *error) {
    if (water->ready) return true;
    if (!luar_water_is_open(water, error)) return false;
    preparing p = {.water = water, .isa = effort.isa};
    luar_run_jobs(make_grid, &p, LUAR_SPLINE_GRID_COUNT, effort.threads);
    luar_water_limits outer = limits_of_grid(&p, LUAR_OUTER_GRID);
    water->limits = limits_of_both(outer, limits_of_grid(&p, LUAR_MIDDLE_GRID));
    for (int row = 0; row < LUAR_WATER_MAP; row++)
        for (int column = 0; column < LUAR_WATER_MAP; column++)
            water->nearby[row][column] = limits_around(&p, column - 1, row - 1, outer);
    water->ready = true;
    return true;
}
