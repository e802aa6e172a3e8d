/* What a worker has only in a scene with volumes, steam or subsurface scattering. */
#ifndef LUAR_VOLUME_WORK_H
#define LUAR_VOLUME_WORK_H
#include "render/worker.h"
#include "shading/volumes/tracking.h"

/* A point in a volume that waits to be lit. Its path is in the worker's `shaded`. */
typedef struct volume_point {
    v3 position, wo;
    vfloat anisotropy;
} volume_point;

/* Light that crosses a length of a ray. */
typedef struct dimmed_ray {
    vfloat length;
    vmask lanes;
    const ray *ray;
    const medium *medium;
    v3 *light;
} dimmed_ray;

struct volume_work {
    /* For each ray of the wave in hand, in a constant mixture: how far a path flies before it scatters, or a
     * shadow ray before Russian roulette ends it. Infinite for the other rays. */
    vfloat flights[WAVE_VECTORS];
    vmask meets_light[WAVE_VECTORS]; /* the path ends at its t_max */
    /* Shadow rays are traced while the paths' segments are still in use. */
    segment path_segments[WAVE_VECTORS], shadow_segments[WAVE_VECTORS];
    dimmed_ray dimmed[WAVE_VECTORS];
    volume_point points[CHUNK_VECTORS];
    path_state point_paths[CHUNK_VECTORS];
    int point_count;
    mixture_table mixtures;
    tracker *tracker;
};

/* Sets w->volumes if the world needs it. False when memory runs out; it must be ended all the same. */
bool begin_volume_work(luar_worker *w) KERNEL(begin_volume_work);
void end_volume_work(luar_worker *w) KERNEL(end_volume_work);
/* See luar_kernels. */
bool prepare_volumes(luar_worker *w) KERNEL(prepare_volumes);

INLINE vmask in_volume(const ray *r, const medium *m) {
    return ray_is_active(r) & ~vint_equal(m->mixture, 0);
}

/* How far a traced ray of the wave in hand has come. */
INLINE vfloat traced_length(const luar_worker *w, int vector) {
    const ray *r = &w->wave.rays[vector];
    return vselect(ray_hit(r), w->hits[vector].distance, r->t_max);
}
#endif
