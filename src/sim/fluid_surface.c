#include "base/workers.h"
#include "sim/fluid.h"

KERNEL_BUILDS(brick_maker, make_brick);
KERNEL_BUILDS(density_reader, read_density);

enum { DEEPEST_HOLLOW = 6, BRICKS_WORTH_A_THREAD = 8, MOST_LAYERS = INT32_MAX / LUAR_BRICK_LAYER };
#define CROWDED 5.5F /* a little less than at the surface of still water */
#define DROP_RADIUS 0.8F
#define DROP_FADING 0.4F /* a drop is drawn smaller than the water that it stands for */
#define STREAK 2.5F      /* at the speed of sound */

void luar_fluid_surface_free(luar_fluid_surface *surface) {
    luar_free(surface->bricks.items);
    luar_free(surface->voxels.items);
    luar_free(surface->blobs.items);
    luar_free(surface->blob_ends.items);
    *surface = (luar_fluid_surface){0};
}

/* In a crowd a particle is wide and faint, so that the surface is smooth. Alone it is a small, dense drop. */
static luar_blob blob_of(const luar_fluid *fluid, size_t i) {
    const luar_particles *particles = &fluid->particles;
    float *const *p = particles->next_position, *const *velocity = particles->next_velocity;
    luar_blob blob = crowded_blob(p[0][i], p[1][i], p[2][i]);
    float alone = fminf((CROWDED - particles->crowding[i]) * (1 / (CROWDED - 1)), 1);
    if (alone <= 0) return blob;
    blob.radius += alone * (DROP_RADIUS - LUAR_BLOB_RADIUS);
    blob.weight = blob_weight(blob.radius) * (1 - DROP_FADING * alone * alone);
    for (int axis = 0; axis < 3; axis++) {
        blob.streak[axis] = alone * STREAK * velocity[axis][i] / fluid->sound_speed;
        float extent = sqrtf(blob.radius * blob.radius + blob.streak[axis] * blob.streak[axis]);
        blob.extent[axis] = fminf(extent, LUAR_BLOB_RADIUS);
    }
    return blob;
}

/* Gives the slots of the bricks that a blob reaches. */
static int slots_near(const luar_fluid *fluid, const luar_blob *blob, int32_t slots[4]) {
    if (blob->center[1] + blob->extent[1] < fluid->surface.base) return 0;
    /* The spline reads a quarter of a spacing into the apron. Adding a tile keeps these positive. */
    float x = blob->center[0] + LUAR_FLUID_TILE, across = blob->extent[0] + 0.3F;
    float z = blob->center[2] + LUAR_FLUID_TILE, down = blob->extent[2] + 0.3F;
    int count = 0, last_row = (int)(z + down) / LUAR_FLUID_TILE,
        last_column = (int)(x + across) / LUAR_FLUID_TILE;
    for (int row = (int)(z - down) / LUAR_FLUID_TILE; row <= last_row; row++) {
        for (int column = (int)(x - across) / LUAR_FLUID_TILE; column <= last_column; column++) {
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
            float *high = &surface->bricks.items[slots[n]].high, top = blob.center[1] + blob.extent[1];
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

static void find_limits(luar_fluid *fluid) {
    luar_fluid_surface *surface = &fluid->surface;
    surface->low = surface->high = fluid->level;
    surface->sprays = 0;
    bool all_boxed = true;
    for (size_t slot = 0; slot < fluid->awake.count; slot++) {
        const luar_brick *brick = &surface->bricks.items[slot];
        surface->low = fminf(surface->low, brick->low);
        surface->high = fmaxf(surface->high, brick->high);
        if (brick->high <= fluid->level + LUAR_SWELL) continue;
        all_boxed &= surface->sprays < LUAR_MAX_SPRAYS;
        for (int i = 0; i < 3 && all_boxed; i++) {
            surface->spray_least[i][surface->sprays] = brick->spray_least[i];
            surface->spray_most[i][surface->sprays] = brick->spray_most[i];
        }
        surface->sprays += all_boxed;
    }
    surface->swell = all_boxed ? fminf(surface->high, fluid->level + LUAR_SWELL) : surface->high;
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
    find_limits(fluid);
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
