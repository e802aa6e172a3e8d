/* For terminals with only xterm's 256 colours. */
#ifndef LUAR_XTERM_PALETTE_H
#define LUAR_XTERM_PALETTE_H
#include "canvas/canvas.h"

/* A cell that looks as much like this one as it can, with entries of the palette for its colours. */
luar_cell luar_cell_in_palette(luar_cell cell);
#endif
