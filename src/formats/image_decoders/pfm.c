/* PFM: "PF" (or "Pf" for grey), a width, a height and a scale that is negative for little-endian. Floats
 * follow, bottom row first. The scale's size is only a unit, and is not applied. */
#include "base/memory.h"
#include "formats/image_decoders/decoders.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_HEADER = 128 };

#define BLANKS " \t\r\n"

bool luar_is_pfm(const char *file, size_t size) {
    return size > 2 && file[0] == 'P' && (file[1] == 'F' || file[1] == 'f');
}

static float read_float(const char *bytes, bool big_endian) {
    uint32_t bits = 0;
    memcpy(&bits, bytes, sizeof bits);
    if (big_endian) bits = __builtin_bswap32(bits);
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return finite_level(value);
}

static void read_pixels(luar_image *image, const char *bytes, size_t channels, bool big_endian) {
    size_t width = (size_t)image->width, step = channels == 3 ? sizeof(float) : 0;
    for (size_t row = (size_t)image->height; row-- > 0;) {
        float *pixel = image->rgba + 4 * width * row;
        for (size_t x = 0; x < width; x++, pixel += 4, bytes += channels * sizeof(float)) {
            for (size_t i = 0; i < 3; i++) pixel[i] = read_float(bytes + i * step, big_endian);
            pixel[3] = 1;
        }
    }
}

bool luar_decode_pfm(luar_image *image, const char *file, size_t size, luar_error *error) {
    char header[LONGEST_HEADER + 1] = "", *at = header + 2;
    memcpy(header, file, size < LONGEST_HEADER ? size : LONGEST_HEADER);
    long long width = strtoll(at, &at, 10), height = strtoll(at, &at, 10);
    at += strspn(at, BLANKS);
    bool big_endian = *at != '-';
    size_t scale_length = strspn(at, "0123456789+-.eE");
    at += scale_length;
    if (scale_length == 0 || strspn(at, BLANKS) == 0) return luar_fail(error, "its PFM header is damaged");
    if (!luar_check_image_size(width, height, error)) return false;

    /* One blank ends the header, or two if it has Windows line ends and the file is that much longer. */
    size_t channels = file[1] == 'F' ? 3 : 1, count = (size_t)(width * height);
    size_t bytes = count * channels * sizeof(float), earliest = (size_t)(at + 1 - header);
    if (size < earliest + bytes) return luar_fail(error, "the file ends too soon");
    size_t start = earliest + (at[0] == '\r' && at[1] == '\n' && size > earliest + bytes);
    if (size > start + bytes) return luar_fail(error, "the file is longer than its header says");

    *image = (luar_image){.width = (int)width, .height = (int)height};
    image->rgba = luar_allocate(count, sizeof(float[4]));
    if (!image->rgba) return luar_out_of_memory(error);
    read_pixels(image, file + start, channels, big_endian);
    return true;
}
