/* The light that volumes scatter into a path straight from the lights. These need w->volumes. */
#ifndef LUAR_INSCATTER_H
#define LUAR_INSCATTER_H
#include "render/volumes/volume_work.h"

/* Queues points to be lit. The path's throughput takes in the scattering coefficient there. The queue uses
 * the worker's chunk, and must be flushed before any hits are shaded. */
void light_volume_points(luar_worker *w, const volume_point *point, const path_state *path, unsigned lanes)
    KERNEL(light_volume_points);
void flush_volume_points(luar_worker *w) KERNEL(flush_volume_points);

/* Lights the whole of a traced stretch of the wave in hand, in a constant mixture, at `count` points. */
void light_constant_segment(luar_worker *w, int vector, const mixtures *m, unsigned lanes, int count)
    KERNEL(light_constant_segment);

/* Whitted's model has ambient light in place of all later scattering. */
INLINE v3 ambient_of(const luar_worker *w) {
    return w->shared->mode == LUAR_MODE_PATH ? v3_all(0) : v3_from(w->shared->ambient);
}

/* A path's samples for a point of its present segment. Scattering in a volume does not count as a vertex. */
INLINE sampler segment_sampler(const path_state *path, int point) {
    return (sampler){
        hash_bits(path->sampler.seed + (vuint)path->segments * 0x632BE5ABU + (uint32_t)point + 1),
        path->sampler.reversed};
}
#endif
