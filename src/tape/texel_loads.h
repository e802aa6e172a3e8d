/* Loads a texel for each lane, and decodes it to linear floats. */
#ifndef LUAR_TEXEL_LOADS_H
#define LUAR_TEXEL_LOADS_H
#include "math/simd.h"
#include "tape/texels.h"

INLINE vfloat floats_of_halves(vint halves) {
    vint magnitude = halves & (HALF_SIGN - 1);
    vfloat size = vselect(vint_less(magnitude, HALF_LEAST_NORMAL), vto_float(magnitude) * 0x1p-24F,
                          (vfloat)((magnitude << HALF_SHIFT) + HALF_REBIAS));
    return vcopysign(size, (vfloat)((vuint)halves << 16));
}

INLINE vfloat decode_color(const luar_texels *texels, vint code) {
    return texels->type == LUAR_TEXEL_HALF ? floats_of_halves(code) : vgather(texels->levels, code);
}

INLINE vfloat decode_alpha(const luar_texels *texels, vint code) {
    return texels->type == LUAR_TEXEL_HALF ? floats_of_halves(code)
                                           : vto_float(code) / (float)largest_code(texels->type);
}

/* Whole words are read, which may reach into the spare bytes at the end of the block. */
INLINE vrecord load_texels(const luar_texels *texels, vint index) {
    if (texels->type == LUAR_TEXEL_FLOAT) {
        uint32_t indices[LANES];
        vint_store(indices, index);
        return vload_records(texels->values, 4 * sizeof(float), indices);
    }
    bool has_color = texels->channels >= 3;
    vint first = index * texels->channels, codes[4];
    if (texels->type == LUAR_TEXEL_BYTE) {
        vint word = vint_gather_packed(texels->values, first, 1);
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) codes[i] = word >> 8 * i & 0xFF;
    } else {
        vint low = vint_gather_packed(texels->values, first, 2);
        vint high = has_color ? vint_gather_packed(texels->values, first + 2, 2) : low;
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) codes[i] = (i < 2 ? low : high) >> i % 2 * 16 & 0xFFFF;
    }
    vfloat red = decode_color(texels, codes[0]);
    vfloat alpha =
        texels_have_alpha(texels) ? decode_alpha(texels, has_color ? codes[3] : codes[1]) : wide(1);
    if (!has_color) return (vrecord){red, red, red, alpha};
    return (vrecord){red, decode_color(texels, codes[1]), decode_color(texels, codes[2]), alpha};
}
#endif
