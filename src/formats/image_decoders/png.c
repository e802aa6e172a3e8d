/* The PNG files that textures mostly are: 8 bits a channel, with no palette, colour key or interlacing.
 * With libdeflate, they are read about three times as fast as by stb. */
#include "base/memory.h"
#include "formats/image_decoders/decoders.h"
#include "formats/images/png_filter.h"

#include <libdeflate.h>

static const char SIGNATURE[] = "\x89PNG\r\n\x1A\n\0\0\0\rIHDR";
enum { FIRST_CHUNK = 8, DEPTH = 24, COLOR_TYPE = 25, INTERLACE = 28, CHUNK_FRAME = 12, ZLIB_HEADER = 2 };

static size_t number_at(const uint8_t *at) {
    return (size_t)at[0] << 24 | (size_t)at[1] << 16 | (size_t)at[2] << 8 | at[3];
}

static bool is_named(const uint8_t *chunk, const char *name) { return memcmp(chunk + 4, name, 4) == 0; }

/* Joins the data of the IDAT chunks, and gives its size. That is 0 if the file is not for this decoder. */
static size_t join_data(const uint8_t *file, size_t size, uint8_t *data) {
    size_t joined = 0;
    for (size_t at = FIRST_CHUNK; size - at >= CHUNK_FRAME;) {
        const uint8_t *chunk = file + at;
        size_t length = number_at(chunk);
        if (length > size - at - CHUNK_FRAME || is_named(chunk, "tRNS")) break;
        if (is_named(chunk, "IEND")) return joined;
        if (is_named(chunk, "IDAT")) {
            memcpy(data + joined, chunk + 8, length);
            joined += length;
        }
        at += length + CHUNK_FRAME;
    }
    return 0;
}

static bool inflate_rows(const uint8_t *file, size_t size, uint8_t *rows, size_t rows_size) {
    uint8_t *data = luar_allocate(size, 1);
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    size_t joined = data && inflater ? join_data(file, size, data) : 0;
    bool ok = joined > ZLIB_HEADER &&
              libdeflate_deflate_decompress(inflater, data + ZLIB_HEADER, joined - ZLIB_HEADER, rows,
                                            rows_size, NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    luar_free(data);
    return ok;
}

bool luar_try_png(luar_texels *texels, const luar_image *image, const uint8_t *file, size_t size) {
    static const int CHANNELS[256] = {[0] = 1, [2] = 3, [4] = 2, [6] = 4};
    if (size <= INTERLACE || memcmp(file, SIGNATURE, sizeof SIGNATURE - 1) != 0 || file[DEPTH] != 8 ||
        !CHANNELS[file[COLOR_TYPE]] || file[INTERLACE])
        return false;
    int channels = CHANNELS[file[COLOR_TYPE]];
    size_t length = (size_t)image->width * (size_t)channels, height = (size_t)image->height;
    /* The filtered rows lie a little way into the block, and the pixels overwrite them from its start. */
    size_t lead = luar_png_unfilter_lead(length);
    uint8_t *pixels = luar_allocate(lead + height * (1 + length), 1);
    if (!pixels || !inflate_rows(file, size, pixels + lead, height * (1 + length)) ||
        !luar_png_unfilter(pixels, (size_t)image->width, height, (size_t)channels)) {
        luar_free(pixels);
        return false;
    }
    *texels = (luar_texels){pixels, LUAR_TEXEL_BYTE, .channels = channels};
    return true;
}
