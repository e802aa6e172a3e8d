/* A worker's beginning and end, and the table by which plain C finds this build of the kernels. */
#include "render/worker.h"

static bool poll_worker(void *worker) { return should_continue(worker); }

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
    w->out_of_memory = false;
    w->paths = w->crossings = (ray_stack){0};
    w->shadow_count = 0;
    w->chunk.world = shared->world;
    w->chunk.machine = machine;
    luar_machine_set_poll(machine, poll_worker, w);
    w->chunk.time = (float)shared->job->time;
    return w;
}

static bool destroy_worker(luar_worker *w, luar_render_stats *stats, luar_error *error) {
    stats->eye += w->counts.eye;
    stats->eye_hits += w->counts.eye_hits;
    stats->reflect += w->counts.reflect;
    stats->refract += w->counts.refract;
    stats->shadow += w->counts.shadow;
    const char *fault = luar_machine_fault(w->chunk.machine);
    bool ok = fault ? luar_fail(error, "%s", fault) : !w->out_of_memory || luar_out_of_memory(error);
    luar_machine_destroy(w->chunk.machine);
    const void *blocks[] = {w->paths.rays,       w->paths.states, w->crossings.rays,
                            w->crossings.states, w->tracer,       w};
    for (size_t i = 0; i < sizeof blocks / sizeof blocks[0]; i++) luar_free(blocks[i]);
    return ok;
}

static bool has_rough_metal(const luar_world *world) {
    for (size_t i = 0; i < world->tables.materials.count; i++) {
        const luar_material_record *entry = &world->tables.materials.items[i];
        if (entry->kind == LUAR_METAL &&
            (entry->values[LUAR_ROUGHNESS] >= SMOOTH || entry->flags & LUAR_PROCEDURAL))
            return true;
    }
    return false;
}

static bool prepare_shared(luar_worker *w) {
    luar_render_shared *shared = w->shared;
    bool needs_mean = shared->mode == LUAR_MODE_WHITTED && !w->job->has_ambient;
    if (shared->sky.program && (shared->sky.map || needs_mean)) survey_sky(&w->chunk, &shared->sky);
    bool may_be_rough = w->job->instants > 0 || has_rough_metal(shared->world); /* a pose may bring some */
    if (shared->mode != LUAR_MODE_PATH || !may_be_rough) return true;
    shared->rough_table = luar_allocate(1, sizeof(rough_table));
    if (shared->rough_table) fill_rough_table(shared->rough_table);
    return shared->rough_table;
}

kernels_function kernels KERNEL(kernels);
const luar_kernels *kernels(void) {
    static const luar_kernels table = {create_worker, destroy_worker, prepare_shared, draw_tile,
                                       shoot_photons};
    return &table;
}
