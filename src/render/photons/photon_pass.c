#include "render/photons/photon_pass.h"

#include "base/workers.h"

#include <time.h>

bool luar_photons_prepare(luar_photon_map *map, luar_render_shared *shared) {
    shared->photons = NULL;
    map->sources =
        shared->emitters.direct.count + (shared->emitters.many.count > 0) + (shared->sky.glare < INFINITY);
    if (shared->mode != LUAR_MODE_PATH || map->sources == 0 || shared->job->no_photons ||
        shared->job->depth < 2)
        return true;
    map->casters.all.count = 0;
    map->casters.area = 0;
    if (!luar_casters_find(&map->casters, shared->world, &shared->job->camera)) return false;
    if (map->casters.all.count > 0) shared->photons = map;
    return true;
}

typedef struct pass {
    luar_render_shared *shared;
    const luar_worker_pool *pool;
} pass;

static bool shoot(void *context, size_t batch, int thread) {
    const pass *p = context;
    luar_worker *worker = p->pool->worker_for(p->pool->context, thread);
    if (worker) p->pool->kernels->shoot_photons(worker, batch);
    return !p->shared->stopped;
}

static void poll_pass(void *context) {
    const pass *p = context;
    p->pool->poll(p->pool->context);
}

bool luar_photons_trace(luar_photon_map *map, luar_render_shared *shared, const luar_worker_pool *pool,
                        luar_photon_round round) {
    const luar_render_job *job = shared->job;
    clock_t started = clock();
    bool ok = luar_photon_map_begin(map, job, round.first_sample, round.samples, round.passes);
    if (ok && luar_run_jobs_polling(shoot, poll_pass, &(pass){shared, pool}, map->sources * map->batches_each,
                                    job->effort.threads))
        ok = luar_photon_map_sort(map, job, round.samples_after);
    map->seconds += (double)(clock() - started) / CLOCKS_PER_SEC;
    return ok;
}
