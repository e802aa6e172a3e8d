/* Reading image files. */
#ifndef LUAR_DECODE_H
#define LUAR_DECODE_H
#include "formats/images/decoded_image.h"

/* A file in memory, and what came of decoding it. */
typedef struct luar_image_file {
    const void *bytes;
    size_t size;
    bool is_linear;        /* else its codes are sRGB, or follow its gamma; floats are always linear */
    bool ignores_metadata; /* its EXIF orientation, PNG gamma and EXR chromaticities */
    const char *layer;     /* of an EXR; NULL for its picture */
    /* All zeros before, but for its texture's mode. Needs luar_decoded_image_free after, even on failure. */
    luar_decoded_image *decoded;
    bool failed, lacked_memory;
    luar_error error;
} luar_image_file;

/* Decodes PNG, JPEG, WebP, TGA, BMP, GIF, PSD, binary PPM, EXR, PFM or Radiance HDR, a file to a thread. */
void luar_decode_images(luar_image_file *files, size_t count, int threads);
#endif
