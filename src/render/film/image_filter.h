/* Runs a tape on every pixel of a picture. */
#ifndef LUAR_IMAGE_FILTER_H
#define LUAR_IMAGE_FILTER_H
#include "formats/images/image.h"
#include "tape/program.h"

/* The tape reads a pixel's colour as P; its column, row and alpha as POSITION; and its centre as UV. It gives
 * red, green, blue and alpha. `to` is the size of `from`. */
bool luar_filter_image(const luar_tape *tape, const luar_image *from, luar_image *to, luar_effort effort,
                       luar_error *error);
#endif
