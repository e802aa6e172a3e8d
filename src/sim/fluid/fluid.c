#include "base/stop.h"
#include "base/workers.h"
#include "sim/fluid/tick.h"

#include <string.h>

KERNEL_BUILDS(particle_pass, find_cells);
KERNEL_BUILDS(particle_pass, find_pressures);
KERNEL_BUILDS(particle_pass, move_particles);

enum { BATCH = 1024, BATCHES_WORTH_A_THREAD = 2 };
#define SOUND_IN_A_TICK 1.1 /* spacings */

static bool check_def(const luar_fluid_def *def, luar_error *error) {
    luar_vec3 size = vec3_sub(def->trough.max, def->trough.min);
    if (!(size.x > 0 && size.y > 0 && size.z > 0))
        return luar_fail(error, "max must be greater than min on every axis");
    if (!luar_is_in_range(def->trough.min) || !luar_is_in_range(def->trough.max))
        return luar_fail(error, "min and max must be within %g of the origin", LUAR_MAX_COORDINATE);
    if (fmax(size.x, size.z) / def->spacing > LUAR_FLUID_MAX_SIDE)
        return luar_fail(error, "a side may be at most %d spacings long, so spacing must be at least %g",
                         LUAR_FLUID_MAX_SIDE, fmax(size.x, size.z) / LUAR_FLUID_MAX_SIDE);
    double count = round(size.x / def->spacing) * round(size.z / def->spacing) * def->layers;
    if (isinf(def->reach) && count > LUAR_FLUID_MAX_PARTICLES)
        return luar_fail(error, "water that never sleeps may have at most %d particles, not %.0f",
                         LUAR_FLUID_MAX_PARTICLES, count);
    return true;
}

static void measure(luar_fluid *fluid) {
    const luar_fluid_def *def = &fluid->def;
    luar_vec3 size = vec3_scale(vec3_sub(def->trough.max, def->trough.min), 1 / def->spacing);
    fluid->level = (float)def->layers;
    fluid->size[0] = (float)fmax(round(size.x), 1);
    fluid->size[1] = fluid->level + LUAR_FLUID_HEADROOM;
    fluid->size[2] = (float)fmax(round(size.z), 1);
    fluid->corner = box_center(def->trough);
    fluid->corner.y = def->trough.max.y;
    fluid->corner =
        vec3_along(fluid->corner, vec3(fluid->size[0] / 2, fluid->level, fluid->size[2] / 2), -def->spacing);
    for (int i = 0; i < 3; i++) fluid->cells[i] = (int32_t)fluid->size[i] / LUAR_FLUID_RANGE + 3;
    fluid->columns = ((int32_t)fluid->size[0] + LUAR_FLUID_TILE - 1) / LUAR_FLUID_TILE;
    fluid->rows = ((int32_t)fluid->size[2] + LUAR_FLUID_TILE - 1) / LUAR_FLUID_TILE;

    /* The speed of sound need only exceed that of water falling from a few times its depth. */
    fluid->gravity = (float)(def->gravity / def->spacing);
    fluid->sound_speed = sqrtf(fluid->gravity * fmaxf(64, 10 * fluid->level));
    fluid->viscosity = fluid->sound_speed * (float)(0.01 + 0.15 * def->drag);
    fluid->longest_tick = SOUND_IN_A_TICK / fluid->sound_speed;
}

static size_t place_count(const luar_fluid *fluid) { return (size_t)tile_place(fluid, 0, fluid->rows + 2); }

bool luar_fluid_open(luar_fluid *fluid, const luar_fluid_def *def, luar_error *error) {
    if (!check_def(def, error)) return false;
    *fluid = (luar_fluid){.def = *def};
    measure(fluid);
    fluid->slots = luar_allocate(place_count(fluid), sizeof *fluid->slots);
    fluid->corner_fades = luar_allocate(place_count(fluid), sizeof *fluid->corner_fades);
    if (!fluid->slots || !fluid->corner_fades) {
        luar_fluid_close(fluid);
        return luar_out_of_memory(error);
    }
    luar_fluid_clear(fluid);
    return true;
}

void luar_fluid_close(luar_fluid *fluid) {
    void *blocks[] = {fluid->slots,        fluid->corner_fades, fluid->awake.items, fluid->still.items,
                      fluid->bodies.items, fluid->near.items,   fluid->spouts.items};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) luar_free(blocks[i]);
    luar_particles_free(&fluid->particles);
    luar_fluid_surface_free(&fluid->surface);
    *fluid = (luar_fluid){0};
}

bool luar_fluid_is_open(const luar_fluid *fluid, luar_error *error) {
    return fluid->slots || luar_fail(error, "the fluid has been closed");
}

luar_box luar_fluid_bounds(const luar_fluid *fluid) {
    double spacing = fluid->def.spacing;
    return (luar_box){vec3_sub(fluid->def.trough.min, vec3_all(spacing)),
                      vec3_along(fluid->def.trough.max, vec3(1, LUAR_FLUID_HEADROOM + 4, 1), spacing)};
}

void luar_fluid_clear(luar_fluid *fluid) {
    for (size_t i = 0; i < place_count(fluid); i++) fluid->slots[i] = LUAR_ASLEEP;
    memset(fluid->corner_fades, 0, place_count(fluid) * sizeof *fluid->corner_fades);
    luar_particles_free(&fluid->particles);
    fluid->awake.count = fluid->sites = fluid->still.count = fluid->near.count = fluid->spouts.count = 0;
    fluid->surface.ready = false;
}

static luar_obstacle obstacle_of(const luar_fluid *fluid, const luar_obstacle_def *def) {
    luar_vec3 center = in_spacings(fluid, def->center), half = vec3_scale(def->half, 1 / fluid->def.spacing);
    luar_obstacle made = {.radius = (float)(def->radius / fluid->def.spacing)};
    for (int i = 0; i < 3; i++) {
        made.center[i] = (float)center.axis[i];
        made.half[i] = (float)half.axis[i];
        made.extent[i] = made.radius;
        for (int j = 0; j < 3; j++) {
            made.axes[i][j] = (float)def->axes[i].axis[j];
            made.extent[i] += (float)fabs(def->axes[j].axis[i] * half.axis[j]);
        }
    }
    return made;
}

bool luar_fluid_add_obstacle(luar_fluid *fluid, const luar_obstacle_def *def, luar_error *error) {
    luar_obstacle obstacle = obstacle_of(fluid, def);
    if (!obstacle_touches(&obstacle, (const float[3]){0}, fluid->size, LUAR_FLUID_RANGE)) return true;
    return LUAR_PUSH(fluid->still, obstacle) || luar_out_of_memory(error);
}

bool luar_fluid_add_body(luar_fluid *fluid, const luar_obstacle_def *def, double seconds, luar_error *error) {
    luar_obstacle_def placed = *def;
    luar_vec3 velocity = vec3_scale(vec3_sub(def->goal, def->center), 1 / (seconds * fluid->def.spacing));
    /* A body that moves far faster than sound was teleported, so it has no velocity. */
    if (!(vec3_length(velocity) < 4 * fluid->sound_speed)) {
        placed.center = def->goal;
        velocity = vec3_all(0);
    }
    luar_obstacle body = obstacle_of(fluid, &placed);
    for (int i = 0; i < 3; i++) body.velocity[i] = (float)velocity.axis[i];
    return LUAR_PUSH(fluid->bodies, body) || luar_out_of_memory(error);
}

typedef struct pass_job {
    particle_pass *pass;
    const luar_fluid *fluid;
    float seconds;
} pass_job;

static bool run_batch(void *context, size_t batch, int worker) {
    (void)worker;
    const pass_job *job = context;
    size_t first = batch * BATCH, count = job->fluid->particles.count;
    job->pass(job->fluid, first, first + BATCH < count ? first + BATCH : count, job->seconds);
    return true;
}

static void run_pass(const luar_fluid *fluid, particle_pass *pass, float seconds, int threads) {
    size_t batches = (fluid->particles.count + BATCH - 1) / BATCH, useful = batches / BATCHES_WORTH_A_THREAD;
    luar_run_jobs(run_batch, &(pass_job){pass, fluid, seconds}, batches,
                  useful < (size_t)threads ? (int)useful : threads);
}

static bool tick(luar_fluid *fluid, float seconds, luar_effort effort) {
    for (size_t i = 0; i < fluid->bodies.count; i++) {
        luar_obstacle *body = &fluid->bodies.items[i];
        for (int axis = 0; axis < 3; axis++) body->center[axis] += body->velocity[axis] * seconds;
    }
    if (!luar_fluid_update_tiles(fluid, seconds, effort.isa)) return false;
    if (fluid->awake.count == 0) {
        luar_particles_free(&fluid->particles);
        return true;
    }
    luar_fluid_pour(fluid, seconds);
    run_pass(fluid, find_cells_builds[effort.isa], seconds, 1);
    luar_particles_sort(&fluid->particles, cell_count(fluid));
    run_pass(fluid, find_pressures_builds[effort.isa], seconds, effort.threads);
    run_pass(fluid, move_particles_builds[effort.isa], seconds, effort.threads);
    return true;
}

bool luar_fluid_step(luar_fluid *fluid, double seconds, luar_effort effort, luar_error *error) {
    double ticks = ceil(seconds / fluid->longest_tick);
    bool ok = ticks <= LUAR_FLUID_MAX_TICKS ||
              luar_fail(error, "dt may be at most %g seconds for this fluid, got %g",
                        LUAR_FLUID_MAX_TICKS * fluid->longest_tick, seconds);
    for (int i = 0; ok && i < ticks; i++) {
        fluid->surface.ready = false;
        fluid->time += seconds / ticks;
        ok = (tick(fluid, (float)(seconds / ticks), effort) || luar_out_of_memory(error)) &&
             luar_check_stop(error);
    }
    fluid->bodies.count = 0;
    return ok;
}
