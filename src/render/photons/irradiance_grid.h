/* The irradiance from photons as a constant in each cell of a hash grid. Paths that have been diffused read
 * this, since it takes one lookup and they cannot show its blocks. */
#ifndef LUAR_IRRADIANCE_GRID_H
#define LUAR_IRRADIANCE_GRID_H
#include "render/photons/photon_map.h"
#include "render/worker.h"

/* Adds the map's photons to its grid, which luar_photon_map_sort has left empty. */
void fill_irradiance_grid(luar_photon_map *map) KERNEL(fill_irradiance_grid);
/* Adds to *irradiance, from the photons whose depth is at most *depth_left. */
void read_irradiance_grid(const luar_irradiance_grid *grid, const v3 *position, const v3 *normal,
                          const vint *depth_left, unsigned lanes, v3 *irradiance)
    KERNEL(read_irradiance_grid);
#endif
