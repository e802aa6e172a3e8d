/* A streaming encoder for 8-bit image files, fed with tiles as they are rendered. The thread that completes a
 * band of rows also encodes it, so the picture is never held as floats, and seldom whole. */
#ifndef LUAR_ENCODER_H
#define LUAR_ENCODER_H
#include "base/tiling.h"
#include "formats/images/image.h"

typedef struct luar_encoder luar_encoder;

typedef struct luar_encoder_def {
    const char *path;
    int width, height;
    luar_tone_map tone_map;
    bool is_opaque; /* every alpha is known to be 1 */
    luar_effort effort;
} luar_encoder_def;

bool luar_can_encode_tiles(const char *path); /* whether its extension names an 8-bit format */
luar_encoder *luar_encoder_begin(const luar_encoder_def *def, luar_error *error);
/* The context is the encoder. A tile lies within one band of LUAR_LARGEST_TILE rows, and is no wider than
 * that unless it spans the picture. */
luar_tile_callback luar_encoder_add_tile;
/* Once it has every pixel, writes the whole file or leaves `path` as it was. That is the path that it began
 * with, or another beside it. */
bool luar_encoder_finish(luar_encoder *encoder, const char *path, luar_error *error);
void luar_encoder_free(luar_encoder *encoder); /* finished or not; NULL is allowed */
#endif
