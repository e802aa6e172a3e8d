/* How two pictures differ. Pixels are as far apart as their furthest channel, alpha included. Colours are
 * premultiplied first, so that what cannot be seen does not count, and NaN is infinitely far
 * from anything. */
#ifndef LUAR_COMPARISON_H
#define LUAR_COMPARISON_H
#include "formats/images/image.h"

typedef struct luar_comparison {
    size_t strays; /* how many pixels are further apart than the tolerance */
    float worst;   /* the greatest distance */
    int x, y;      /* where that is */
} luar_comparison;

/* All three images have one size. `difference` gets a dim grey copy of `a`, with the strays on it from red to
 * yellow as they get worse. */
luar_comparison luar_compare(const luar_image *a, const luar_image *b, float tolerance,
                             luar_image *difference);
#endif
