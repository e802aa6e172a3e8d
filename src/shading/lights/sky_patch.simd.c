#include "shading/lights/sky_patch.h"

#include "shading/lights/equal_area.h"
#include "shading/programs.h"
#include "tape/bounds.h"
#include "tape/code.h"

enum { VECTORS = LUAR_PATCH_CELLS / LANES };
/* The angle from a cell's centre to its farthest corner, for each unit of its width, at the most. */
static const float CELL_RADIUS = 4;

/* `x` and `y` run from 0 to 1 across each cell. */
INLINE v3 direction_in_cells(const sky_patch *patch, int vector, vfloat x, vfloat y) {
    vint cell = vlane_numbers() + vector * LANES;
    return direction_at(vclamp(patch->x + patch->cell_width * (vto_float(even_bits(cell)) + x), 0, 1),
                        vclamp(patch->y + patch->cell_width * (vto_float(even_bits(cell >> 1)) + y), 0, 1));
}

/* From -0.5 to 0.5 for each cell. A sun's rim that runs along the rows of a regular grid would be measured
 * wrongly by half a cell. */
INLINE sample2 jitter_of(const sky_patch *patch, int vector) {
    vuint bits =
        hash_bits((vuint)(vlane_numbers() + vector * LANES) + (uint32_t)patch->parent * LUAR_PATCH_CELLS);
    return (sample2){vto_float((vint)(bits & 0xFFFF)) * 0x1p-16F - 0.5F,
                     vto_float((vint)(bits >> 16)) * 0x1p-16F - 0.5F};
}

/* The mean colour over a grid of points in each cell, `step` apart and centred on it. */
static void sample_cells(luar_machine *machine, const sky_probe *probe, const sky_patch *patch, int grid,
                         float step, v3 colors[VECTORS]) {
    static const float zeros[LUAR_PATCH_CELLS];
    vfloat directions[3][VECTORS], times[VECTORS], results[3][VECTORS];
    const float *inputs[LUAR_INPUT_COUNT];
    for (int i = 0; i < LUAR_INPUT_COUNT; i++) inputs[i] = i < 3 ? (const float *)directions[i] : zeros;
    inputs[LUAR_INPUT_TIME] = (const float *)times;
    for (int i = 0; i < VECTORS; i++) {
        times[i] = wide(probe->time);
        colors[i] = v3_all(0);
    }
    float first = 0.5F - 0.5F * step * (float)(grid - 1), share = 1 / (float)(grid * grid);
    for (int point = 0; point < grid * grid; point++) {
        int column = point % grid, row = point / grid;
        for (int i = 0; i < VECTORS; i++) {
            sample2 shift = patch->level > 0 && grid == 1 ? jitter_of(patch, i) : (sample2){0};
            v3 direction = direction_in_cells(patch, i, first + step * (float)column + shift.a,
                                              first + step * (float)row + shift.b);
            for (int k = 0; k < 3; k++) directions[k][i] = direction.axis[k];
        }
        tape_run(machine, probe->tape, inputs,
                 (float *const[]){(float *)results[0], (float *)results[1], (float *)results[2]},
                 LUAR_PATCH_CELLS);
        for (int i = 0; i < VECTORS; i++)
            for (int k = 0; k < 3; k++) colors[i].axis[k] += clamp_radiance(results[k][i]) * share;
    }
}

/* Bounds the function over a cap around each cell. */
static vfloat uncertainty_of(luar_machine *machine, const sky_probe *probe, const sky_patch *patch,
                             int vector) {
    v3_frame frame = frame_around(direction_in_cells(patch, vector, wide(0.5F), wide(0.5F)));
    float radius = CELL_RADIUS * patch->cell_width, least_cosine = 1 - 0.5F * radius * radius;
    affine inputs[LUAR_INPUT_COUNT] = {
        [LUAR_INPUT_TIME] = {.low = wide(probe->time), .high = wide(probe->time)}};
    for (int k = 0; k < 3; k++) {
        vfloat center = frame.z.axis[k], rim = center * least_cosine;
        inputs[k] = (affine){frame.x.axis[k] * radius, frame.y.axis[k] * radius, vmin(center, rim),
                             vmax(center, rim)};
    }
    affine color[3];
    vfloat sum = {0};
    if (!tape_estimate(machine, probe->tape, inputs, color)) return sum;
    for (int k = 0; k < 3; k++) sum += clamp_radiance(color[k].high) - clamp_radiance(color[k].low);
    return sum * (1.0F / 3);
}

void measure_sky_patch(luar_machine *machine, const sky_probe *probe, sky_patch *patch) {
    v3 colors[VECTORS];
    int grid = patch->level == 0 ? probe->grid : 1;
    sample_cells(machine, probe, patch, grid, 1 / (float)grid, colors);
    for (int i = 0; i < VECTORS; i++) {
        size_t first = (size_t)i * LANES;
        for (int k = 0; k < 3; k++) vstore(&patch->color[k][first], colors[i].axis[k]);
        vstore(&patch->envelope[first], v3_mean(colors[i]));
        vstore(&patch->uncertainty[first], uncertainty_of(machine, probe, patch, i));
    }
    if (patch->level == 0 || !probe->wants_envelope) return;
    sample_cells(machine, probe, patch, 2, 1.5F, colors); /* just outside the corners */
    for (size_t i = 0; i < VECTORS; i++)
        vstore(&patch->envelope[i * LANES], vmax(vload(&patch->envelope[i * LANES]), v3_mean(colors[i])));
}
