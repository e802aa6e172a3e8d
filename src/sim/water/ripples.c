#include "sim/water/ripples.h"

#include "base/memory.h"

#include <math.h>

KERNEL_BUILDS(ripple_filter, filter_ripples);

bool luar_ripples_create(luar_ripples *ripples, int size) {
    ptrdiff_t pitch = pitch_for(size), buffer = (size + LUAR_RIPPLE_BAND + 1) * pitch;
    float *block = luar_allocate_zeroed((size_t)(pitch + 2 * buffer), sizeof *block);
    if (block)
        *ripples = (luar_ripples){size,
                                  pitch,
                                  .now = block + 2 * pitch,
                                  .before = block + 2 * pitch + buffer,
                                  .mobility = block,
                                  .block = block};
    return block != NULL;
}

void luar_ripples_free(luar_ripples *ripples) {
    luar_free(ripples->block);
    *ripples = (luar_ripples){0};
}

/* The damping rises gradually, since a sudden change would itself reflect. */
static void set_absorbing_border(luar_ripples *ripples, double speed) {
    int border = border_of(ripples->size);
    for (int i = 0; i < ripples->size; i++) {
        double inward = fmin(i, ripples->size - 1 - i), into = inward < border ? 1 - inward / border : 0;
        ripples->mobility[i] = (float)(into > 0 ? 1 - fmin(14 * speed / border, 0.5) * into * into : 1);
    }
}

/* The Laplacian takes in the corners too, which keeps rings round. */
void luar_ripples_tune(luar_ripples *ripples, double speed, double damping, double relaxation) {
    double kept = exp(-2 * damping), gain = (1 + kept) / 2, spread = gain * speed * speed / 6;
    ripples->by_sides = (float)(4 * spread);
    ripples->by_corners = (float)spread;
    ripples->by_now = (float)(kept - 20 * spread - gain * relaxation * relaxation);
    ripples->by_before = (float)-kept;
    set_absorbing_border(ripples, speed);
}

void luar_ripples_tick(luar_ripples *ripples, luar_isa isa) {
    filter_ripples_builds[isa](ripples);
    float *next = ripples->before;
    ripples->before = ripples->now;
    ripples->now = next;
}
