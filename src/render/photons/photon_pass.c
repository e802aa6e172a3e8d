#include "render/photons/photon_pass.h"

#include "base/workers.h"

#include <time.h>

enum { MOST_EXAMINED = 1 << 13 }; /* of a pass's photons, for statistics */
#define FIRST_RADIUS 3.0          /* pixels */
#define FIRST_FINE_RADIUS 2.0     /* the same, where caustics are fine and have more photons */
#define MOST_SPACINGS 16.0        /* the radius, in distances between photons that nothing has focused */
/* The integral of the square of Epanechnikov's kernel, times the square of its radius. */
#define KERNEL_ROUGHNESS (4 / (3 * LUAR_PI))

typedef struct pass {
    luar_photon_map *map;
    luar_render_shared *shared;
    const luar_worker_pool *pool;
} pass;

void luar_photons_prepare(luar_photon_map *map, luar_render_shared *shared) {
    const luar_render_job *job = shared->job;
    map->sources =
        shared->emitters.direct.count + (shared->emitters.many.count > 0) + (shared->sky.glare < INFINITY);
    bool has_caustics = shared->mode == LUAR_MODE_PATH && map->sources > 0 && !job->no_photons &&
                        job->depth >= 2 && luar_world_has_casters(shared->world);
    shared->photons = has_caustics ? map : NULL;
}

/* The first pass finds what is in view. The second finds how bright that is, with the photons of the first.
 */
static bool survey(const pass *p) {
    luar_photon_view *view = &p->map->view;
    if (p->map->passes > 1) return true;
    luar_worker *worker = p->pool->worker_for(p->pool->context, 0);
    if (!worker) return false;
    if (p->map->passes == 0) {
        if (!LUAR_RESERVE(view->points, LUAR_MOST_VIEW_POINTS)) return false;
        p->pool->kernels->find_view_points(worker, view);
        luar_photon_view_locate(view, p->shared->world);
    } else {
        /* A highlight is as noisy as the irradiance that makes it, so it must not count as hiding noise. */
        p->map->ignores_directions = true;
        p->pool->kernels->measure_view_brightness(worker, view);
        p->map->ignores_directions = false;
    }
    return luar_photon_view_index(view, p->shared->job);
}

/* Statistics are taken from every so many photons. */
static size_t examined_step(const luar_photon_map *map) { return luar_photon_count(map) / MOST_EXAMINED | 1; }

/* Adds what the last pass's photons did for the picture to the plan. */
static void learn(luar_photon_map *map) {
    size_t step = examined_step(map), number = 0;
    EACH_PHOTON (photon, map) {
        if (number++ % step != 0) continue;
        luar_shot_pair *pair = &map->plan.pairs.items[photon->pair];
        double radius = map->grids[photon->shell > 0 ? LUAR_SPARSE + photon->shell : LUAR_DENSE].radius;
        double power = ((double)photon->power[0] + photon->power[1] + photon->power[2]) / 3 * pair->shots;
        pair->landed += (double)step;
        pair->variance += (double)step * power * power * KERNEL_ROUGHNESS / (radius * radius) *
                          luar_photon_view_at(&map->view, vec3_of(photon->position)).sensitivity;
    }
    luar_shot_plan_finish_pass(&map->plan);
}

/* A few pixels, unless unfocused light would then leave a disc nearly empty, or give it more than it needs.
 * Each photon in view has its own such radius, and this is their geometric mean. */
static float choose_radius(const luar_photon_map *map) {
    size_t step = examined_step(map), number = 0;
    double pixels = map->casters.has_fine_caustics ? FIRST_FINE_RADIUS : FIRST_RADIUS, logarithms = 0,
           weight = 0;
    /* Photons out of view decide only if there are no others. */
    luar_visibility unseen = {1e-6 / (map->view.radius * map->view.radius), .footprint = map->view.footprint};
    EACH_PHOTON (photon, map) {
        if (number++ % step != 0 || photon->shell > 0) continue;
        luar_visibility seen = luar_photon_view_at(&map->view, vec3_of(photon->position));
        if (seen.share == 0) seen = unseen;
        double spacing = 2 * map->casters.all.items[photon->pair % map->casters.all.count].radius /
                         sqrt(map->plan.pairs.items[photon->pair].shots * map->round.passes);
        logarithms += seen.share * log(fmin(fmax(pixels * seen.footprint, spacing), MOST_SPACINGS * spacing));
        weight += seen.share;
    }
    double radius = weight > 0 ? exp(logarithms / weight) : pixels * map->view.footprint;
    return (float)(radius * pow(map->round.samples_after / 4.0, -1.0 / 6));
}

static bool plan_shots(const pass *p, luar_photon_round round) {
    luar_photon_map *map = p->map;
    if (!survey(p)) return false;
    if (map->passes > 0) learn(map);
    if (!luar_casters_find(&map->casters, p->shared->world, &map->view) ||
        !luar_shot_plan_resize(&map->plan, map->sources * map->casters.all.count))
        return false;
    map->round = round;
    luar_shot_plan_allot(&map->plan, &map->casters, p->shared->job, round);
    return luar_photon_map_clear(map, (map->plan.groups + LUAR_GROUPS_PER_BATCH - 1) / LUAR_GROUPS_PER_BATCH);
}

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
    pass p = {map, shared, pool};
    int threads = shared->job->effort.threads;
    clock_t started = clock();
    bool ok = plan_shots(&p, round);
    if (ok && luar_run_jobs_polling(shoot, poll_pass, &p, map->batches.count, threads)) {
        ok = luar_photon_map_sort(map, choose_radius(map), threads);
        if (ok) pool->kernels->fill_irradiance_grid(map);
    }
    map->passes++;
    map->seconds += (double)(clock() - started) / CLOCKS_PER_SEC;
    return ok;
}
