/* The parts of a tick. */
#ifndef LUAR_FLUID_TICK_H
#define LUAR_FLUID_TICK_H
#include "sim/fluid/fluid.h"

/* The cell after all others. A row of cells runs along x, and the grid has an empty one at every side. */
static inline int32_t cell_count(const luar_fluid *fluid) {
    return fluid->cells[0] * fluid->cells[1] * fluid->cells[2];
}

/* tiles.c: lets tiles fall asleep, wakes those that bodies and spouts disturb, and lists `near`. */
bool luar_fluid_update_tiles(luar_fluid *fluid, float seconds, luar_isa isa);
/* Sends out the particles that are due from each spout. */
void luar_fluid_pour(luar_fluid *fluid, double seconds);

/* sph.simd.c: each works on the particles from `first` up to `end`. */
typedef void particle_pass(const luar_fluid *fluid, size_t first, size_t end, float seconds);
/* Adds a tile's particles at rest, for which there must be room. */
typedef void tile_filler(luar_fluid *fluid, int column, int row);
#endif
