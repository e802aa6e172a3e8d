/* The control sequences and text that bring a terminal from one grid of cells to the next. */
#ifndef LUAR_CELL_STREAM_H
#define LUAR_CELL_STREAM_H
#include "canvas/canvas.h"

#include <stdbool.h>
#include <stddef.h>

enum { LUAR_MAX_BYTES_PER_CELL = 56 };

/* `shown` is what the terminal has, and becomes `wanted`, which is of the same size. With `whole`, what it
 * holds is not trusted. Without `true_color`, the 256-colour palette is used. Gives the number of bytes. */
size_t luar_stream_cells(const luar_cells *wanted, luar_cells *shown, bool whole, bool true_color,
                         char *bytes);
#endif
