/* Distributes a render's samples over the instants of an open shutter. The world is posed once for each.
 *
 * The first samples, and each later run that doubles their number, cover the shutter evenly, in an order that
 * keeps any part of the run even too. Where a run has fewer samples than there are instants, the pixels are
 * split into random subsets that see different instants, which turns ghost images into fine noise. */
#ifndef LUAR_SHUTTER_H
#define LUAR_SHUTTER_H
#include <stdint.h>

enum { LUAR_MOST_INSTANTS = 256 };

/* The pixels whose hash with `salt` leaves this remainder. All zeros is every pixel. */
typedef struct luar_pixel_subset {
    int32_t mask, remainder;
    uint32_t salt;
} luar_pixel_subset;

typedef struct luar_instant {
    double share; /* of the time for which the shutter is open */
    int samples;  /* how many in a row see it: a power of two */
    luar_pixel_subset subset;
} luar_instant;

/* The instant of one subset of the pixels for the sample of that number. `instants` is a power of two, and
 * `least` is how many samples every pixel gets. There are subset.mask + 1 subsets. */
luar_instant luar_instant_of(int instants, int least, int sample, int subset);
#endif
