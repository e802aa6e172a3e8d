/* What a screen shows: a frame of pixels, or a grid of terminal cells. Colours are sRGB, top row first. */
#ifndef LUAR_CANVAS_H
#define LUAR_CANVAS_H
#include <stdint.h>

enum { LUAR_MAX_FRAME_SIDE = 16384, LUAR_MAX_CELLS_SIDE = 4096 };
enum { LUAR_CELL_WIDTH = 8 }; /* in points */

typedef struct luar_frame {
    int width, height;
    uint8_t *rgba; /* in that order, with nothing between rows and 16 bytes to spare after the last */
} luar_frame;

enum {
    LUAR_UPPER_HALF = 0x2580, /* shows two pixels: the foreground over the background */
    LUAR_WIDE_TAIL = 0,       /* covered by the wide glyph in the cell before it */
};

typedef struct luar_cell {
    uint32_t glyph;                  /* a code point, never that of a control character */
    uint32_t foreground, background; /* 0xRRGGBB */
} luar_cell;

typedef struct luar_cells {
    int width, height;
    luar_cell *items;
} luar_cells;
#endif
