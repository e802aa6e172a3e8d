/* Reads a 3D array from NumPy's .npy format, versions 1 to 3. */
#ifndef LUAR_NPY_H
#define LUAR_NPY_H
#include "formats/text.h"
#include "tape/voxels/voxel_grid.h"

/* Allocates and fills an empty grid, which the caller then finishes or frees. The array is indexed [z][y][x].
 * `bounds` may be NULL. Numbers of 8 and 16 bits keep their size, and wider ones become floats. */
bool luar_npy_read(luar_voxel_grid *grid, luar_text *text, const luar_box *bounds);
#endif
