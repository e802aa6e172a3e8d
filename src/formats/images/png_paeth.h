/* PNG's Paeth predictor, on sixteen bytes at once. */
#ifndef LUAR_PNG_PAETH_H
#define LUAR_PNG_PAETH_H
#include <stdint.h>

typedef uint8_t bytes __attribute__((vector_size(16), aligned(1), may_alias));

static inline bytes choose(bytes mask, bytes a, bytes b) { return (a & mask) | (b & ~mask); }
static inline bytes distance(bytes a, bytes b) { return choose((bytes)(a >= b), a - b, b - a); }

/* Whichever is nearest to left + up - corner. That lies further from the corner than from either of the
 * others, unless they are on opposite sides of it. */
static inline bytes paeth(bytes left, bytes up, bytes corner) {
    bytes to_left = distance(up, corner), to_up = distance(left, corner);
    bytes to_corner = distance(to_left, to_up) | (bytes)((up >= corner) == (left >= corner));
    return choose((bytes)((to_corner >= to_left) & (to_up >= to_left)), left,
                  choose((bytes)(to_corner >= to_up), up, corner));
}
#endif
