/* Private to image.c: a writer for each format. Each reports failure through its output. */
#ifndef LUAR_IMAGE_WRITERS_H
#define LUAR_IMAGE_WRITERS_H
#include "formats/image.h"
#include "formats/output.h"

typedef void luar_image_writer(const luar_image *image, luar_output *output, luar_effort effort);
luar_image_writer luar_write_png, luar_write_jpeg, luar_write_hdr, luar_write_ppm, luar_write_pfm,
    luar_write_exr;
bool luar_can_write_exr(luar_error *error);

static inline size_t image_pixel_count(const luar_image *image) {
    return (size_t)image->width * (size_t)image->height;
}

/* Three floats for each of `count` pixels, laid over black. */
static inline void image_flatten(const float *rgba, size_t count, float *rgb) {
    for (size_t i = 0; i < count; i++)
        for (size_t channel = 0; channel < 3; channel++)
            rgb[3 * i + channel] = rgba[4 * i + channel] * rgba[4 * i + 3];
}
#endif
