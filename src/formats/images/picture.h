/* Reading image files. */
#ifndef LUAR_PICTURE_H
#define LUAR_PICTURE_H
#include "formats/images/image.h"

/* An image that stays as bytes when its file has eight bits a channel. */
typedef struct luar_picture {
    luar_image image;  /* whose rgba is NULL while there are only bytes */
    uint8_t *bytes;    /* red, green, blue and alpha, top row first; or NULL */
    float levels[256]; /* the linear value of each colour byte */
} luar_picture;

/* Decodes PNG, JPEG, TGA, BMP, GIF, PSD or binary PPM, whose colours are sRGB unless `linear`, or else EXR,
 * PFM or Radiance HDR. The picture must be all zeros before, and be given to luar_picture_free after, even on
 * failure. */
bool luar_picture_decode(luar_picture *picture, const void *file, size_t size, bool linear,
                         luar_error *error);
/* Makes room for sRGB bytes. Returns false when memory runs out. */
bool luar_picture_init(luar_picture *picture, int width, int height);
/* Gives it floats too. */
bool luar_picture_expand(luar_picture *picture, luar_error *error);
void luar_picture_free(luar_picture *picture);
#endif
