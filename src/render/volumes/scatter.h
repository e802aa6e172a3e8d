/* The stage between tracing and shading, in which volumes emit, absorb and scatter. All this needs
 * w->volumes, and works on the wave of paths in hand. */
#ifndef LUAR_SCATTER_H
#define LUAR_SCATTER_H
#include "render/volumes/volume_work.h"

/* Before they are traced: draws where paths will scatter, so that they are traced no further. */
void shorten_paths(luar_worker *w, int vectors) KERNEL(shorten_paths);
/* Queues the paths that scatter, and leaves the rest what they carry to the surface or the sky. */
void scatter_paths(luar_worker *w, int vectors) KERNEL(scatter_paths);

/* Between the two: weighs the light of something that a vector of paths meets at that distance. */
void dim_met_light(luar_worker *w, int vector, const vfloat *distance, unsigned lanes, v3 *light)
    KERNEL(dim_met_light);
/* Between the two: splits off a part of a vector of paths, which scatters at that distance and is lit there.
 */
void scatter_at(luar_worker *w, int vector, const vfloat *distance, const v3 *weight, float anisotropy,
                unsigned lanes) KERNEL(scatter_at);
#endif
