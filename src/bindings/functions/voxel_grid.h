/* luar.grid: numbers on a 3D lattice, which live outside Lua. */
#ifndef LUAR_BINDINGS_VOXEL_GRID_H
#define LUAR_BINDINGS_VOXEL_GRID_H
#include "bindings/core.h"
#include "tape/voxels/voxel_grid.h"

/* Pushes an empty grid, which Lua frees. */
luar_voxel_grid *luar_new_voxel_grid(lua_State *L);
const luar_voxel_grid *luar_test_voxel_grid(lua_State *L, int index); /* NULL for anything else */
#endif
