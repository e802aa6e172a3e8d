/* Makes what rays read of a pool: its surface, and the caustics that the surface throws. */
#include "sim/spline.h"
#include "sim/water.h"

#include <string.h>

sheet_maker make_sheet KERNEL(make_sheet);

static void make_row(const luar_water *water, luar_sheet sheet, int row) {
    float weights[LUAR_SWELL_TERMS], *out = sheet_row(&water->surface, sheet, row);
    luar_swell_weights(&water->swell, row, weights);
    const luar_ripples *ripples = &water->ripples;
    float shown = sheet == LUAR_MIDDLE_SHEET ? water->showing[row + 1] : 0, ceiling = water_ceiling(water);
    for (int i = -1; i < ripples->pitch - 1; i += LANES) {
        vfloat cosines = {0}, sines = {0};
        for (int term = 0; term < LUAR_SWELL_TERMS; term += 2) {
            cosines += weights[term] * vload(swell_terms(&water->swell, term) + i);
            sines += weights[term + 1] * vload(swell_terms(&water->swell, term + 1) + i);
        }
        vfloat height = cosines + sines;
        if (shown > 0) {
            vfloat now = vload(ripples->now + row * ripples->pitch + i),
                   before = vload(ripples->before + row * ripples->pitch + i);
            height += shown * vload(water->showing + i + 1) * (now + (float)water->lead * (before - now));
        }
        vstore(out + i, vclamp(height, -ceiling, ceiling));
    }
}

/* A B-spline and its derivatives stay within the range of its points and their differences. */
static luar_water_limits measure(const luar_sheets *sheets, luar_sheet sheet) {
    vfloat lowest = {0}, highest = {0}, slope = {0}, curvature = {0};
    for (int row = 0; row < sheets->size; row++) {
        const float *here = sheet_row(sheets, sheet, row), *above = here - sheets->pitch,
                    *below = here + sheets->pitch;
        for (int i = 0; i < sheets->size; i += LANES) {
            vfloat height = vload(here + i);
            vfloat across = vload(here + i + 1) - height, down = vload(below + i) - height;
            vfloat bend_across = across + vload(here + i - 1) - height,
                   bend_down = down + vload(above + i) - height;
            vfloat twist = vload(below + i + 1) - height - across - down;
            lowest = vmin(lowest, height);
            highest = vmax(highest, height);
            slope = vmax(slope, across * across + down * down);
            curvature = vmax(curvature, vmax(vabs(bend_across), vabs(bend_down)) + vabs(twist));
        }
    }
    return (luar_water_limits){vlowest(lowest), -vlowest(-highest), sqrtf(-vlowest(-slope)) * sheets->density,
                               -vlowest(-curvature) * sheets->density * sheets->density};
}

/* Shares each lane's light among the four points around where it lands. */
static void land(const luar_sheets *map, luar_sheet sheet, vfloat x, vfloat z, int count) {
    spline_place across = place_along(map, x), down = place_along(map, z);
    int32_t indices[LANES];
    float shares[4][LANES], *upper = sheet_row(map, sheet, 0), *lower = upper + map->pitch;
    vint_store(indices, down.cell * (int32_t)map->pitch + across.cell);
    vstore(shares[0], (1 - across.within) * (1 - down.within));
    vstore(shares[1], across.within * (1 - down.within));
    vstore(shares[2], (1 - across.within) * down.within);
    vstore(shares[3], across.within * down.within);
    for (int lane = 0; lane < count; lane++) {
        ptrdiff_t at = indices[lane];
        upper[at] += shares[0][lane];
        lower[at] += shares[2][lane];
        upper[at + 1] += shares[1][lane];
        lower[at + 1] += shares[3][lane];
    }
}

/* Light that went past the last row or column belongs to the first, and the margins repeat the far side. */
static void wrap_around(const luar_sheets *map, luar_sheet sheet) {
    int size = map->size;
    for (int i = 0; i <= size; i++) sheet_row(map, sheet, 0)[i] += sheet_row(map, sheet, size)[i];
    for (int row = 0; row < size; row++) {
        float *values = sheet_row(map, sheet, row);
        values[size] = values[0] += values[size];
        values[size + 1] = values[1];
        values[-1] = values[size - 1];
    }
    size_t bytes = (size_t)map->pitch * sizeof(float);
    memcpy(sheet_row(map, sheet, -1) - 1, sheet_row(map, sheet, size - 1) - 1, bytes);
    memcpy(sheet_row(map, sheet, size) - 1, sheet_row(map, sheet, 0) - 1, 2 * bytes);
}

/* Sends an even rain of light straight down through the surface, and adds up where it lands. */
static void focus_light(const luar_water *water, luar_sheet sheet) {
    const luar_sheets *map = &water->caustics;
    memset(sheet_row(map, sheet, -1) - 1, 0, (size_t)sheet_floats(map) * sizeof(float));
    float spacing = 1 / map->density, middle = 0.5F * (float)(map->size - 1);
    float throw = LUAR_WATER_BENDING * (float)water->def.depth;
    for (int row = 0; row < map->size; row++) {
        vfloat z = wide(((float)row - middle) * spacing);
        spline_place down = place_along(&water->surface, z);
        for (int i = 0; i < map->size; i += LANES) {
            vfloat x = (vto_float(vlane_numbers() + i) - middle) * spacing;
            spline_place across = place_along(&water->surface, x);
            across.in_middle = down.in_middle = vfirst(sheet == LUAR_MIDDLE_SHEET ? LANES : 0);
            spline_point p = spline_of(&water->surface, across, down);
            land(map, sheet, x + throw *p.by_x, z + throw *p.by_z,
                 map->size - i < LANES ? map->size - i : LANES);
        }
    }
    wrap_around(map, sheet);
}

void make_sheet(const luar_water *water, luar_sheet sheet, luar_water_limits *limits) {
    for (int row = -1; row <= water->def.size + 1; row++) make_row(water, sheet, row);
    *limits = measure(&water->surface, sheet);
    if (water->caustics.values) focus_light(water, sheet);
}
