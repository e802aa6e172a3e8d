/* Turns the cones of a chunk's paths into footprints for its textures. */
#ifndef LUAR_FOOTPRINTS_H
#define LUAR_FOOTPRINTS_H
#include "render/worker.h"

#define MOST_TAPS 16.0F
#define TAPS_PER_PIXEL 128.0F /* which its samples share */
/* A diffuse bounce widens the cone to about a radian, which would blend the charts of an atlas. */
#define DIFFUSED_SHARE 0.125F

/* Each of a pixel's n samples stands for 1 / n of its area, so mipmaps blur less as the picture converges. */
INLINE void set_footprints(luar_worker *w) {
    chunk *c = &w->chunk;
    for (int i = 0; i < c->vectors; i++) {
        const path_state *path = &w->shaded.paths[i];
        surface_footprint *f = &c->footprints[i];
        vfloat number = vto_float((vint)reverse_bits(path->sampler.reversed));
        vfloat samples = vmax(number + 1, (float)w->shared->least_samples);
        vfloat width = (path->cone.width + path->cone.spread * c->surfaces[i].at.distance) / vsqrt(samples);
        vmask diffused = is_diffused(path);
        f->width = vselect(diffused, DIFFUSED_SHARE * width, width);
        f->max_taps = vselect(diffused, 0, vclamp(vfloor(TAPS_PER_PIXEL / samples), 1, MOST_TAPS));
        f->needs_exact_emission = diffused | vgreater(path->pdf, 0);
    }
}
#endif
