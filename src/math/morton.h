/* Morton order interleaves the bits of x and y, so that every run of 4^k numbers covers a square. */
#ifndef LUAR_MORTON_H
#define LUAR_MORTON_H
#include "math/simd.h"

INLINE vint even_bits(vint code) {
    code &= 0x55555555;
    code = (code | code >> 1) & 0x33333333;
    code = (code | code >> 2) & 0x0F0F0F0F;
    code = (code | code >> 4) & 0x00FF00FF;
    return (code | code >> 8) & 0xFFFF;
}

/* Undoes even_bits, for numbers under 256. */
INLINE vint spread_bits(vint x) {
    x = (x | x << 4) & 0x0F0F;
    x = (x | x << 2) & 0x3333;
    return (x | x << 1) & 0x5555;
}
#endif
