#include "shading/volumes/majorants.h"

#include "math/v3.h"
#include "tape/bounds.h"

#include <string.h>

enum { FEWEST_CELLS = 64, MOST_ALONG_A_SIDE = 256, WIDEST_GAP = 12 };
#define UNBOUNDED_REACH 4.0 /* an unbounded volume ends this many scene sizes from the scene and the eye */
/* These are optical depths across one cell. */
#define DEEPEST_CELL 4096.0F
#define UNKNOWN_DEPTH 32.0F  /* is assumed where a function cannot be bounded */
#define EMISSIVE_DEPTH 0.25F /* at least, since emission is found at collisions */

typedef struct grid_job {
    const luar_majorants_def *def;
    luar_machine *machine;
    const luar_volume *volume;
    const luar_mapping *mapping;
    const luar_majorant_grid *grid;
} grid_job;

static luar_box box_to_cover(const luar_majorants_def *def, const luar_solid *solid) {
    luar_box box = {vec3_of(solid->box.min), vec3_of(solid->box.max)};
    if (luar_box_size(box) < LUAR_MAX_COORDINATE) return box;
    luar_box scene = luar_world_finite_bounds(def->world), around = box_around(def->eye, vec3_all(1));
    /* A scene of planes has no finite bounds, and is most likely laid out about the origin. */
    if (box_is_empty(scene)) scene = box_around(vec3_all(0), vec3_all(1));
    around = box_union(
        around, (luar_box){vec3_sub(scene.min, def->world->origin), vec3_sub(scene.max, def->world->origin)});
    return box_grown(around, UNBOUNDED_REACH * luar_box_size(around));
}

/* Cells are about cubic. */
static luar_majorant_grid lay_out(luar_box box, double cells) {
    luar_vec3 extent = vec3_sub(box.max, box.min);
    extent = vec3_max(extent, vec3_all(1e-3 * vec3_magnitude(extent) + 1e-20));
    double side = cbrt(extent.x * extent.y * extent.z / cells);
    luar_majorant_grid grid = {0};
    for (int i = 0; i < 3; i++) {
        double count = fmin(fmax(round(extent.axis[i] / side), 1), MOST_ALONG_A_SIDE);
        /* A little more than the box, so that the overlap of the outermost cells lies outside it. */
        double length = extent.axis[i] / (count - 4 * LUAR_CELL_OVERLAP);
        grid.size[i] = (int32_t)count + 2;
        grid.side[i] = (float)length;
        grid.corner[i] = (float)(box.min.axis[i] - length * (1 + 2 * LUAR_CELL_OVERLAP));
    }
    return grid;
}

INLINE affine interval_about(vfloat middle, float reach) {
    return (affine){.low = middle - reach, .high = middle + reach};
}

/* The most that any channel of a field reaches in the cells about these centres; NaN if that is unknown. */
static void bound_field(const grid_job *job, luar_volume_field field, const v3 *centers, vfloat *most) {
    const luar_program *program = job->volume->programs[field];
    *most = v3_largest(v3_from(job->volume->values[field]));
    if (!program) return;
    affine inputs[LUAR_INPUT_COUNT] = {0}, outputs[3];
    v3 pattern = v3_transform_point(job->mapping->to_pattern, *centers);
    const float share = 0.5F + 2 * LUAR_CELL_OVERLAP, *side = job->grid->side;
    for (int i = 0; i < 3; i++) {
        const float *row = job->mapping->to_pattern[i];
        float reach = fabsf(row[0]) * side[0] + fabsf(row[1]) * side[1] + fabsf(row[2]) * side[2];
        inputs[LUAR_INPUT_P + i] = interval_about(pattern.axis[i], share * reach);
        inputs[LUAR_INPUT_POSITION + i] =
            interval_about(centers->axis[i] + (float)job->def->world->origin.axis[i], share * side[i]);
    }
    inputs[LUAR_INPUT_TIME] = interval_about(wide(job->def->time), 0);
    *most = wide(NAN);
    if (!tape_bounds(job->machine, program->tape, inputs, outputs)) return;
    v3 highs = v3_of(outputs[0].high, outputs[1].high, outputs[2].high);
    *most = vselect(vless(v3_mean(highs), INFINITY), vmax(v3_largest(highs), 0), NAN);
}

static void fill_grid(const grid_job *job, float *values) {
    const luar_majorant_grid *grid = job->grid;
    int32_t across = grid->size[0] - 2, up = grid->size[1] - 2, count = across * up * (grid->size[2] - 2);
    float side = v3_largest(v3_from(grid->side))[0];
    for (int32_t first = 0; first < count; first += LANES) {
        vint number = vlane_numbers() + first, row = number / across;
        vint x = number % across + 1, y = row % up + 1, z = row / up + 1;
        v3 cell = v3_add(v3_of(vto_float(x), vto_float(y), vto_float(z)), v3_all(0.5F));
        v3 centers = v3_add(v3_from(grid->corner), v3_mul(cell, v3_from(grid->side)));
        vfloat density, emission;
        bound_field(job, LUAR_VOLUME_DENSITY, &centers, &density);
        bound_field(job, LUAR_VOLUME_EMISSION, &centers, &emission);
        density = vselect(vless(density, INFINITY), vmin(density, DEEPEST_CELL / side), UNKNOWN_DEPTH / side);
        density = vselect(vequal(emission, 0), density, vmax(density, EMISSIVE_DEPTH / side));
        vint places = x + grid->size[0] * (y + grid->size[1] * z);
        FOR_EACH_BIT (lane, vbits(vfirst(count - first))) values[places[lane]] = density[lane];
    }
}

/* Lowers the gaps of a row of cells to what its other cells allow. A cell that is not empty has a gap of -1.
 */
static void narrow_gaps(float *row, size_t stride, int32_t count) {
    int32_t gaps[MOST_ALONG_A_SIDE + 2];
    for (int32_t i = 0; i < count; i++)
        gaps[i] = row[(size_t)i * stride] > 0 ? -1 : (int32_t)-row[(size_t)i * stride];
    for (int32_t i = 0; i < count; i++) {
        int32_t gap = gaps[i];
        for (int32_t away = 1; away <= gap; away++) {
            int32_t before = i >= away ? gaps[i - away] : gap,
                    after = i + away < count ? gaps[i + away] : gap;
            int32_t beside = before < after ? before : after;
            if (beside < gap) gap = beside < away ? away - 1 : beside;
        }
        if (gap >= 0) row[(size_t)i * stride] = (float)-gap;
    }
}

/* The Chebyshev distance transform, one axis at a time. */
static void measure_gaps(const luar_majorant_grid *grid, float *values, size_t count) {
    for (size_t i = 0; i < count; i++) values[i] = values[i] > 0 ? values[i] : -WIDEST_GAP;
    size_t stride = 1;
    for (int axis = 0; axis < 3; stride *= (size_t)grid->size[axis++])
        for (size_t block = 0; block < count; block += stride * (size_t)grid->size[axis])
            for (size_t i = 0; i < stride; i++) narrow_gaps(values + block + i, stride, grid->size[axis]);
}

static const luar_solid *varying_solid(const luar_world *world, size_t rank) {
    const luar_solid *solid = &world->tables.solids.items[world->solids_by_rank.items[rank]];
    return luar_volume_varies(solid->volume) ? solid : NULL;
}

bool build_majorants(luar_majorants *majorants, const luar_majorants_def *def, luar_machine *machine) {
    const luar_world *world = def->world;
    size_t varying = 0;
    for (size_t rank = 0; rank < world->media.item_count; rank++)
        varying += varying_solid(world, rank) != NULL;
    majorants->values.count = 0;
    if (varying == 0) return true;
    if (!LUAR_RESERVE(majorants->grids, world->tables.solids.count)) return false;
    for (size_t rank = 0; rank < world->media.item_count; rank++) {
        const luar_solid *solid = varying_solid(world, rank);
        if (!solid) continue;
        luar_majorant_grid *grid = &majorants->grids.items[solid - world->tables.solids.items];
        *grid = lay_out(box_to_cover(def, solid), fmax(def->cells / (double)varying, FEWEST_CELLS));
        size_t count = (size_t)grid->size[0] * (size_t)grid->size[1] * (size_t)grid->size[2];
        if (!LUAR_RESERVE(majorants->values, count)) return false;
        grid->first = majorants->values.count;
        majorants->values.count += count;
        float *values = memset(&majorants->values.items[grid->first], 0, count * sizeof *values);
        fill_grid(&(grid_job){def, machine, solid->volume, mapping_of_solid(world, solid), grid}, values);
        measure_gaps(grid, values, count);
    }
    return true;
}
