/* Private to image.c and encoder.c: what writes each format. */
#ifndef LUAR_IMAGE_WRITERS_H
#define LUAR_IMAGE_WRITERS_H
#include "formats/images/encoder.h"
#include "formats/output.h"

#include <pthread.h>

/* A format that holds floats. It reports failure through its output. */
typedef void luar_image_writer(const luar_image *image, luar_output *output, luar_effort effort);
luar_image_writer luar_write_hdr, luar_write_pfm;

enum { BAND_ROWS = LUAR_LARGEST_TILE };

typedef struct luar_band {
    int y, rows;
    uint8_t *pixels;
    atomic_size_t missing; /* pixels */
    bool is_encoded;
    struct luar_band *next_spare;

    /* For the format. */
    uint8_t *encoded;
    size_t encoded_size;
    uint32_t checksum;
} luar_band;

/* A format that holds bytes. Its functions give false when memory runs out. */
typedef struct luar_byte_format {
    bool has_alpha;
    bool writes_early;                                      /* `encode` needs the output to be open */
    bool (*encode)(luar_encoder *encoder, luar_band *band); /* on any thread; NULL to be given the `whole` */
    bool (*finish)(luar_encoder *encoder);
} luar_byte_format;
extern const luar_byte_format luar_png_format, luar_jpeg_format, luar_ppm_format;
const luar_byte_format *luar_find_byte_format(const char *path); /* or NULL */

struct luar_encoder {
    luar_encoder_def def;
    const luar_byte_format *format;
    int channels;
    uint8_t *whole;
    luar_band *bands, *spare;
    size_t band_count;
    pthread_mutex_t lock; /* for handing memory from band to band */
    atomic_bool needs_alpha, out_of_memory;
    bool is_open;
    luar_output output;
};

/* Three floats for each of `count` pixels, laid over black. */
static inline void image_flatten(const float *rgba, size_t count, float *rgb) {
    for (size_t i = 0; i < count; i++)
        for (size_t channel = 0; channel < 3; channel++)
            rgb[3 * i + channel] = rgba[4 * i + channel] * rgba[4 * i + 3];
}
#endif
