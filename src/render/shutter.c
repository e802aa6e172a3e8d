#include "render/shutter.h"

enum { MOST_SUBSETS = 8 }; /* each makes the waves of rays that much shorter */

static int floor_log2(int n) { return 31 - __builtin_clz((unsigned)n); }

/* Van der Corput's order of 2^bits strata. Flipping every other bit keeps a short run from being biased
 * early. */
static int stratum_of(int index, int bits) {
    int stratum = 0;
    for (int bit = 0; bit < bits; bit++) stratum = 2 * stratum + ((index >> bit ^ bit) & 1);
    return stratum;
}

luar_instant luar_instant_of(int instants, int least, int sample, int subset) {
    int first_run = 1 << floor_log2(least), run = sample < first_run ? first_run : 1 << floor_log2(sample);
    uint32_t salt = sample < first_run ? 0 : (uint32_t)run;
    int strata = run < instants ? run : instants, samples = run / strata;
    int subsets = instants / strata < MOST_SUBSETS ? instants / strata : MOST_SUBSETS;
    int place = stratum_of(sample / samples, floor_log2(strata)) * subsets + subset;
    return (luar_instant){(place + 0.5) / (strata * subsets), samples, {subsets - 1, subset, salt}};
}
