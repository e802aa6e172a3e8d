/* PNG, JPEG and Radiance HDR through stb_image_write, with libdeflate as its compressor and checksum. */
#ifndef __clang__
/* The first vectorises stb's row filters, as clang does unasked. Its JPEG writer counts on the second. */
#pragma GCC optimize("O3", "wrapv")
#endif
#include "base/memory.h"
#include "formats/image_writers.h"

#include <errno.h>
#include <libdeflate.h>

enum {
    FILTER_UP = 2,
    DEFLATE_LEVEL = 2,
    JPEG_QUALITY = 95
}; /* above 90, stb keeps colour at full resolution */

static unsigned char *deflate(const unsigned char *data, int size, int *deflated_size) {
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(DEFLATE_LEVEL);
    if (!compressor) return NULL;
    size_t room = libdeflate_zlib_compress_bound(compressor, (size_t)size);
    unsigned char *deflated = luar_allocate(room, 1);
    if (deflated)
        *deflated_size = (int)libdeflate_zlib_compress(compressor, data, (size_t)size, deflated, room);
    libdeflate_free_compressor(compressor);
    return deflated;
}

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBIW_ZLIB_COMPRESS(data, size, deflated_size, quality)                                              \
    ((void)(quality), deflate(data, size, deflated_size))
#define STBIW_CRC32(data, size) libdeflate_crc32(0, data, (size_t)(size))
#define STBIW_MALLOC(size) luar_allocate((size_t)(size), 1)
#define STBIW_FREE luar_free
#define STBIW_REALLOC unused /* only stb's own compressor grows a block */
#include <stb/stb_image_write.h>

/* Trying all five filters on each row takes longer than compressing. This copy of stb is private to the file.
 */
__attribute__((constructor)) static void choose_filter(void) { stbi_write_force_png_filter = FILTER_UP; }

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

static void finish(sink *to, bool encoded, void *pixels) {
    flush(to);
    luar_free(pixels);
    if (!encoded) to->output->failure = ENOMEM;
}

/* Whether every alpha rounds to 255. */
static bool is_opaque(const luar_image *image) {
    for (size_t i = 0; i < image_pixel_count(image); i++)
        if (!(image->rgba[4 * i + 3] >= 254.5F / 255)) return false;
    return true;
}

static uint8_t *to_bytes(const luar_image *image, int channels, luar_isa isa) {
    uint8_t *bytes = luar_allocate(image_pixel_count(image), (size_t)channels);
    if (bytes) luar_image_show(image, 0, image_pixel_count(image), channels, bytes, isa);
    return bytes;
}

void luar_write_png(const luar_image *image, luar_output *output, luar_effort effort) {
    sink to = {.output = output};
    int channels = is_opaque(image) ? 3 : 4;
    uint8_t *bytes = to_bytes(image, channels, effort.isa);
    finish(&to,
           bytes && stbi_write_png_to_func(collect, &to, image->width, image->height, channels, bytes, 0),
           bytes);
}

void luar_write_jpeg(const luar_image *image, luar_output *output, luar_effort effort) {
    sink to = {.output = output};
    uint8_t *bytes = to_bytes(image, 3, effort.isa);
    finish(&to,
           bytes && stbi_write_jpg_to_func(collect, &to, image->width, image->height, 3, bytes, JPEG_QUALITY),
           bytes);
}

void luar_write_hdr(const luar_image *image, luar_output *output, luar_effort effort) {
    (void)effort;
    sink to = {.output = output};
    size_t count = image_pixel_count(image);
    float *rgb = luar_allocate(count, sizeof(float[3]));
    if (rgb) image_flatten(image->rgba, count, rgb);
    /* The format has no negative numbers, infinity or NaN. */
    for (size_t i = 0; rgb && i < 3 * count; i++) rgb[i] = rgb[i] > 1e38F ? 1e38F : rgb[i] > 0 ? rgb[i] : 0;
    finish(&to, rgb && stbi_write_hdr_to_func(collect, &to, image->width, image->height, 3, rgb), rgb);
}
