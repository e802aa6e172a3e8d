/* Reads a grid's samples into vectors of floats, whatever their format. */
#ifndef LUAR_VOXEL_LOADS_H
#define LUAR_VOXEL_LOADS_H
#include "tape/texel_loads.h"
#include "tape/voxels/voxel_grid.h"

typedef uint8_t vbyte_unaligned __attribute__((vector_size(LANES), may_alias, aligned(1)));
typedef uint16_t vshort_unaligned __attribute__((vector_size(2 * LANES), may_alias, aligned(2)));

INLINE vfloat decode_voxels(const luar_voxels *voxels, vint code) {
    return voxels->format == LUAR_VOXEL_HALF ? floats_of_halves(code) : vto_float(code) + voxels->offset;
}

/* LANES samples in a row. */
INLINE vfloat load_voxels(const luar_voxels *voxels, size_t index) {
    const char *start = (const char *)voxels->data + index * voxel_bytes(voxels->format);
    if (voxels->format == LUAR_VOXEL_FLOAT) return vload(start);
    return decode_voxels(voxels, voxels->format == LUAR_VOXEL_BYTE
                                     ? __builtin_convertvector(*(const vbyte_unaligned *)start, vint)
                                     : __builtin_convertvector(*(const vshort_unaligned *)start, vint));
}

/* The samples at an index and just after it. */
INLINE void gather_voxel_pairs(const luar_voxels *voxels, vint index, vfloat pair[2]) {
    if (voxels->format == LUAR_VOXEL_FLOAT) {
        pair[0] = vgather(voxels->data, index);
        pair[1] = vgather(voxels->data, index + 1);
        return;
    }
    int bits = voxels->format == LUAR_VOXEL_BYTE ? 8 : 16, mask = (1 << bits) - 1;
    vint word = vint_gather_packed(voxels->data, index << (bits / 16), 1);
    pair[0] = decode_voxels(voxels, word & mask);
    pair[1] = decode_voxels(voxels, word >> bits & mask);
}

/* The values at the corners of a cell: x is bit 0 of the index, y bit 1 and z bit 2. */
INLINE void gather_cell_corners(const luar_voxels *voxels, const vint cell[3], vfloat corners[8]) {
    int row = voxels->size[0], slice = row * voxels->size[1];
    vint index = cell[0] + cell[1] * row + cell[2] * slice;
#pragma GCC unroll 4
    for (int edge = 0; edge < 8; edge += 2)
        gather_voxel_pairs(voxels, index + (edge & 2 ? row : 0) + (edge & 4 ? slice : 0), &corners[edge]);
}
#endif
