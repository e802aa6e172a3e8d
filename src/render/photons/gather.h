/* Estimates the light of caustics from the photons round a point. */
#ifndef LUAR_PHOTON_GATHER_H
#define LUAR_PHOTON_GATHER_H
#include "render/worker.h"

void gather_photons(luar_worker *w, const surface *s, const path_state *path) KERNEL(gather_photons);
#endif
