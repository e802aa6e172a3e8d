/* Undoes PNG's filters. A pixel depends on those to its left and above it, so a vector holds one pixel from
 * each of four rows, and each row runs one pixel behind the row above. */
#include "formats/images/png_filter.h"
#include "formats/images/png_paeth.h"

#include <string.h>

#define SPECIALIZED static inline __attribute__((always_inline))
#define EACH_ROW(k) _Pragma("GCC unroll 4") for (size_t k = 0; k < ROWS; k++)

typedef uint32_t pixels __attribute__((vector_size(sizeof(bytes))));

enum { ROWS = sizeof(pixels) / sizeof(uint32_t) };
enum { NONE, LEFT, UP, AVERAGE, PAETH };

typedef struct row_group {
    uint8_t *to;
    const uint8_t *from, *above; /* the first row's filter, and the pixels before the group or NULL */
    size_t width, rows;
    pixels filters;
} row_group;

/* Bytes past the pixel's channels are carried along, and never stored. */
SPECIALIZED uint32_t load_pixel(const uint8_t *from) {
    uint32_t word = 0;
    memcpy(&word, from, sizeof word);
    return word;
}

SPECIALIZED bytes predict(pixels filters, bytes left, bytes up, bytes corner) {
    bytes average = (left & up) + ((left ^ up) >> 1);
    return (left & (bytes)(filters == LEFT)) | (up & (bytes)(filters == UP)) |
           (average & (bytes)(filters == AVERAGE)) | (paeth(left, up, corner) & (bytes)(filters == PAETH));
}

SPECIALIZED void unfilter_group(row_group group, size_t channels) {
    size_t length = group.width * channels;
    pixels left = {0}, corner = {0};
    for (size_t x = 0; x < group.width + ROWS - 1; x++) {
        uint32_t words[ROWS];
        EACH_ROW(k) {
            bool is_inside = k < group.rows && x - k < group.width;
            words[k] = is_inside ? load_pixel(group.from + k * (1 + length) + 1 + (x - k) * channels) : 0;
        }
        uint32_t above = group.above && x < group.width ? load_pixel(group.above + x * channels) : 0;
        pixels up = (pixels){0, left[0], left[1], left[2]} | (pixels){above};
        left = (pixels)((bytes)(pixels){words[0], words[1], words[2], words[3]} +
                        predict(group.filters, (bytes)left, (bytes)up, (bytes)corner));
        corner = up;
        EACH_ROW(k) {
            uint32_t word = left[k];
            if (k < group.rows && x - k < group.width)
                memcpy(group.to + k * length + (x - k) * channels, &word, channels);
        }
    }
}

size_t luar_png_unfilter_lead(size_t length) { return ROWS * length; }

bool luar_png_unfilter(uint8_t *block, size_t width, size_t height, size_t channels) {
    size_t length = width * channels;
    for (size_t y = 0; y < height; y += ROWS) {
        uint8_t *to = block + y * length;
        row_group group = {to, block + luar_png_unfilter_lead(length) + y * (1 + length),
                           y > 0 ? to - length : NULL, width, .rows = height - y < ROWS ? height - y : ROWS};
        for (size_t k = 0; k < group.rows; k++) {
            group.filters[k] = group.from[k * (1 + length)];
            if (group.filters[k] > PAETH) return false;
        }
        switch (channels) {
        case 1: unfilter_group(group, 1); break;
        case 2: unfilter_group(group, 2); break;
        case 3: unfilter_group(group, 3); break;
        default: unfilter_group(group, 4);
        }
    }
    return true;
}
