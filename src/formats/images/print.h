/* An 8-bit picture file that is made from tiles as they come. The thread that completes a band of rows also
 * encodes it, so the picture is never held as floats, and seldom whole. */
#ifndef LUAR_PRINT_H
#define LUAR_PRINT_H
#include "base/tiling.h"
#include "formats/images/image.h"

typedef struct luar_print luar_print;

typedef struct luar_print_def {
    const char *path;
    int width, height;
    luar_look look;
    bool is_opaque; /* every alpha is known to be 1 */
    luar_effort effort;
} luar_print_def;

bool luar_can_print(const char *path); /* whether its extension names an 8-bit format */
luar_print *luar_print_begin(const luar_print_def *def, luar_error *error);
/* The context is the print. A tile lies within one band of LUAR_LARGEST_TILE rows, and is no wider than that
 * unless it spans the picture. */
luar_tile_callback luar_print_take;
/* Once it has every pixel, writes the whole file or leaves `path` as it was. That is the path that it began
 * with, or another beside it. */
bool luar_print_finish(luar_print *print, const char *path, luar_error *error);
void luar_print_free(luar_print *print); /* finished or not; NULL is allowed */
#endif
