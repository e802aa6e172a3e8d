/* The sRGB transfer function (IEC 61966-2-1). The kernels and luar.srgb use these constants. */
#ifndef LUAR_SRGB_H
#define LUAR_SRGB_H
#include "base/isa.h"

#include <math.h>
#include <stddef.h>
#include <stdint.h>

/* A straight line up to the knee, and a power curve above it. */
#define SRGB_SLOPE 12.92
#define SRGB_LINEAR_KNEE 0.0031308
#define SRGB_ENCODED_KNEE 0.04045
#define SRGB_OFFSET 0.055
#define SRGB_SCALE 1.055
#define SRGB_GAMMA 2.4

static inline double srgb_curve_base(double encoded) { return (encoded + SRGB_OFFSET) / SRGB_SCALE; }

static inline double srgb_to_linear(double encoded) {
    return encoded <= SRGB_ENCODED_KNEE ? encoded / SRGB_SLOPE : pow(srgb_curve_base(encoded), SRGB_GAMMA);
}

static inline void srgb_fill_table(float linear[256]) {
    for (int level = 0; level < 256; level++) linear[level] = (float)srgb_to_linear(level / 255.0);
}

/* The kernel of luar_image_to_bytes. */
typedef bool luar_srgb_encoder(const float *rgba, size_t count, int channels, uint8_t *bytes);
#endif
