/* Estimates the light of caustics from the photons round a point. */
#ifndef LUAR_PHOTON_GATHER_H
#define LUAR_PHOTON_GATHER_H
#include "render/worker.h"

/* Lights the chunk of paths, whose BSDFs are built. */
void gather_photons(luar_worker *w) KERNEL(gather_photons);
#endif
