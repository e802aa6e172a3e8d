#include "sim/water_surface.h"

#include "base/workers.h"

KERNEL_BUILDS(sheet_maker, make_surface);
KERNEL_BUILDS(light_focuser, focus_light);

typedef struct preparing {
    const luar_water *water;
    luar_isa isa;
    luar_water_limits blocks[LUAR_SHEET_COUNT][LUAR_WATER_BLOCKS][LUAR_WATER_BLOCKS];
} preparing;

static bool make_sheet(void *context, size_t sheet, int worker) {
    (void)worker;
    preparing *p = context;
    make_surface_builds[p->isa](p->water, (luar_sheet)sheet, p->blocks[sheet]);
    if (p->water->caustics.values) focus_light_builds[p->isa](p->water, (luar_sheet)sheet);
    return true;
}

static luar_water_limits limits_of_sheet(const preparing *p, luar_sheet sheet) {
    luar_water_limits limits = NO_LIMITS;
    for (int row = 0; row < LUAR_WATER_BLOCKS; row++)
        for (int column = 0; column < LUAR_WATER_BLOCKS; column++)
            limits = limits_of_both(limits, p->blocks[sheet][row][column]);
    return limits;
}

static bool is_block(int place) { return place >= 0 && place < LUAR_WATER_BLOCKS; }

static luar_water_limits limits_around(const preparing *p, int column, int row, luar_water_limits outer) {
    luar_water_limits limits = NO_LIMITS;
    for (int j = row - 1; j <= row + 1; j++)
        for (int i = column - 1; i <= column + 1; i++)
            limits = limits_of_both(limits,
                                    is_block(i) && is_block(j) ? p->blocks[LUAR_MIDDLE_SHEET][j][i] : outer);
    return limits;
}

bool luar_water_prepare(luar_water *water, luar_effort effort, luar_error *error) {
    if (water->ready) return true;
    if (!luar_water_is_open(water, error)) return false;
    preparing p = {.water = water, .isa = effort.isa};
    luar_run_jobs(make_sheet, &p, LUAR_SHEET_COUNT, effort.threads);
    luar_water_limits outer = limits_of_sheet(&p, LUAR_OUTER_SHEET);
    water->limits = limits_of_both(outer, limits_of_sheet(&p, LUAR_MIDDLE_SHEET));
    for (int row = 0; row < LUAR_WATER_MAP; row++)
        for (int column = 0; column < LUAR_WATER_MAP; column++)
            water->nearby[row][column] = limits_around(&p, column - 1, row - 1, outer);
    water->ready = true;
    return true;
}
