/* JPEG and Radiance HDR through stb_image_write. */
#ifndef __clang__
/* The first vectorises stb's loops, as clang does unasked. Its JPEG writer counts on the second. */
#pragma GCC optimize("O3", "wrapv")
#endif
#include "base/memory.h"
#include "formats/images/image_writers.h"

#include <errno.h>

enum { JPEG_QUALITY = 95 }; /* above 90, stb keeps colour at full resolution */

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBIW_ZLIB_COMPRESS(data, size, deflated_size, quality) ((void)(quality), NULL) /* for PNG */
#define STBIW_MALLOC(size) luar_allocate((size_t)(size), 1)
#define STBIW_FREE luar_free
#define STBIW_REALLOC unused /* only stb's own compressor grows a block */
#include <stb/stb_image_write.h>

/* stb hands over a few bytes at a time. */
typedef struct sink {
    luar_output *output;
    size_t count;
    unsigned char bytes[1 << 15];
} sink;

static void flush(sink *to) {
    luar_output_append(to->output, to->bytes, to->count);
    to->count = 0;
}

static void collect(void *context, void *data, int size) {
    sink *to = context;
    if (to->count + (size_t)size > sizeof to->bytes) {
        flush(to);
        luar_output_append(to->output, data, (size_t)size);
        return;
    }
    memcpy(to->bytes + to->count, data, (size_t)size);
    to->count += (size_t)size;
}

static bool finish_jpeg(luar_encoder *encoder) {
    sink to = {.output = &encoder->output};
    bool ok = stbi_write_jpg_to_func(collect, &to, encoder->def.width, encoder->def.height, 3, encoder->whole,
                                     JPEG_QUALITY);
    flush(&to);
    return ok;
}

const luar_byte_format luar_jpeg_format = {.finish = finish_jpeg};

void luar_write_hdr(const luar_image *image, luar_output *output, luar_effort effort) {
    (void)effort;
    sink to = {.output = output};
    size_t count = image_pixel_count(image);
    float *rgb = luar_allocate(count, sizeof(float[3]));
    if (rgb) image_flatten(image->rgba, count, rgb);
    /* The format has no negative numbers, infinity or NaN. */
    for (size_t i = 0; rgb && i < 3 * count; i++) rgb[i] = rgb[i] > 1e38F ? 1e38F : rgb[i] > 0 ? rgb[i] : 0;
    if (!rgb || !stbi_write_hdr_to_func(collect, &to, image->width, image->height, 3, rgb))
        output->failure = ENOMEM;
    flush(&to);
    luar_free(rgb);
}
