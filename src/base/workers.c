#include "base/workers.h"

#include "base/allowance.h"
#include "base/stop.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

enum { STACK_BYTES = 8 << 20 }; /* some systems give a thread far less than the main one */

enum { POLL_NANOSECONDS = 20000000, NANOSECONDS_PER_SECOND = 1000000000 };

typedef struct shared_work {
    luar_job *job;
    void *context;
    size_t count;
    luar_allowance *allowance;
    const atomic_bool *stop_flag;
    atomic_size_t next_job;
    atomic_int next_worker;
    atomic_bool stopped;
    pthread_mutex_t lock;
    pthread_cond_t worker_finished;
    int finished_count; /* under the lock */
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
    luar_heed(crew->stop_flag);
    work(crew, crew->next_worker++);
    pthread_mutex_lock(&crew->lock);
    crew->finished_count++;
    pthread_mutex_unlock(&crew->lock);
    pthread_cond_signal(&crew->worker_finished);
    return NULL;
}

/* Returns false if the workers have not all finished within one polling interval. */
static bool wait_for_workers(shared_work *crew, int count) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += (deadline.tv_nsec + POLL_NANOSECONDS) / NANOSECONDS_PER_SECOND;
    deadline.tv_nsec = (deadline.tv_nsec + POLL_NANOSECONDS) % NANOSECONDS_PER_SECOND;
    pthread_mutex_lock(&crew->lock);
    for (int status = 0; crew->finished_count < count && status == 0;)
        status = pthread_cond_timedwait(&crew->worker_finished, &crew->lock, &deadline);
    bool finished = crew->finished_count == count;
    pthread_mutex_unlock(&crew->lock);
    return finished;
}

bool luar_run_jobs(luar_job *job, void *context, size_t count, int threads) {
    return luar_run_jobs_polling(job, NULL, context, count, threads);
}

bool luar_run_jobs_polling(luar_job *job, void (*poll)(void *context), void *context, size_t count,
                           int threads) {
    shared_work crew = {.job = job,
                        .context = context,
                        .count = count,
                        .allowance = luar_allowance_now(),
                        .stop_flag = luar_stop_flag(),
                        .next_worker = 1,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .worker_finished = PTHREAD_COND_INITIALIZER};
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
    while (poll && started > 0 && !wait_for_workers(&crew, started)) poll(context);
    while (started > 0) pthread_join(helpers[--started], NULL);
    pthread_cond_destroy(&crew.worker_finished);
    pthread_mutex_destroy(&crew.lock);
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
