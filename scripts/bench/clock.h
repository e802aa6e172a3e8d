#ifndef BENCH_CLOCK_H
#define BENCH_CLOCK_H
#include <time.h>

static inline double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline double wall_seconds(void) { return seconds_on(CLOCK_MONOTONIC); }
static inline double thread_seconds(void) { return seconds_on(CLOCK_THREAD_CPUTIME_ID); }
#endif
