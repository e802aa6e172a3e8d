/* The two-buffer ripple filter: the wave equation on a square grid, measured in cells and ticks. */
#ifndef LUAR_WATER_RIPPLES_H
#define LUAR_WATER_RIPPLES_H
#include "base/isa.h"

#include <stddef.h>

enum { LUAR_RIPPLE_BAND = 4 };   /* rows that are filtered together */
#define LUAR_FASTEST_RIPPLE 0.75 /* cells a tick; the filter is stable up to 0.86 */

typedef struct luar_ripples {
    int size;
    ptrdiff_t pitch;
    float *now, *before; /* heights, with zeros all around them */
    float *mobility;     /* by row or column: 1, but less in the absorbing border */
    /* A tick's change in height is the sum of these times what they name. */
    float by_sides, by_corners, by_now, by_before;
    float *block;
} luar_ripples;

/* Rows of this many floats hold whole vectors of every width, and one to spare. */
static inline ptrdiff_t pitch_for(int size) { return (ptrdiff_t)((size + 15) / 16 + 1) * 16; }
static inline int border_of(int size) { return size / 8; }

/* All zeros is an empty grid, and may be freed. These begin still, and need tuning. */
bool luar_ripples_create(luar_ripples *ripples, int size);
void luar_ripples_free(luar_ripples *ripples);
/* Amplitudes fall by e^-damping each tick. Relaxation, under 0.5, is the angular frequency at which a raised
 * sheet of water would swing about its level. */
void luar_ripples_tune(luar_ripples *ripples, double speed, double damping, double relaxation);
void luar_ripples_tick(luar_ripples *ripples, luar_isa isa);

/* Writes the next heights over those `before`. */
typedef void ripple_filter(const luar_ripples *ripples);
#endif
