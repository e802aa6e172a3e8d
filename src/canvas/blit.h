/* Copies a rendered image to a frame or to cells, converting to sRGB and scaling up. */
#ifndef LUAR_BLIT_H
#define LUAR_BLIT_H
#include "canvas/canvas.h"
#include "formats/images/image.h"

/* Stretches an opaque image, no larger than the frame, over the whole of it. An `opacity` below 1 blends it
 * with the frame. */
void luar_blit(luar_frame *frame, const luar_image *image, float opacity, luar_effort effort);
/* Two pixels to a cell, from a frame as wide as the cells and twice as high. */
void luar_cells_from_frame(luar_cells *cells, const luar_frame *frame);

/* The kernels work on rows of pixels, and may read a vector past the end. Weights run from 0 to 256. */
typedef void luar_row_stretcher(const uint32_t *from, int from_width, uint32_t *to, int width);
typedef void luar_row_mixer(const void *a, const void *b, int weight_of_b, void *to, int width);
#endif
