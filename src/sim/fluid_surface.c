#include "base/workers.h"
#include "sim/fluid.h"

KERNEL_BUILDS(brick_maker, make_brick);
KERNEL_BUILDS(density_reader, read_density);

enum { DEEPEST_HOLLOW = 6, BRICKS_WORTH_A_THREAD = 8, MOST_LAYERS = INT32_MAX / LUAR_BRICK_LAYER };

void luar_fluid_surface_free(luar_fluid_surface *surface) {
    luar_free(surface->bricks.items);
    luar_free(surface->voxels.items);
    luar_free(surface->blobs.items);
    luar_free(surface->blob_ends.items);
    *surface = (luar_fluid_surface){0};
}

static float between(float x, float low, float high) { return x < low ? low : x > high ? high : x; }

/* In a crowd a particle is wide and faint, so that the surface is smooth. Alone it is a small, dense drop. */
static luar_blob blob_of(const luar_fluid *fluid, size_t i) {
    const luar_particles *particles = &fluid->particles;
    float alone = between((0.8F - particles->density[i]) * (1 / 0.36F), 0, 1);
    luar_blob blob = {.radius = LUAR_BLOB_RADIUS + alone * (1 - LUAR_BLOB_RADIUS)};
    for (int axis = 0; axis < 3; axis++) blob.center[axis] = particles->next_position[axis][i];
    blob.weight = blob_weight(blob.radius);
    blob.height = blob.radius + alone * 2 * fabsf(particles->next_velocity[1][i]) / fluid->sound_speed;
    return blob;
}

/* Gives the slots of the bricks that a blob reaches. */
static int slots_near(const luar_fluid *fluid, const luar_blob *blob, int32_t slots[4]) {
    if (blob->center[1] + blob->height < fluid->surface.base) return 0;
    /* The spline reads a quarter of a spacing into the apron. Adding a tile keeps these positive. */
    float reach = blob->radius + 0.3F, x = blob->center[0] + LUAR_FLUID_TILE,
          z = blob->center[2] + LUAR_FLUID_TILE;
    int count = 0;
    for (int row = (int)(z - reach) / LUAR_FLUID_TILE; row <= (int)(z + reach) / LUAR_FLUID_TILE; row++) {
        for (int column = (int)(x - reach) / LUAR_FLUID_TILE; column <= (int)(x + reach) / LUAR_FLUID_TILE;
             column++) {
            slots[count] = fluid->slots[tile_place(fluid, column - 1, row - 1)];
            count += slots[count] != LUAR_ASLEEP;
        }
    }
    return count;
}

/* Counts each brick's blobs, and finds how high they reach. */
static void survey(luar_fluid *fluid) {
    luar_fluid_surface *surface = &fluid->surface;
    for (size_t slot = 0; slot < fluid->awake.count; slot++) {
        surface->blob_ends.items[slot] = 0;
        surface->bricks.items[slot].high = fluid->level + 1;
    }
    for (size_t i = 0; i < fluid->particles.count; i++) {
        luar_blob blob = blob_of(fluid, i);
        int32_t slots[4];
        for (int n = slots_near(fluid, &blob, slots); n-- > 0;) {
            float *high = &surface->bricks.items[slots[n]].high, top = blob.center[1] + blob.height;
            *high = top > *high ? top : *high;
            surface->blob_ends.items[slots[n]]++;
        }
    }
}

static bool make_room(luar_fluid *fluid) {
    luar_fluid_surface *surface = &fluid->surface;
    size_t layers = 0;
    uint32_t blobs = 0;
    for (size_t slot = 0; slot < fluid->awake.count; slot++) {
        luar_brick *brick = &surface->bricks.items[slot];
        brick->first_layer = (int32_t)layers;
        brick->layers = (int32_t)(2 * (brick->high - surface->base)) + 3;
        layers += (size_t)brick->layers;
        blobs += surface->blob_ends.items[slot];
        surface->blob_ends.items[slot] = blobs - surface->blob_ends.items[slot];
    }
    return layers < MOST_LAYERS && LUAR_RESERVE(surface->voxels, layers * LUAR_BRICK_LAYER) &&
           LUAR_RESERVE(surface->blobs, blobs);
}

static void deal_blobs(luar_fluid *fluid) {
    luar_fluid_surface *surface = &fluid->surface;
    for (size_t i = 0; i < fluid->particles.count; i++) {
        luar_blob blob = blob_of(fluid, i);
        int32_t slots[4];
        for (int n = slots_near(fluid, &blob, slots); n-- > 0;)
            surface->blobs.items[surface->blob_ends.items[slots[n]]++] = blob;
    }
}

typedef struct brick_job {
    const luar_fluid *fluid;
    brick_maker *make;
} brick_job;

static bool run_brick(void *context, size_t slot, int worker) {
    (void)worker;
    const brick_job *job = context;
    job->make(job->fluid, slot);
    return true;
}

bool luar_fluid_prepare(luar_fluid *fluid, luar_effort effort, luar_error *error) {
    luar_fluid_surface *surface = &fluid->surface;
    if (!luar_fluid_is_open(fluid, error)) return false;
    if (surface->ready) return true;
    size_t count = fluid->awake.count, useful = count / BRICKS_WORTH_A_THREAD;
    if (count == 0) luar_fluid_surface_free(surface);
    surface->base = fmaxf(fluid->level - DEEPEST_HOLLOW, 0) - 1.25F;
    if (!LUAR_RESERVE(surface->bricks, count) || !LUAR_RESERVE(surface->blob_ends, count))
        return luar_out_of_memory(error);
    survey(fluid);
    if (!make_room(fluid)) return luar_out_of_memory(error);
    deal_blobs(fluid);
    luar_run_jobs(run_brick, &(brick_job){fluid, make_brick_builds[effort.isa]}, count,
                  useful < (size_t)effort.threads ? (int)useful : effort.threads);
    surface->low = surface->high = fluid->level;
    for (size_t slot = 0; slot < count; slot++) {
        surface->low = fminf(surface->low, surface->bricks.items[slot].low);
        surface->high = fmaxf(surface->high, surface->bricks.items[slot].high);
    }
    luar_steam_place(&fluid->steam, &fluid->def.steam, fluid->def.trough, fluid->time);
    surface->ready = true;
    return true;
}

bool luar_fluid_holds(const luar_fluid *fluid, luar_vec3 p) {
    return read_density_builds[LUAR_ISA_BASELINE](fluid, in_spacings(fluid, p)) >= 0;
}

double luar_fluid_height(const luar_fluid *fluid, double x, double z) {
    double spacing = fluid->def.spacing, step = spacing / 4;
    double y = fluid->def.trough.max.y + (floorf(fluid->surface.low - fluid->level) - 1) * spacing;
    for (int i = 0; i < 4 * fluid->size[1] && luar_fluid_holds(fluid, vec3(x, y + step, z)); i++) y += step;
    for (int i = 0; i < 16; i++) {
        step /= 2;
        if (luar_fluid_holds(fluid, vec3(x, y + step, z))) y += step;
    }
    return y;
}
