/* Runs numbered jobs on several threads. */
#ifndef LUAR_WORKERS_H
#define LUAR_WORKERS_H
#include <stdbool.h>
#include <stddef.h>

enum { LUAR_MAX_THREADS = 1024 };

/* Returns false to keep the jobs that have not begun from running. Worker 0 is the calling thread. */
typedef bool luar_job(void *context, size_t index, int worker);

int luar_core_count(void); /* the cores that this process may use */
/* Runs jobs 0 to count - 1, begun in that order, on at most `threads` threads. Returns whether all returned
 * true. */
bool luar_run_jobs(luar_job *job, void *context, size_t count, int threads);
/* The same, but while the calling thread waits for the others' last jobs, it calls `poll` every 20 ms. */
bool luar_run_jobs_polling(luar_job *job, void (*poll)(void *context), void *context, size_t count,
                           int threads);
double luar_clock(void); /* seconds, from an arbitrary start */
#endif
