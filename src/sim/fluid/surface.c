#include "base/workers.h"
#include "sim/fluid/fluid.h"

KERNEL_BUILDS(brick_maker, make_brick);
KERNEL_BUILDS(density_reader, read_density);

enum { BRICKS_WORTH_A_THREAD = 8, MOST_LAYERS = INT32_MAX / LUAR_BRICK_LAYER };
#define SURFACE_WEIGHT 5.5F   /* a little less than at the surface of still water */
#define SUBMERGED_WEIGHT 7.0F /* a little more than that */
#define UNDERLAY 1.25F        /* how far a brick goes below any particle that is not */
#define DROP_RADIUS 0.8F
#define DROP_FADING 0.4F /* a drop is drawn smaller than the water that it stands for */
#define STREAK 2.5F      /* at the speed of sound */

void luar_fluid_surface_free(luar_fluid_surface *surface) {
    luar_free(surface->bricks.items);
    luar_free(surface->voxels.items);
    luar_free(surface->blobs.items);
    luar_free(surface->blob_indices.items);
    *surface = (luar_fluid_surface){0};
}

/* Among neighbours a particle's kernel is wide and weak, which smooths the surface. An isolated one is a
 * small, dense drop. */
static void shrink_to_drop(const luar_fluid *fluid, size_t i, luar_blob *blob) {
    float alone =
        fminf((SURFACE_WEIGHT - fluid->particles.neighbour_weight[i]) * (1 / (SURFACE_WEIGHT - 1)), 1);
    blob->radius += alone * (DROP_RADIUS - LUAR_BLOB_RADIUS);
    blob->weight = blob_weight(blob->radius) * (1 - DROP_FADING * alone * alone);
    for (int axis = 0; axis < 3; axis++) {
        float streak = alone * STREAK * fluid->particles.next_velocity[axis][i] / fluid->sound_speed;
        blob->streak[axis] = streak;
        blob->extent[axis] = fminf(sqrtf(blob->radius * blob->radius + streak * streak), LUAR_BLOB_RADIUS);
    }
}

/* The tile at one end of a blob. The spline reads a quarter of a spacing into a brick's apron. */
static int tile_at_end(const luar_blob *blob, int axis, float way) {
    float end = blob->center[axis] + way * (blob->extent[axis] + 0.3F);
    return (int)(end * (1.0F / LUAR_FLUID_TILE) + 1) - 1;
}

static void find_bricks(const luar_fluid *fluid, luar_blob *blob) {
    int column = tile_at_end(blob, 0, -1), row = tile_at_end(blob, 2, -1), count = 0;
    int wider = tile_at_end(blob, 0, 1) - column, longer = tile_at_end(blob, 2, 1) - row;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        int32_t slot = fluid->slots[tile_place(fluid, column + i % 2, row + i / 2)];
        blob->slots[count] = slot;
        count += (slot != LUAR_ASLEEP) & (i % 2 <= wider) & (i / 2 <= longer);
    }
    blob->slot_count = count;
}

/* Makes the blobs. Those with air beside them tell between what heights each brick's surface can lie. */
static void make_blobs(luar_fluid *fluid) {
    luar_brick *bricks = fluid->surface.bricks.items;
    float *const *p = fluid->particles.next_position, *neighbour_weight = fluid->particles.neighbour_weight;
    for (size_t slot = 0; slot < fluid->awake.count; slot++)
        bricks[slot] = (luar_brick){.low = fluid->level - 0.5F - UNDERLAY, .high = fluid->level + 1};
    for (size_t i = 0; i < fluid->particles.count; i++) {
        luar_blob *blob = &fluid->surface.blobs.items[i];
        make_wide_blob(blob, p[0][i], p[1][i], p[2][i]);
        if (neighbour_weight[i] < SURFACE_WEIGHT) shrink_to_drop(fluid, i, blob);
        find_bricks(fluid, blob);
        if (neighbour_weight[i] > SUBMERGED_WEIGHT && p[1][i] < fluid->level - 1) continue;
        float bottom = p[1][i] - UNDERLAY, top = p[1][i] + blob->extent[1];
        for (int n = 0; n < blob->slot_count; n++) {
            luar_brick *brick = &bricks[blob->slots[n]];
            brick->low = bottom < brick->low ? bottom : brick->low;
            brick->high = top > brick->high ? top : brick->high;
        }
    }
}

/* Counting sort of blobs into bricks. The first pass counts in blobs_end; the second writes the indices. */
static void bin_blobs(luar_fluid *fluid, bool counting) {
    luar_fluid_surface *surface = &fluid->surface;
    for (size_t i = 0; i < fluid->particles.count; i++) {
        const luar_blob *blob = &surface->blobs.items[i];
        for (int n = 0; n < blob->slot_count; n++) {
            luar_brick *brick = &surface->bricks.items[blob->slots[n]];
            if (blob->center[1] + blob->extent[1] < brick->low) continue;
            if (!counting) surface->blob_indices.items[brick->blobs_end] = (uint32_t)i;
            brick->blobs_end++;
        }
    }
}

static bool make_room(luar_fluid *fluid) {
    luar_fluid_surface *surface = &fluid->surface;
    size_t layers = 0;
    uint32_t blobs = 0;
    for (size_t slot = 0; slot < fluid->awake.count; slot++) {
        luar_brick *brick = &surface->bricks.items[slot];
        brick->lowest_layer = (int32_t)floorf(2 * (brick->low - LUAR_BRICK_BASE));
        brick->first_layer = (int32_t)layers - brick->lowest_layer;
        brick->layers = (int32_t)(2 * (brick->high - LUAR_BRICK_BASE)) + 3 - brick->lowest_layer;
        layers += (size_t)brick->layers;
        blobs += brick->blobs_end;
        brick->blobs_end = blobs - brick->blobs_end;
    }
    return layers < MOST_LAYERS && LUAR_RESERVE(surface->voxels, layers * LUAR_BRICK_LAYER) &&
           LUAR_RESERVE(surface->blob_indices, blobs);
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
        if (brick->high <= fluid->level + LUAR_WAVE_HEIGHT) continue;
        all_boxed &= surface->sprays < LUAR_MAX_SPRAYS;
        for (int i = 0; i < 3 && all_boxed; i++) {
            surface->spray_least[i][surface->sprays] = brick->spray_least[i];
            surface->spray_most[i][surface->sprays] = brick->spray_most[i];
        }
        surface->sprays += all_boxed;
    }
    surface->wave_top = all_boxed ? fminf(surface->high, fluid->level + LUAR_WAVE_HEIGHT) : surface->high;
}

bool luar_fluid_prepare(luar_fluid *fluid, luar_effort effort, luar_error *error) {
    luar_fluid_surface *surface = &fluid->surface;
    if (!luar_fluid_is_open(fluid, error)) return false;
    if (surface->ready) return true;
    size_t count = fluid->awake.count, useful = count / BRICKS_WORTH_A_THREAD;
    if (count == 0) luar_fluid_surface_free(surface);
    if (!LUAR_RESERVE(surface->bricks, count) || !LUAR_RESERVE(surface->blobs, fluid->particles.count))
        return luar_out_of_memory(error);
    make_blobs(fluid);
    bin_blobs(fluid, true);
    if (!make_room(fluid)) return luar_out_of_memory(error);
    bin_blobs(fluid, false);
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
