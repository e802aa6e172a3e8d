/* Light sampling: the light that comes straight from an emitter or the sky. */
#ifndef LUAR_DIRECT_H
#define LUAR_DIRECT_H
#include "render/worker.h"

/* Lights the chunk, whose BSDFs are built. */
void sample_direct_light(luar_worker *w) KERNEL(sample_direct_light);

/* Veach's power heuristic: the MIS weight of the strategy whose pdf is `own`. */
INLINE vfloat power_heuristic(vfloat own, vfloat other) {
    vfloat ratio = other / own;
    return vselect(vgreater(own, 0), 1 / (1 + ratio * ratio), 1);
}

/* The lanes where photons bring the light that a specular lobe would pass on. None are kept in volumes. */
INLINE vmask is_left_to_photons(const luar_worker *w, const path_state *path) {
    return w->shared->photons ? is_diffused(path) & ~vflagged(path->flags, PATH_AFTER_VOLUME) : no_lanes();
}
#endif
