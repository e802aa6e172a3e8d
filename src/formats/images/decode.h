/* Reading image files. */
#ifndef LUAR_DECODE_H
#define LUAR_DECODE_H
#include "formats/images/image.h"

/* An image that stays as bytes when its file has eight bits a channel. */
typedef struct luar_decoded_image {
    luar_image image;  /* whose rgba is NULL while there are only bytes */
    uint8_t *bytes;    /* red, green, blue and alpha, top row first; or NULL */
    float levels[256]; /* the linear value of each colour byte */
} luar_decoded_image;

/* Decodes PNG, JPEG, TGA, BMP, GIF, PSD or binary PPM, whose colours are sRGB unless `linear`, or else EXR,
 * PFM or Radiance HDR. `decoded` must be all zeros before, and be given to luar_decoded_image_free after,
 * even on failure. */
bool luar_decode_image(luar_decoded_image *decoded, const void *file, size_t size, bool linear,
                       luar_error *error);
/* Makes room for sRGB bytes. Returns false when memory runs out. */
bool luar_decoded_image_init(luar_decoded_image *decoded, int width, int height);
/* Converts the bytes to floats, and keeps both. */
bool luar_decoded_image_expand(luar_decoded_image *decoded, luar_error *error);
void luar_decoded_image_free(luar_decoded_image *decoded);
#endif
