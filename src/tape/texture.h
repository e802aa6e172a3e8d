/* Image textures that tapes can sample. */
#ifndef LUAR_TEXTURE_H
#define LUAR_TEXTURE_H
#include <stdbool.h>

typedef enum luar_wrap { LUAR_WRAP_REPEAT, LUAR_WRAP_CLAMP } luar_wrap;

/* At most 2^28 pixels of red, green, blue and alpha, not premultiplied, top row first. u runs from 0 at the
 * left edge to 1 at the right, and v from 0 at the bottom to 1 at the top. */
typedef struct luar_texture {
    int width, height;
    const void *pixels;
    /* The linear value of each of the 256 colour codes, when pixels are four bytes; NULL when four floats. */
    const float *levels;
    luar_wrap wrap_u, wrap_v;
} luar_texture;
#endif
