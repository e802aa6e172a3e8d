/* Classifies a grid's blocks and cells against a level. */
#include "base/memory.h"
#include "base/stop.h"
#include "base/workers.h"
#include "shapes/isosurface/isosurface.h"

#include <limits.h>

KERNEL_BUILDS(find_cell_masks_function, find_cell_masks);

enum { BLOCK = 1 << LUAR_GRID_BLOCK_SHIFT, MASKS_FOR_EACH_THREAD = 1 << 12 };

static int least_of(int a, int b) { return a < b ? a : b; }

/* Gives the code to every finest block within a block of some level. */
static void fill_blocks(const luar_isosurface *surface, int level, const int at[3], int32_t code) {
    const luar_voxels *finest = &surface->grid->levels[0].low;
    int end[3];
    for (int k = 0; k < 3; k++) end[k] = least_of((at[k] + 1) << level, finest->size[k]);
    for (int z = at[2] << level; z < end[2]; z++)
        for (int y = at[1] << level; y < end[1]; y++)
            for (int x = at[0] << level; x < end[0]; x++)
                surface->occupancy->blocks[voxel_index(finest, x, y, z)] = code;
}

/* Descends the pyramid, and counts the blocks that need masks. */
static void classify(const luar_isosurface *surface, int level, const int at[3], int32_t *mask_count) {
    const luar_grid_level *blocks = &surface->grid->levels[level];
    for (int k = 0; k < 3; k++)
        if (at[k] >= blocks->low.size[k]) return;
    size_t index = voxel_index(&blocks->low, at[0], at[1], at[2]);
    bool inside = ((const float *)blocks->low.data)[index] >= surface->level;
    if (inside || ((const float *)blocks->high.data)[index] < surface->level) {
        fill_blocks(surface, level, at, uniform_block_code(LUAR_GRID_BLOCK_SHIFT + level, inside));
    } else if (level == 0) {
        surface->occupancy->blocks[index] = (*mask_count)++;
    } else {
        for (int i = 0; i < 8; i++)
            classify(surface, level - 1,
                     (const int[]){2 * at[0] + (i & 1), 2 * at[1] + (i >> 1 & 1), 2 * at[2] + (i >> 2)},
                     mask_count);
    }
}

static void include_cells(const luar_isosurface *surface, const int block[3], uint64_t cells) {
    /* The cells of a block's first layer across each axis. */
    static const uint64_t layers[3] = {0x1111111111111111, 0x000F000F000F000F, 0xFFFF};
    luar_occupancy *occupancy = surface->occupancy;
    for (int k = 0; k < 3; k++)
        for (int i = 0, cell = block[k] * BLOCK; i < BLOCK; i++, cell++) {
            if (cell > surface->grid->samples.size[k] - 2 || !(cells & layers[k] << (i << 2 * k))) continue;
            if (cell < occupancy->first[k]) occupancy->first[k] = cell;
            if (cell > occupancy->last[k]) occupancy->last[k] = cell;
        }
}

static void find_extent(const luar_isosurface *surface) {
    luar_occupancy *occupancy = surface->occupancy;
    for (int k = 0; k < 3; k++) occupancy->first[k] = INT_MAX, occupancy->last[k] = -1;
    const int *size = surface->grid->levels[0].low.size;
    const int32_t *code = occupancy->blocks;
    for (int z = 0; z < size[2]; z++)
        for (int y = 0; y < size[1]; y++)
            for (int x = 0; x < size[0]; x++, code++)
                if (*code >= 0 || ~*code & 1)
                    include_cells(surface, (const int[]){x, y, z},
                                  *code >= 0 ? occupancy->masks[*code].may_cross[0] : UINT64_MAX);
}

typedef struct masking {
    const luar_isosurface *surface;
    luar_isa isa;
} masking;

static bool mask_slice(void *context, size_t z, int worker) {
    (void)worker;
    const masking *job = context;
    find_cell_masks_builds[job->isa](job->surface, (int)z);
    return !luar_is_stopping();
}

bool luar_find_occupancy(const luar_isosurface *surface, luar_effort effort, luar_error *error) {
    luar_occupancy *occupancy = surface->occupancy;
    const luar_voxels *finest = &surface->grid->levels[0].low;
    occupancy->blocks = luar_allocate(voxel_count(finest), sizeof *occupancy->blocks);
    if (!occupancy->blocks) return luar_out_of_memory(error);
    int32_t mask_count = 0;
    classify(surface, surface->grid->level_count - 1, (const int[3]){0}, &mask_count);
    occupancy->masks = luar_allocate((size_t)mask_count + 1, sizeof *occupancy->masks);
    if (!occupancy->masks) return luar_out_of_memory(error);
    if (!luar_run_jobs(mask_slice, &(masking){surface, effort.isa}, (size_t)finest->size[2],
                       least_of(effort.threads, 1 + mask_count / MASKS_FOR_EACH_THREAD)))
        return luar_fail(error, "stopped");
    find_extent(surface);
    return true;
}

void luar_occupancy_free(luar_occupancy *occupancy) {
    luar_free(occupancy->blocks);
    luar_free(occupancy->masks);
    *occupancy = (luar_occupancy){0};
}
