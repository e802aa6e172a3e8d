#include "base/workers.h"

#include "base/allowance.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

enum { STACK_BYTES = 8 << 20 }; /* some systems give a thread far less than the main one */

typedef struct shared_work {
    luar_job *job;
    void *context;
    size_t count;
    luar_allowance *allowance;
    atomic_size_t next_job;
    atomic_int next_worker;
    atomic_bool stopped;
} shared_work;

static void work(shared_work *crew, int worker) {
    while (!crew->stopped) {
        size_t index = crew->next_job++;
        if (index >= crew->count) return;
        if (!crew->job(crew->context, index, worker)) crew->stopped = true;
    }
}

static void *start_worker(void *argument) {
    shared_work *crew = argument;
    luar_allowance_adopt(crew->allowance);
    work(crew, crew->next_worker++);
    return NULL;
}

bool luar_run_jobs(luar_job *job, void *context, size_t count, int threads) {
    shared_work crew = {
        .job = job, .context = context, .count = count, .allowance = luar_allowance_now(), .next_worker = 1};
    threads = luar_allowance_threads(crew.allowance, threads);
    pthread_t helpers[LUAR_MAX_THREADS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int started = 0;
    /* A thread that cannot start only leaves more for the others. */
    while (started + 1 < threads && started + 1 < LUAR_MAX_THREADS && (size_t)started + 1 < count &&
           pthread_create(&helpers[started], &attributes, start_worker, &crew) == 0)
        started++;
    pthread_attr_destroy(&attributes);
    work(&crew, 0);
    while (started > 0) pthread_join(helpers[--started], NULL);
    return !crew.stopped;
}

int luar_core_count(void) {
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) cores = CPU_COUNT(&allowed);
#endif
    return cores < 1 ? 1 : cores > LUAR_MAX_THREADS ? LUAR_MAX_THREADS : (int)cores;
}

double luar_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
