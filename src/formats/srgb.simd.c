/* Linear floats to sRGB bytes. A polynomial gives nearly every byte; the few values that it leaves too close
 * to halfway are settled in double precision, so every instruction set rounds exactly. */
#include "formats/srgb.h"
#include "formats/srgb_level.h"

#include <string.h>

luar_srgb_encoder encode_srgb KERNEL(encode_srgb);

static const float MARGIN = 0.001F; /* in steps of a byte; the polynomial is within 0.0006 */
static const float KNEE = (float)SRGB_LINEAR_KNEE;

/* Whether x encodes to at least `encoded`, comparing x^5 with u^12 in place of x with u^2.4. */
static bool reaches_color(double x, double encoded) {
    if (x <= KNEE) return SRGB_SLOPE * x >= encoded;
    double u = srgb_curve_base(encoded), u3 = u * u * u, u6 = u3 * u3;
    return x * x * x * x * x >= u6 * u6;
}

/* Rounds `level`, which runs from 0 to 255 and stands for x. */
INLINE vint round_level(vfloat level, vfloat x, bool is_color) {
    vint low = vtruncate(level + (0.5F - MARGIN)), high = vtruncate(level + (0.5F + MARGIN));
    unsigned borderline = vbits(vint_less(low, high));
    if (__builtin_expect(!borderline, 1)) return low;
    unsigned raised = 0;
    FOR_EACH_BIT (lane, borderline) {
        double halfway = (low[lane] + 0.5) / 255;
        raised |= (unsigned)(is_color ? reaches_color(x[lane], halfway) : x[lane] >= halfway) << lane;
    }
    return vint_select(vmask_of(raised), high, low);
}

INLINE vint color_byte(vfloat linear) {
    vfloat x = vclamp(linear, 0.0F, 1.0F);
    return round_level(srgb_level(x), x, true);
}

/* Gives each pixel as four bytes, and clears lanes of *opaque. */
INLINE vint encode_pixels(const float *rgba, int channels, vint *opaque) {
    static const uint32_t in_order[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    vrecord pixels = vload_records(rgba, sizeof(float[4]), in_order);
    vfloat alpha = vclamp(pixels.w, 0.0F, 1.0F), weight = vmax(alpha, channels == 3 ? 0.0F : 1.0F);
    vint alpha_byte = round_level(alpha * 255, alpha, false);
    *opaque &= alpha_byte;
    return color_byte(pixels.x * weight) | color_byte(pixels.y * weight) << 8 |
           color_byte(pixels.z * weight) << 16 | (vint)((vuint)alpha_byte << 24);
}

/* With three channels, this also overwrites the two bytes after the last pixel. */
INLINE void store_pixels(uint8_t *bytes, vint pixels, int channels) {
    if (channels == 4) {
        vint_store(bytes, pixels);
        return;
    }
    typedef uint64_t pairs __attribute__((vector_size(sizeof(vint))));
    pairs packed = ((pairs)pixels & 0xFFFFFF) | (pairs)pixels >> 32 << 24;
    uint64_t words[LANES / 2];
    memcpy(words, &packed, sizeof words);
#pragma GCC unroll 8
    for (size_t i = 0; i < LANES / 2; i++) memcpy(bytes + 6 * i, &words[i], 8);
}

/* Whether a vector of pixels is the same as the one before, as in a plain background. */
INLINE bool repeats(const float *rgba) {
    vint change = wide_int(0);
#pragma GCC unroll 4
    for (int i = 0; i < 4 * LANES; i += LANES)
        change |= (vint)vload(&rgba[i]) ^ (vint)vload(&rgba[i - 4 * LANES]);
    return vall(vint_equal(change, 0));
}

bool encode_srgb(const float *rgba, size_t count, int channels, uint8_t *bytes) {
    vint opaque = wide_int(255), pixels = opaque;
    for (const uint8_t *first = bytes; count > LANES;
         count -= LANES, rgba += (size_t)4 * LANES, bytes += (size_t)channels * LANES) {
        if (bytes == first || !repeats(rgba)) pixels = encode_pixels(rgba, channels, &opaque);
        store_pixels(bytes, pixels, channels);
    }

    float last_pixels[4 * LANES];
    uint8_t last_bytes[4 * LANES];
    for (size_t i = 0; i < (size_t)4 * LANES; i++) last_pixels[i] = i < 4 * count ? rgba[i] : 1;
    store_pixels(last_bytes, encode_pixels(last_pixels, channels, &opaque), channels);
    memcpy(bytes, last_bytes, count * (size_t)channels);
    return vall(vint_equal(opaque, 255));
}
