/* Tries three filters at once, and takes the one that leaves most zeros, as runs are what compress. */
#include "formats/images/png_filter.h"

#include "formats/images/png_paeth.h"

typedef uint16_t counters __attribute__((vector_size(16)));

enum { LEFT, UP, PAETH, FILTERS };
static const uint8_t FILTER_NUMBERS[FILTERS] = {1, 2, 4};

static bytes load(const uint8_t *from) { return *(const bytes *)from; }

static size_t row_room(size_t length) { return 1 + length + sizeof(bytes); }
size_t luar_png_filter_room(size_t length) { return FILTERS * row_room(length); }

static size_t total(counters counts) {
    size_t sum = 0;
    for (size_t i = 0; i < sizeof counts / sizeof counts[0]; i++) sum += counts[i];
    return sum;
}

uint8_t *luar_png_filter(const uint8_t *pixels, const uint8_t *above, size_t length, size_t channels,
                         uint8_t *room) {
    int usable = above ? FILTERS : LEFT + 1;
    if (!above) above = pixels;
    uint8_t *rows[FILTERS];
    for (int filter = 0; filter < FILTERS; filter++) {
        rows[filter] = room + (size_t)filter * row_room(length);
        *rows[filter]++ = FILTER_NUMBERS[filter];
        for (size_t i = 0; i < channels; i++)
            rows[filter][i] = (uint8_t)(pixels[i] - (filter == LEFT ? 0 : above[i]));
    }
    counters zeros[FILTERS] = {{0}};
    for (size_t i = channels; i < length; i += sizeof(bytes)) {
        bytes left = load(pixels + i - channels), up = load(above + i);
        bytes predictions[FILTERS] = {left, up, paeth(left, up, load(above + i - channels))};
        uint8_t counts = i + sizeof(bytes) <= length; /* the last may run over the row's end */
#pragma GCC unroll 3
        for (int filter = 0; filter < FILTERS; filter++) {
            bytes residual = *(bytes *)(rows[filter] + i) = load(pixels + i) - predictions[filter];
            counters pairs = (counters)((bytes)(residual == 0) & counts);
            zeros[filter] += (pairs & 1) + (pairs >> 8);
        }
    }
    int best = LEFT;
    for (int filter = 1; filter < usable; filter++)
        best = total(zeros[filter]) > total(zeros[best]) ? filter : best;
    return rows[best] - 1;
}
