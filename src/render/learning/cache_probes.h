/* Finds what divides a cell of the radiance cache. From one point on its surface, a ray goes along that to
 * each of its four corners. A wall through the cell must stop one of them. */
#ifndef LUAR_CACHE_PROBES_H
#define LUAR_CACHE_PROBES_H
#include "render/learning/cache_lookup.h"
#include "render/learning/radiance_cache.h"

typedef struct probe_request {
    v3 position, normal;
    vfloat side;
    vint axis;
    cell_keys keys;
} probe_request;

/* Answers a queue of `count` requests, using the worker's wave. False when memory runs out. */
bool probe_cells(luar_worker *w, const probe_request *requests, int count, luar_cell_walls *walls)
    KERNEL(probe_cells);
#endif
