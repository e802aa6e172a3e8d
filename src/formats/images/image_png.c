/* PNG. Each band is compressed by itself and ends on a whole byte, so that bands join into one stream. That
 * takes zlib, since libdeflate cannot leave a stream open. */
#include "base/memory.h"
#include "formats/images/image_writers.h"
#include "formats/images/png_filter.h"

#include <libdeflate.h>
#include <string.h>
#include <zlib.h>

enum { RGB = 2, RGBA = 6, PERCEPTUAL_INTENT = 0, FLUSH_BYTES = 16 };

static void *allocate(void *context, unsigned count, unsigned size) {
    (void)context;
    return luar_allocate(count, size);
}

static void release(void *context, void *block) {
    (void)context;
    luar_free(block);
}

static bool compress_band(z_stream *stream, const luar_encoder *encoder, luar_band *band) {
    size_t channels = (size_t)encoder->channels, length = (size_t)encoder->def.width * channels;
    size_t room = deflateBound(stream, (size_t)band->rows * (length + 1)) + FLUSH_BYTES;
    uint8_t *deflated = luar_allocate_sparse(room + luar_png_filter_room(length));
    if (!deflated) return false;

    stream->next_out = deflated;
    stream->avail_out = (unsigned)room;
    band->checksum = 1;
    for (int y = 0; y < band->rows; y++) {
        const uint8_t *pixels = band->pixels + (size_t)y * length;
        /* The band above may not be drawn yet. */
        uint8_t *row =
            luar_png_filter(pixels, y > 0 ? pixels - length : NULL, length, channels, deflated + room);
        band->checksum = libdeflate_adler32(band->checksum, row, length + 1);
        stream->next_in = row;
        stream->avail_in = (unsigned)length + 1;
        deflate(stream, y + 1 < band->rows ? Z_NO_FLUSH : Z_SYNC_FLUSH);
    }
    band->encoded_size = stream->total_out;
    band->encoded = luar_allocate(band->encoded_size, 1);
    if (band->encoded) memcpy(band->encoded, deflated, band->encoded_size);
    luar_free(deflated);
    return band->encoded;
}

/* After filtering, runs are nearly all the matches that a picture has. */
static bool encode(luar_encoder *encoder, luar_band *band) {
    z_stream stream = {.zalloc = allocate, .zfree = release};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, 8, Z_RLE) != Z_OK) return false;
    bool ok = compress_band(&stream, encoder, band);
    deflateEnd(&stream);
    return ok;
}

static void put_number(uint8_t *to, size_t number) {
    for (int i = 0; i < 4; i++) to[i] = (uint8_t)(number >> (24 - 8 * i));
}

static void write_chunk(luar_output *output, const char *name, const void *bytes, size_t count) {
    uint8_t head[8], tail[4];
    put_number(head, count);
    memcpy(head + 4, name, 4);
    put_number(tail, libdeflate_crc32(libdeflate_crc32(0, name, 4), bytes, count));
    luar_output_append(output, head, sizeof head);
    luar_output_append(output, bytes, count);
    luar_output_append(output, tail, sizeof tail);
}

/* Depths, normals and object numbers are data, which no reader should convert. */
static bool holds_colors(luar_tone_map tone_map) {
    return tone_map.kind != LUAR_TONE_MAP_DEPTH && tone_map.kind != LUAR_TONE_MAP_NORMALS &&
           tone_map.kind != LUAR_TONE_MAP_IDS;
}

static bool finish(luar_encoder *encoder) {
    luar_output *output = &encoder->output;
    uint8_t header[13] = {[8] = 8, [9] = encoder->channels == 4 ? RGBA : RGB};
    put_number(header, (size_t)encoder->def.width);
    put_number(header + 4, (size_t)encoder->def.height);
    luar_output_append(output, "\x89PNG\r\n\x1A\n", 8);
    write_chunk(output, "IHDR", header, sizeof header);
    if (holds_colors(encoder->def.tone_map)) write_chunk(output, "sRGB", &(uint8_t){PERCEPTUAL_INTENT}, 1);
    write_chunk(output, "IDAT", "\x78\x01", 2); /* how a zlib stream begins */
    uLong checksum = 1;
    for (const luar_band *band = encoder->bands; band < encoder->bands + encoder->band_count; band++) {
        write_chunk(output, "IDAT", band->encoded, band->encoded_size);
        z_off_t filtered_size = (z_off_t)band->rows * (encoder->def.width * encoder->channels + 1);
        checksum = adler32_combine(checksum, band->checksum, filtered_size);
    }
    uint8_t end[6] = {3, 0}; /* an empty last block, and the checksum */
    put_number(end + 2, checksum);
    write_chunk(output, "IDAT", end, sizeof end);
    write_chunk(output, "IEND", "", 0);
    return true;
}

const luar_byte_format luar_png_format = {.has_alpha = true, .encode = encode, .finish = finish};
