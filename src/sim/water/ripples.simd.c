#include "sim/water/ripples.h"

#include "math/simd.h"

/* Lower heights become zero, long before they could dwindle to denormals and slow the processor down. */
#define STILL 1e-20F

ripple_filter filter_ripples KERNEL(filter_ripples);

/* A vector of columns in several rows, which share the loads that straddle cache lines. */
INLINE void filter_band(const luar_ripples *r, int first_row, int column) {
    const float *now = r->now + first_row * r->pitch + column;
    float *before = r->before + first_row * r->pitch + column;
    vfloat heights[LUAR_RIPPLE_BAND + 2], beside[LUAR_RIPPLE_BAND + 2],
        mobility = vload(r->mobility + column);
#pragma GCC unroll 8
    for (int i = 0; i < LUAR_RIPPLE_BAND + 2; i++) {
        const float *cells = now + (i - 1) * r->pitch;
        heights[i] = vload(cells);
        beside[i] = vload(cells - 1) + vload(cells + 1);
    }
#pragma GCC unroll 8
    for (int i = 0; i < LUAR_RIPPLE_BAND; i++, before += r->pitch) {
        vfloat change = r->by_sides * (beside[i + 1] + (heights[i] + heights[i + 2])) +
                        r->by_corners * (beside[i] + beside[i + 2]) + r->by_now * heights[i + 1] +
                        r->by_before * vload(before);
        vfloat height = heights[i + 1] + r->mobility[first_row + i] * mobility * change;
        vstore(before, vselect(vless(vabs(height), STILL), 0, height));
    }
}

/* Rows and columns past the last have no mobility, and so stay zero. */
void filter_ripples(const luar_ripples *ripples) {
    const luar_ripples r = *ripples;
    for (int row = 0; row < r.size; row += LUAR_RIPPLE_BAND)
        for (int column = 0; column < r.size; column += LANES) filter_band(&r, row, column);
}
