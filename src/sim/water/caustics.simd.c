/* Computes a caustic map: refracts a regular grid of vertical light rays through the surface, and splats them
 * where they land. */
#include "sim/water/spline.h"
#include "sim/water/surface.h"

#include <string.h>

typedef float four_floats __attribute__((vector_size(16), may_alias, aligned(4)));

light_focuser focus_light KERNEL(focus_light);

/* Splats each lane's light over 4 x 4 points. With fewer, the grid of rays would show as moiré. */
INLINE void splat(const luar_spline_grids *map, luar_grid grid, vfloat x, vfloat z) {
    spline_place across = place_along(map, x), down = place_along(map, z);
    const vfloat by_column[4] = SPLINE_WEIGHTS(across.within), by_row[4] = SPLINE_WEIGHTS(down.within);
    int32_t indices[LANES];
    four_floats columns[LANES];
    float rows[4][LANES], *corner = grid_row(map, grid, -1) - 1;
    ptrdiff_t pitch = map->pitch;
    vint_store(indices, down.cell * (int32_t)pitch + across.cell);
    vstore_records(columns, sizeof *columns,
                   (vrecord){by_column[0], by_column[1], by_column[2], by_column[3]});
    for (int row = 0; row < 4; row++) vstore(rows[row], by_row[row] * (1.0F / 36));
    for (int lane = 0; lane < LANES; lane++)
#pragma GCC unroll 4
        for (int row = 0; row < 4; row++)
            *(four_floats *)(corner + indices[lane] + row * pitch) += columns[lane] * rows[row][lane];
}

/* Light that fell in a margin belongs to the far side, which the margin then repeats. */
static void wrap_line(float *line, int size, ptrdiff_t stride) {
    line[-stride] = line[(size - 1) * stride] += line[-stride];
    line[size * stride] = line[0] += line[size * stride];
    line[(size + 1) * stride] = line[stride] += line[(size + 1) * stride];
}

/* The spline's points along one line of constant z, and their slopes across it. */
typedef struct section {
    float heights[LUAR_WATER_MAX_SIZE + 16], slopes[LUAR_WATER_MAX_SIZE + 16];
} section;

static void cut_section(section *cut, const luar_spline_grids *surface, luar_grid grid, float z) {
    spline_place down = place_along(surface, wide(z));
    const vfloat weights[4] = SPLINE_WEIGHTS(down.within), slopes[4] = SPLINE_SLOPES(down.within);
    ptrdiff_t pitch = surface->pitch;
    const float *first = grid_row(surface, grid, down.cell[0] - 1) - 1;
    for (int i = 0; i < pitch; i += LANES) {
        const float *p = first + i;
        vrecord points = {vload(p), vload(p + pitch), vload(p + 2 * pitch), vload(p + 3 * pitch)};
        vstore(&cut->heights[i], weighted(points, weights));
        vstore(&cut->slopes[i], weighted(points, slopes));
    }
}

static void focus_row(const luar_water *water, luar_grid grid, int row) {
    enum { APART = 8 }; /* between lanes, so that their splats do not overlap and stall */
    const luar_spline_grids *map = &water->caustics;
    float spacing = 1 / map->density, middle = 0.5F * (float)(map->size - 1),
          z = ((float)row - middle) * spacing;
    float deflection = LUAR_WATER_BENDING * (float)water->def.depth * water->surface.density / 36;
    section cut;
    cut_section(&cut, &water->surface, grid, z);
    for (int offset = 0; offset < APART; offset++) {
        for (int first = offset; first < map->size; first += APART * LANES) {
            vfloat x = (vto_float(vlane_numbers() * APART + first) - middle) * spacing;
            spline_place across = place_along(&water->surface, x);
            const vfloat weights[4] = SPLINE_WEIGHTS(across.within), slopes[4] = SPLINE_SLOPES(across.within);
            splat(map, grid,
                  x + deflection * weighted(vfetch(cut.heights, sizeof(float), across.cell), slopes),
                  z + deflection * weighted(vfetch(cut.slopes, sizeof(float), across.cell), weights));
        }
    }
}

void focus_light(const luar_water *water, luar_grid grid) {
    const luar_spline_grids *map = &water->caustics;
    memset(grid_row(map, grid, -1) - 1, 0, (size_t)grid_floats(map) * sizeof(float));
    for (int row = 0; row < map->size; row++) focus_row(water, grid, row);
    for (int i = -1; i <= map->size + 1; i++) wrap_line(grid_row(map, grid, i), map->size, 1);
    for (int i = -1; i <= map->size + 1; i++) wrap_line(grid_row(map, grid, 0) + i, map->size, map->pitch);
}
