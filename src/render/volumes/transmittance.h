/* Dims light by the volumes that it crosses without scattering. These need w->volumes. */
#ifndef LUAR_TRANSMITTANCE_H
#define LUAR_TRANSMITTANCE_H
#include "render/volumes/volume_work.h"

/* Multiplies each light by the transmittance along its ray, as far as its length. */

void dim_rays(luar_worker *w, const dimmed_ray *rays, int vectors) KERNEL(dim_rays);

/* For shadow rays that have met no surface. */
void dim_open_shadows(luar_worker *w, const ray *rays, shadow_state *states, int vectors)
    KERNEL(dim_open_shadows);
/* For the wave in hand. Crossings are shortened before they are traced, since few get far in a dense volume.
 */
void shorten_crossings(luar_worker *w, int vectors) KERNEL(shorten_crossings);
void dim_crossings(luar_worker *w, int vectors) KERNEL(dim_crossings);
void dim_photons(luar_worker *w, int vectors) KERNEL(dim_photons);

/* The lanes where a shadow ray is likely to meet the boundary of its volume before anything else. */
unsigned in_dense_volume(const luar_worker *w, const medium *m, unsigned lanes) KERNEL(in_dense_volume);
#endif
