/* Adds a pool's ripples to its swell, for rays to read, and measures the result. */
#include "sim/water/surface.h"
#include "math/lanes.h"

grid_maker make_surface KERNEL(make_surface);

static void make_row(const luar_water *water, luar_grid grid, int row) {
    float weights[LUAR_SWELL_TERMS], *out = grid_row(&water->surface, grid, row);
    luar_swell_weights(&water->swell, row, weights);
    const luar_ripples *ripples = &water->ripples;
    float shown = grid == LUAR_MIDDLE_GRID ? water->ripple_weights[row + 1] : 0,
          ceiling = water_ceiling(water);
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
            height +=
                shown * vload(water->ripple_weights + i + 1) * (now + (float)water->lead * (before - now));
        }
        vstore(out + i, vclamp(height, -ceiling, ceiling));
    }
}

/* Limits for each column. A B-spline and its derivatives stay within those of its points' differences. */
INLINE vrecord measure_columns(const luar_spline_grids *grids, const float *here, int rows) {
    vrecord limits = {wide(INFINITY), wide(-INFINITY), wide(0), wide(0)};
    for (int row = 0; row < rows; row++, here += grids->pitch) {
        const float *above = here - grids->pitch, *below = here + grids->pitch;
        vfloat height = vload(here), across = vload(here + 1) - height, down = vload(below) - height;
        vfloat bend = vmax(vabs(across + vload(here - 1) - height), vabs(down + vload(above) - height));
        vfloat twist = vabs(vload(below + 1) - height - across - down);
        limits = (vrecord){vmin(limits.x, height), vmax(limits.y, height),
                           vmax(limits.z, across * across + down * down), vmax(limits.w, bend + twist)};
    }
    limits.z = vsqrt(limits.z) * grids->density;
    limits.w *= grids->density * grids->density;
    return limits;
}

/* The points that shape a block begin two before it, and end two after. */
static int first_point(int block, int size) {
    return block * size / LUAR_WATER_BLOCKS - 2 > 0 ? block * size / LUAR_WATER_BLOCKS - 2 : 0;
}
static int end_point(int block, int size) {
    return (block + 1) * size / LUAR_WATER_BLOCKS + 2 < size ? (block + 1) * size / LUAR_WATER_BLOCKS + 2
                                                             : size;
}

static void measure_blocks(const luar_spline_grids *grids, luar_grid grid, int block_row,
                           luar_water_limits *blocks) {
    luar_water_limits columns[LUAR_WATER_MAX_SIZE];
    int size = grids->size, first_row = first_point(block_row, size);
    for (int i = 0; i < size; i += LANES)
        vstore_records(&columns[i], sizeof *columns,
                       measure_columns(grids, grid_row(grids, grid, first_row) + i,
                                       end_point(block_row, size) - first_row));
    for (int block = 0; block < LUAR_WATER_BLOCKS; block++) {
        luar_water_limits limits = NO_LIMITS;
        for (int i = first_point(block, size); i < end_point(block, size); i++)
            limits = limits_of_both(limits, columns[i]);
        blocks[block] = limits;
    }
}

void make_surface(const luar_water *water, luar_grid grid, luar_water_limits (*blocks)[LUAR_WATER_BLOCKS]) {
    for (int row = -1; row <= water->def.size + 1; row++) make_row(water, grid, row);
    for (int row = 0; row < LUAR_WATER_BLOCKS; row++) measure_blocks(&water->surface, grid, row, blocks[row]);
}
