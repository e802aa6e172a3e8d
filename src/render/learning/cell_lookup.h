/* Finds the cells that vectors of hits lie in. A cell is a cube whose side is a power of two, together with
 * the nearest of the six axis directions to the normal. */
#ifndef LUAR_CELL_LOOKUP_H
#define LUAR_CELL_LOOKUP_H
#include "math/sampler.h"
#include "render/learning/cell_table.h"

typedef struct cell_keys {
    vuint bucket, check;
} cell_keys;

INLINE luar_cell_key key_in_lane(const cell_keys *keys, unsigned lane) {
    return (luar_cell_key){keys->bucket[lane], keys->check[lane]};
}

/* Twice the axis, plus 1 for its negative direction. */
INLINE vint nearest_axis(v3 normal) {
    v3 size = v3_abs(normal);
    vmask x = vgreater_equal(size.x, vmax(size.y, size.z)), y = vgreater_equal(size.y, size.z);
    vfloat along = vselect(x, normal.x, vselect(y, normal.y, normal.z));
    return vint_select(x, 0, vint_select(y, 2, 4)) + (vint)((vuint)along >> 31);
}

INLINE vfloat power_of_two_below(vfloat x) { return (vfloat)((vint)x & 0x7F800000); }

/* In cells. The grid is shifted so that floors and walls at round numbers do not lie between two. */
INLINE v3 grid_position(v3 position, vfloat side) {
    return v3_along(v3_of(0.3183F, 0.4343F, 0.5772F), position, 1 / side);
}

/* From the middle of its cell. */
INLINE v3 place_in_cell(v3 in_grid) {
    return v3_of(in_grid.x - vfloor(in_grid.x) - 0.5F, in_grid.y - vfloor(in_grid.y) - 0.5F,
                 in_grid.z - vfloor(in_grid.z) - 0.5F);
}

INLINE cell_keys cell_keys_at(v3 in_grid, vfloat side, vint axis) {
    vuint x = (vuint)vtruncate(vfloor(in_grid.x)), y = (vuint)vtruncate(vfloor(in_grid.y)),
          z = (vuint)vtruncate(vfloor(in_grid.z)), kind = (vuint)side >> 20 | (vuint)axis;
    vuint bucket = hash_bits(x * 0x8DA6B343U + y * 0xD8163841U + z * 0xCB1AB31FU + kind * 0x165667B1U);
    vuint check = hash_bits(x * 0x2C1B3C6DU + y * 0x297A2D39U + z * 0x9E3779B1U + kind * 0x85EBCA6BU);
    return (cell_keys){bucket, check | 1};
}

/* LUAR_NONE for a cell that is not there. */
INLINE vint find_cells(const luar_cell_table *table, cell_keys keys) {
    vint bucket = (vint)(keys.bucket & table->mask), check = (vint)keys.check,
         first = bucket * LUAR_BUCKET_SLOTS;
    vrecord checks = vfetch(table->checks, sizeof *table->checks, bucket);
    vint slot = vint_select(vint_equal((vint)checks.x, check), first, LUAR_NONE);
    slot = vint_select(vint_equal((vint)checks.y, check), first + 1, slot);
    slot = vint_select(vint_equal((vint)checks.z, check), first + 2, slot);
    return vint_select(vint_equal((vint)checks.w, check), first + 3, slot);
}
#endif
