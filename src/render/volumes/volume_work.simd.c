#include "render/volumes/volume_work.h"

#include "render/body_media.h"

/* The size of the majorant grids depends on nothing but the picture's, so that shards agree. */
#define CELLS_PER_PIXEL 0.25
#define FEWEST_CELLS 4096.0
#define MOST_CELLS 262144.0

bool begin_volume_work(luar_worker *w) {
    const luar_world *world = w->shared->world;
    bool has_subsurface = world->tables.has_subsurface && w->shared->mode == LUAR_MODE_PATH;
    bool is_needed = world->volume_count > 0 || has_subsurface || world_has_haze(world);
    if (w->shared->mode == LUAR_MODE_FLAT || !is_needed) return true;
    volume_work *work = w->volumes = luar_allocate_sparse(sizeof *work);
    if (!work) return false;
    work->point_count = 0;
    work->mixtures = (mixture_table){.world = world, .majorants = &w->shared->majorants};
    work->tracker = tracker_create();
    clear_mixtures(&work->mixtures);
    w->chunk.mixtures = &work->mixtures;
    return work->tracker && !work->mixtures.out_of_memory;
}

void end_volume_work(luar_worker *w) {
    if (!w->volumes) return;
    luar_free(w->volumes->mixtures.all.items);
    luar_free(w->volumes->tracker);
    luar_free(w->volumes);
}

bool prepare_volumes(luar_worker *w) {
    const luar_render_job *job = w->job;
    const luar_world *world = w->shared->world;
    if (!w->volumes) return true;
    double cells = CELLS_PER_PIXEL * job->width * job->height;
    luar_majorants_def def = {world, vec3_sub(job->camera.eye, world->origin), (float)job->time,
                              job->hurried ? FEWEST_CELLS : fmin(fmax(cells, FEWEST_CELLS), MOST_CELLS)};
    return build_majorants(&w->shared->majorants, &def, w->chunk.machine);
}
