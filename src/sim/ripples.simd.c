#include "sim/ripples.h"

#include "math/simd.h"

/* Lower heights become zero, long before they could dwindle to denormals and slow the processor down. */
#define STILL 1e-20F

ripple_filter filter_ripples KERNEL(filter_ripples);

INLINE vfloat beside(const float *cells) { return vload(cells - 1) + vload(cells + 1); }

void filter_ripples(const luar_ripples *ripples) {
    const luar_ripples r = *ripples;
    for (int row = 0; row < r.size; row++) {
        const float *now = r.now + row * r.pitch, *above = now - r.pitch, *below = now + r.pitch;
        float *before = r.before + row * r.pitch, freedom = r.freedom[row];
        for (int i = 0; i < r.size; i += LANES) {
            vfloat height = vload(now + i);
            vfloat change = r.by_sides * (beside(now + i) + (vload(above + i) + vload(below + i))) +
                            r.by_corners * (beside(above + i) + beside(below + i)) +
                            (r.by_now * height + r.by_before * vload(before + i));
            height += freedom * vload(r.freedom + i) * change;
            vstore(before + i, vselect(vless(vabs(height), STILL), 0, height));
        }
    }
}
