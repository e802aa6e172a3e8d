/* The sRGB transfer curve, between linear light and what a screen shows. */
#ifndef LUAR_SRGB_H
#define LUAR_SRGB_H
#include "base/isa.h"

#include <math.h>
#include <stddef.h>
#include <stdint.h>

static inline double srgb_to_linear(double shown) {
    return shown <= 0.04045 ? shown / 12.92 : pow((shown + 0.055) / 1.055, 2.4);
}

static inline void srgb_list_levels(float linear[256]) {
    for (int level = 0; level < 256; level++) linear[level] = (float)srgb_to_linear(level / 255.0);
}

/* The kernel of luar_image_to_bytes. */
typedef bool luar_srgb_encoder(const float *rgba, size_t count, int channels, uint8_t *bytes);
#endif
