#include "render/shutter.h"

enum { MOST_STRANDS = 8 }; /* each makes the waves of rays that much shorter */

static int whole_log2(int n) { return 31 - __builtin_clz((unsigned)n); }

/* Van der Corput's order of 2^bits strata. Flipping every other bit keeps a short run from leaning early. */
static int stratum_of(int turn, int bits) {
    int stratum = 0;
    for (int bit = 0; bit < bits; bit++) stratum = 2 * stratum + ((turn >> bit ^ bit) & 1);
    return stratum;
}

luar_instant luar_instant_of(int instants, int least, int sample, int strand) {
    int first_run = 1 << whole_log2(least), run = sample < first_run ? first_run : 1 << whole_log2(sample);
    uint32_t salt = sample < first_run ? 0 : (uint32_t)run;
    int strata = run < instants ? run : instants, samples = run / strata;
    int strands = instants / strata < MOST_STRANDS ? instants / strata : MOST_STRANDS;
    int place = stratum_of(sample / samples, whole_log2(strata)) * strands + strand;
    return (luar_instant){(place + 0.5) / (strata * strands), samples, {strands - 1, strand, salt}};
}
