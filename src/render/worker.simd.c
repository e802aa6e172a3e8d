/* A worker's beginning and end, and the table by which plain C finds this build of the kernels. */
#include "render/worker.h"

#include "render/camera.h"
#include "render/film/tile.h"
#include "render/integrators/fog.h"
#include "render/learning/training.h"
#include "render/photons/emit.h"
#include "render/photons/irradiance_grid.h"
#include "render/photons/survey.h"
#include "render/volumes/volume_work.h"

bool should_continue(luar_worker *w) {
    luar_render_shared *shared = w->shared;
    if (w->number == 0) shared->poll(shared);
    if (w->volumes) w->out_of_memory |= w->volumes->mixtures.out_of_memory;
    if (w->out_of_memory || luar_machine_fault(w->chunk.machine)) shared->stopped = true;
    return !shared->stopped;
}

static bool poll_worker(void *worker) { return should_continue(worker); }

static bool destroy_worker(luar_worker *w, luar_render_stats *stats, luar_error *error) {
    stats->eye += w->counts.eye;
    stats->eye_hits += w->counts.eye_hits;
    stats->reflect += w->counts.reflect;
    stats->refract += w->counts.refract;
    stats->shadow += w->counts.shadow;
    const char *fault = luar_machine_fault(w->chunk.machine);
    bool ok = fault ? luar_fail(error, "%s", fault) : !w->out_of_memory || luar_out_of_memory(error);
    luar_machine_destroy(w->chunk.machine);
    free_training(w);
    end_volume_work(w);
    ray_stack_free(&w->paths);
    ray_stack_free(&w->crossings);
    ray_stack_free(&w->photons);
    luar_free(w->tracer);
    luar_free(w);
    return ok;
}

static luar_worker *create_worker(luar_render_shared *shared, int number) {
    luar_worker *w = luar_allocate_sparse(sizeof *w);
    luar_machine *machine = luar_machine_create();
    tracer *t = tracer_create(shared->world, machine);
    if (!w || !machine || !t) {
        luar_free(w);
        luar_free(t);
        luar_machine_destroy(machine);
        return NULL;
    }
    /* Field by field, since clearing the buffers would take longer than a small picture does. */
    w->shared = shared;
    w->job = shared->job;
    w->number = number;
    w->tracer = t;
    w->counts = (luar_render_stats){0};
    w->out_of_memory = w->has_diverged = false;
    w->paths = w->crossings = w->photons = (ray_stack){0};
    w->shadow_count = 0;
    w->training_memory = NULL;
    use_film(w);
    w->chunk.world = w->wall_exits.world = shared->world;
    w->chunk.machine = w->wall_exits.machine = machine;
    w->chunk.has_ambient = w->wall_exits.has_ambient = false;
    w->chunk.has_footprints = w->wall_exits.has_footprints = false;
    luar_machine_set_poll(machine, poll_worker, w);
    w->chunk.time = w->wall_exits.time = (float)shared->job->time;
    w->chunk.mixtures = w->wall_exits.mixtures = NULL;
    w->volumes = NULL;
    bool has_wave = ray_buffer_grow(&w->paths.draining, sizeof(path_state));
    w->wave = w->paths.draining.items;
    if (has_wave && begin_volume_work(w)) return w;
    destroy_worker(w, &(luar_render_stats){0}, &(luar_error){0});
    return NULL;
}

kernels_function kernels KERNEL(kernels);
const luar_kernels *kernels(void) {
    static const luar_kernels table = {
        create_worker, destroy_worker, measure_pixel,        prepare_fog,      prepare_volumes,
        draw_tile,     shoot_photons,  fill_irradiance_grid, find_view_points, measure_view_brightness,
        train};
    return &table;
}
