#include "tape/voxels/voxel_grid.h"

#include "base/memory.h"
#include "base/stop.h"
#include "base/workers.h"

#include <string.h>

KERNEL_BUILDS(clean_voxel_slice_function, clean_voxel_slice);
KERNEL_BUILDS(reduce_voxel_slice_function, reduce_voxel_slice);

enum { SAMPLES_FOR_EACH_THREAD = 1 << 18 };

static bool allocate_voxels(luar_voxels *voxels) {
    size_t count = voxel_count(voxels), size = voxel_bytes(voxels->format);
    voxels->data = luar_allocate(count, size);
    /* Vector loads reach into the spare bytes. */
    if (voxels->data) memset((char *)voxels->data + count * size, 0, LUAR_ALIGNMENT);
    return voxels->data;
}

static bool place_grid(luar_voxel_grid *grid, const luar_box *bounds, luar_error *error) {
    const int *size = grid->samples.size;
    luar_vec3 cells = vec3(size[0] - 1, size[1] - 1, size[2] - 1);
    grid->bounds = bounds ? *bounds : box_around(vec3_all(0), vec3_scale(cells, 1 / vec3_magnitude(cells)));
    for (int k = 0; k < 3; k++) {
        double min = grid->bounds.min.axis[k], max = grid->bounds.max.axis[k];
        if (!(min < max)) return luar_fail(error, "the bounds' min must be less than their max on each axis");
        grid->min[k] = (float)min;
        grid->max[k] = (float)max;
        grid->scale[k] = (float)cells.axis[k] / (grid->max[k] - grid->min[k]);
        if (!isnormal(grid->scale[k]))
            return luar_fail(error, "the bounds are too large, or too thin for their distance from 0");
    }
    return true;
}

bool luar_grid_allocate(luar_voxel_grid *grid, const double size[3], luar_voxel_format format,
                        const luar_box *bounds, luar_error *error) {
    for (int k = 0; k < 3; k++) {
        if (size[k] < 2 || size[k] > LUAR_GRID_MAX_SIDE)
            return luar_fail(error,
                             "a grid needs from 2 to %d samples along each axis, but has %.0f along %c",
                             LUAR_GRID_MAX_SIDE, size[k], "xyz"[k]);
        grid->samples.size[k] = (int)size[k];
    }
    if (size[0] * size[1] * size[2] > LUAR_GRID_MAX_SAMPLES)
        return luar_fail(error, "a grid may have %d samples (1024^3), but has %.0f x %.0f x %.0f",
                         LUAR_GRID_MAX_SAMPLES, size[0], size[1], size[2]);
    grid->samples.format = format;
    return place_grid(grid, bounds, error) && (allocate_voxels(&grid->samples) || luar_out_of_memory(error));
}

typedef struct finishing {
    const luar_voxel_grid *grid;
    luar_isa isa;
    int level;
} finishing;

static bool clean_slice(void *context, size_t z, int worker) {
    (void)worker;
    const finishing *job = context;
    clean_voxel_slice_builds[job->isa](&job->grid->samples, (int)z);
    return !luar_is_stopping();
}

static bool reduce_slice(void *context, size_t z, int worker) {
    (void)worker;
    const finishing *job = context;
    reduce_voxel_slice_builds[job->isa](job->grid, job->level, (int)z);
    return !luar_is_stopping();
}

static int useful_threads(const luar_voxels *voxels, int threads) {
    size_t useful = 1 + voxel_count(voxels) / SAMPLES_FOR_EACH_THREAD;
    return useful < (size_t)threads ? (int)useful : threads;
}

bool luar_grid_finish(luar_voxel_grid *grid, luar_isa isa, int threads, luar_error *error) {
    finishing job = {grid, isa, 0};
    const luar_voxels *finer = &grid->samples;
    bool running = luar_run_jobs(clean_slice, &job, (size_t)finer->size[2], useful_threads(finer, threads));
    for (; running && voxel_count(finer) > 1; job.level++) {
        luar_grid_level *level = &grid->levels[grid->level_count++];
        level->low.format = LUAR_VOXEL_FLOAT;
        for (int k = 0; k < 3; k++)
            level->low.size[k] = ((grid->samples.size[k] - 2) >> (LUAR_GRID_BLOCK_SHIFT + job.level)) + 1;
        level->high = level->low;
        if (!allocate_voxels(&level->low) || !allocate_voxels(&level->high)) return luar_out_of_memory(error);
        running =
            luar_run_jobs(reduce_slice, &job, (size_t)level->low.size[2], useful_threads(finer, threads));
        finer = &level->low;
    }
    return running || luar_fail(error, "stopped");
}

void luar_grid_free(luar_voxel_grid *grid) {
    luar_free(grid->samples.data);
    for (int i = 0; i < grid->level_count; i++) {
        luar_free(grid->levels[i].low.data);
        luar_free(grid->levels[i].high.data);
    }
    *grid = (luar_voxel_grid){0};
}
