/* OpenEXR files, through the OpenEXR library. */
#ifndef LUAR_EXR_H
#define LUAR_EXR_H
#include "formats/images/image.h"
#include "formats/output.h"

typedef struct luar_exr_request {
    const void *file;
    size_t size;
    const char *layer;    /* NULL for the picture */
    bool keeps_primaries; /* else colours are converted from the file's chromaticities to sRGB's */
    int threads;
} luar_exr_request;

bool luar_is_exr(const void *file, size_t size);
/* Fills an image with the display window of one layer. The caller frees its pixels, even on failure.
 * This starts a process, so no other thread may be holding a lock that it needs. */
bool luar_decode_exr(luar_image *image, const luar_exr_request *request, luar_error *error);

/* Whether the library can be loaded. */
bool luar_check_exr_library(luar_error *error);
/* Writes 32-bit floats, premultiplied and compressed without loss. The layers have the image's size. */
bool luar_write_exr(const luar_image *image, luar_image_layers layers, luar_output *output, int threads,
                    luar_error *error);
#endif
