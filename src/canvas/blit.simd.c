#include "canvas/blit.h"
#include "math/simd.h"

#include <string.h>

luar_row_stretcher stretch_row KERNEL(stretch_row);
luar_row_mixer mix_rows KERNEL(mix_rows);

typedef uint16_t vhalves __attribute__((vector_size(4 * LANES)));

/* Each 16-bit half holds two channels, which are mixed one after the other. */
INLINE vint mix_pixels(vint first, vint second, vint weight) {
    vhalves a = (vhalves)first, b = (vhalves)second, of_b = (vhalves)(weight | weight << 16),
            of_a = 256 - of_b;
    vhalves low = (a & 255) * of_a + (b & 255) * of_b + 128, high = (a >> 8) * of_a + (b >> 8) * of_b + 128;
    return (vint)(low >> 8 | (high & 0xFF00));
}

INLINE void store_some(void *row, int x, int width, vint pixels) {
    if (x + LANES <= width)
        vint_store((uint32_t *)row + x, pixels);
    else
        memcpy((uint32_t *)row + x, &pixels, 4 * (size_t)(width - x));
}

/* Since it never shrinks, one vector of the source holds all that a vector of the result needs. */
void stretch_row(const uint32_t *from, int from_width, uint32_t *to, int width) {
    float step = (float)from_width / (float)width;
    for (int x = 0; x < width; x += LANES) {
        vfloat place = vclamp((vto_float(vlane_numbers() + x) + 0.5F) * step - 0.5F, 0.0F, from_width - 1.0F);
        vint left = vtruncate(place), lane = left - left[0];
        vint a = (vint)vpermute(vload(from + left[0]), lane),
             b = (vint)vpermute(vload(from + left[0] + 1), lane);
        store_some(to, x, width, mix_pixels(a, b, vtruncate((place - vto_float(left)) * 256)));
    }
}

void mix_rows(const void *a, const void *b, int weight_of_b, void *to, int width) {
    for (int x = 0; x < width; x += LANES) {
        vint first = vint_load((const uint32_t *)a + x), second = vint_load((const uint32_t *)b + x);
        store_some(to, x, width, mix_pixels(first, second, wide_int(weight_of_b)));
    }
}
