/* The rays of a picture, in the order and batches that the renderer traces them in. */
#ifndef BENCH_WAVES_H
#define BENCH_WAVES_H
#include "compare.h"
#include "trace/trace.h"

typedef struct wave {
    ray rays[WAVE_VECTORS + 1]; /* appending needs a spare */
} wave;

typedef struct wave_list {
    wave *items; /* for luar_free */
    int count;
} wave_list;

/* Eye rays; from their hits, shadow rays to the lamp; and one cosine-weighted bounce. */
void make_waves(const comparison_def *def, tracer *t, wave_list lists[RAY_KINDS]) KERNEL(make_waves);
#endif
