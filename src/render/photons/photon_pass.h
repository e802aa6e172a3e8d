/* The photon pass that comes before each pass over the picture. */
#ifndef LUAR_PHOTON_PASS_H
#define LUAR_PHOTON_PASS_H
#include "render/photons/photon_map.h"
#include "render/shared.h"

/* Sets shared->photons to the map if the world, as it is posed now, can have caustics, and to NULL if not.
 * The emitters have been built. *map begins as all zeros. */
void luar_photons_prepare(luar_photon_map *map, luar_render_shared *shared);
/* Replaces the map's photons with those for a pass. False when memory runs out. */
bool luar_photons_trace(luar_photon_map *map, luar_render_shared *shared, const luar_worker_pool *pool,
                        luar_photon_round round);
#endif
