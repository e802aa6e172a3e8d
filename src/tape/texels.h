/* How a texture's texels are stored: in no more bits or channels than its file had. */
#ifndef LUAR_TEXELS_H
#define LUAR_TEXELS_H
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef enum luar_texel_type {
    LUAR_TEXEL_BYTE,  /* codes of 8 bits */
    LUAR_TEXEL_SHORT, /* codes of 16 bits */
    LUAR_TEXEL_HALF,  /* always finite */
    LUAR_TEXEL_FLOAT, /* always four channels */
} luar_texel_type;

typedef struct luar_texels {
    void *values; /* from luar_allocate, channel after channel; not premultiplied */
    luar_texel_type type;
    int channels;  /* 1 for grey or 3 for colour, and one more for alpha */
    float *levels; /* the linear value of each code, in all channels but alpha */
    bool is_srgb;  /* else the levels are evenly spaced, or there are none */
} luar_texels;

#define LUAR_LARGEST_HALF 65504.0F
enum { HALF_SIGN = 0x8000, HALF_LEAST_NORMAL = 0x400, HALF_SHIFT = 13, HALF_REBIAS = (127 - 15) << 23 };

static inline bool texels_have_alpha(const luar_texels *texels) { return texels->channels % 2 == 0; }
static inline int largest_code(luar_texel_type type) { return type == LUAR_TEXEL_BYTE ? 255 : 65535; }

static inline size_t texel_size(const luar_texels *texels) {
    return (size_t)texels->channels * (texels->type == LUAR_TEXEL_BYTE    ? 1
                                       : texels->type == LUAR_TEXEL_FLOAT ? 4
                                                                          : 2);
}

static inline float float_of_half(uint16_t half) {
    uint32_t magnitude = half & (HALF_SIGN - 1U), bits = (magnitude << HALF_SHIFT) + HALF_REBIAS;
    float value = (float)magnitude * 0x1p-24F;
    if (magnitude >= HALF_LEAST_NORMAL) memcpy(&value, &bits, sizeof value);
    return half & HALF_SIGN ? -value : value;
}

/* The nearest finite half. */
static inline uint16_t half_of_float(float value) {
    float size = fabsf(value) < LUAR_LARGEST_HALF ? fabsf(value) : LUAR_LARGEST_HALF;
    uint32_t bits = 0;
    memcpy(&bits, &size, sizeof bits);
    uint32_t magnitude = size < 0x1p-14F ? (uint32_t)(size * 0x1p25F + 1) / 2
                                         : (bits - HALF_REBIAS + (1U << (HALF_SHIFT - 1))) >> HALF_SHIFT;
    return (uint16_t)(magnitude | (signbit(value) ? HALF_SIGN : 0));
}

/* Of a texture of codes: one channel of a texel, as it was stored. */
static inline int texel_code(const luar_texels *texels, size_t texel, int channel) {
    size_t at = texel * (size_t)texels->channels + (size_t)channel;
    return texels->type == LUAR_TEXEL_BYTE ? ((const uint8_t *)texels->values)[at]
                                           : ((const uint16_t *)texels->values)[at];
}

/* The linear value of one channel of a texel. */
static inline float texel_channel(const luar_texels *texels, size_t texel, int channel) {
    size_t at = texel * (size_t)texels->channels + (size_t)channel;
    if (texels->type == LUAR_TEXEL_FLOAT) return ((const float *)texels->values)[at];
    if (texels->type == LUAR_TEXEL_HALF) return float_of_half(((const uint16_t *)texels->values)[at]);
    int code = texel_code(texels, texel, channel);
    bool is_alpha = texels_have_alpha(texels) && channel == texels->channels - 1;
    return is_alpha ? (float)code / (float)largest_code(texels->type) : texels->levels[code];
}

static inline void texel_rgba(const luar_texels *texels, size_t texel, float rgba[4]) {
    for (int i = 0; i < 3; i++) rgba[i] = texel_channel(texels, texel, texels->channels < 3 ? 0 : i);
    rgba[3] = texels_have_alpha(texels) ? texel_channel(texels, texel, texels->channels - 1) : 1;
}

/* The colour of a transparent texel shows only where all that are averaged with it are transparent too. */
#define LUAR_LEAST_TEXEL_WEIGHT 0x1p-20F
#endif
