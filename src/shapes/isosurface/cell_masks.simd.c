/* Finds which cells of a block have a corner on each side of the level. */
#include "shapes/isosurface/isosurface.h"
#include "tape/voxels/voxel_loads.h"

enum { BLOCK = 1 << LUAR_GRID_BLOCK_SHIFT, ROW_CELLS = (1 << BLOCK) - 1 };
_Static_assert(BLOCK == 4, "a block's cells fill 64 bits");

/* A bit for each sample of a block's row that is inside. Past the grid's side, the last sample repeats. */
INLINE unsigned samples_inside(const luar_isosurface *surface, int x, int y, int z) {
    const luar_voxels *samples = &surface->grid->samples;
    const int *size = samples->size;
    size_t index = voxel_index(samples, x, y < size[1] ? y : size[1] - 1, z < size[2] ? z : size[2] - 1);
    unsigned bits = 0;
    for (int i = 0; i <= BLOCK; i += LANES)
        bits |= vbits(vgreater_equal(load_voxels(samples, index + (size_t)i), surface->level)) << i;
    int count = size[0] - x > BLOCK ? BLOCK + 1 : size[0] - x;
    return bits >> (count - 1) & 1 ? bits | ~0U << count : bits & ~(~0U << count);
}

static luar_cell_masks masks_of_block(const luar_isosurface *surface, int x, int y, int z) {
    luar_cell_masks masks = {{0}};
    for (int slice = 0; slice <= BLOCK; slice++) {
        uint64_t rows[2] = {0}; /* for each row of samples, four bits for its edges */
        for (int row = 0; row <= BLOCK; row++) {
            unsigned inside = samples_inside(surface, x, y + row, z + slice);
            rows[0] |= (uint64_t)((inside | inside >> 1) & ROW_CELLS) << BLOCK * row;
            rows[1] |= (uint64_t)((~inside | ~inside >> 1) & ROW_CELLS) << BLOCK * row;
        }
        for (int side = 0; side < 2; side++) {
            uint64_t faces = (rows[side] | rows[side] >> BLOCK) & 0xFFFF;
            if (slice < BLOCK) masks.may_cross[side] |= faces << 16 * slice;
            if (slice > 0) masks.may_cross[side] |= faces << 16 * (slice - 1);
        }
    }
    return masks;
}

void find_cell_masks(const luar_isosurface *surface, int z) {
    const luar_voxels *blocks = &surface->grid->levels[0].low;
    const int32_t *code = surface->occupancy->blocks + voxel_index(blocks, 0, 0, z);
    for (int y = 0; y < blocks->size[1]; y++)
        for (int x = 0; x < blocks->size[0]; x++, code++)
            if (*code >= 0)
                surface->occupancy->masks[*code] = masks_of_block(surface, x * BLOCK, y * BLOCK, z * BLOCK);
}
