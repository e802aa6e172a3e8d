#include "base/workers.h"

#include "base/quota.h"
#include "base/stop.h"
#include "os/os.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

enum { STACK_BYTES = 8 << 20 }; /* some systems give a thread far less than the main one */

enum { POLL_NANOSECONDS = 20000000, NANOSECONDS_PER_SECOND = 1000000000 };

typedef struct job_queue {
    luar_job *job;
    void *context;
    size_t count;
    luar_quota *quota;
    const atomic_bool *stop_flag;
    atomic_size_t next_job;
    atomic_int next_worker;
    atomic_bool stopped;
    pthread_mutex_t lock;
    pthread_cond_t worker_finished;
    int finished_count; /* under the lock */
} job_queue;

static void work(job_queue *queue, int worker) {
    while (!queue->stopped) {
        size_t index = queue->next_job++;
        if (index >= queue->count) return;
        if (!queue->job(queue->context, index, worker)) queue->stopped = true;
    }
}

static void *start_worker(void *argument) {
    job_queue *queue = argument;
    luar_quota_swap(queue->quota);
    luar_set_stop_flag(queue->stop_flag);
    work(queue, queue->next_worker++);
    pthread_mutex_lock(&queue->lock);
    queue->finished_count++;
    pthread_mutex_unlock(&queue->lock);
    pthread_cond_signal(&queue->worker_finished);
    return NULL;
}

/* Returns false if the workers have not all finished within one polling interval. */
static bool wait_for_workers(job_queue *queue, int count) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += (deadline.tv_nsec + POLL_NANOSECONDS) / NANOSECONDS_PER_SECOND;
    deadline.tv_nsec = (deadline.tv_nsec + POLL_NANOSECONDS) % NANOSECONDS_PER_SECOND;
    pthread_mutex_lock(&queue->lock);
    for (int status = 0; queue->finished_count < count && status == 0;)
        status = pthread_cond_timedwait(&queue->worker_finished, &queue->lock, &deadline);
    bool finished = queue->finished_count == count;
    pthread_mutex_unlock(&queue->lock);
    return finished;
}

bool luar_run_jobs(luar_job *job, void *context, size_t count, int threads) {
    return luar_run_jobs_polling(job, NULL, context, count, threads);
}

bool luar_run_jobs_polling(luar_job *job, void (*poll)(void *context), void *context, size_t count,
                           int threads) {
    job_queue queue = {.job = job,
                       .context = context,
                       .count = count,
                       .quota = luar_quota_current(),
                       .stop_flag = luar_stop_flag(),
                       .next_worker = 1,
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .worker_finished = PTHREAD_COND_INITIALIZER};
    threads = luar_quota_threads(queue.quota, threads);
    pthread_t workers[LUAR_MAX_THREADS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int started = 0;
    /* If a thread cannot start, the others do its jobs. */
    while (started + 1 < threads && started + 1 < LUAR_MAX_THREADS && (size_t)started + 1 < count &&
           pthread_create(&workers[started], &attributes, start_worker, &queue) == 0)
        started++;
    pthread_attr_destroy(&attributes);
    work(&queue, 0);
    while (poll && started > 0 && !wait_for_workers(&queue, started)) poll(context);
    while (started > 0) pthread_join(workers[--started], NULL);
    pthread_cond_destroy(&queue.worker_finished);
    pthread_mutex_destroy(&queue.lock);
    return !queue.stopped;
}

int luar_core_count(void) {
    long cores = luar_os_core_count();
    return cores < 1 ? 1 : cores > LUAR_MAX_THREADS ? LUAR_MAX_THREADS : (int)cores;
}

double luar_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
