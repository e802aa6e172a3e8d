/* Shoots photons at the casters, and follows them from specular lobe to specular lobe. */
#ifndef LUAR_EMIT_H
#define LUAR_EMIT_H
#include "render/worker.h"

/* Fills one batch of the photon map. */
void shoot_photons(luar_worker *w, size_t batch) KERNEL(shoot_photons);
#endif
