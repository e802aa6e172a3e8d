/* A sum of plane waves that repeats with the grid. Each is split into products of a term for the column and
 * one for the row, so that a height costs no sines. */
#ifndef LUAR_WATER_SWELL_H
#define LUAR_WATER_SWELL_H
#include "sim/water/ripples.h"

enum { LUAR_SWELL_WAVES = 20, LUAR_SWELL_TERMS = 2 * LUAR_SWELL_WAVES };

typedef struct luar_wave {
    int across, down; /* cycles over the grid */
    double height, frequency;
    float sine, cosine; /* of its phase, times its height */
} luar_wave;

typedef struct luar_swell {
    luar_wave waves[LUAR_SWELL_WAVES];
    ptrdiff_t pitch;
    float *columns, *rows; /* for each term, a row that begins at place -1 */
} luar_swell;

/* The height is the root of the mean square. The wavelength, in cells, is the longest, which moves at `speed`
 * cells a second. Returns false when memory runs out. */
bool luar_swell_create(luar_swell *swell, int size, double height, double wavelength, double speed);
void luar_swell_free(luar_swell *swell);
void luar_swell_set_time(luar_swell *swell, double seconds);
/* Rows and columns run from -1 to size + 1. A height is the sum of each weight times its column term. */
void luar_swell_weights(const luar_swell *swell, int row, float weights[LUAR_SWELL_TERMS]);
static inline const float *swell_terms(const luar_swell *swell, int term) {
    return swell->columns + term * swell->pitch + 1;
}
#endif
