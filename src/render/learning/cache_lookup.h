/* The radiance cache, as paths use it. */
#ifndef LUAR_CACHE_LOOKUP_H
#define LUAR_CACHE_LOOKUP_H
#include "render/learning/cell_lookup.h"
#include "render/worker.h"

/* Where in the cache some hits lie. */
typedef struct cache_cells {
    cell_keys keys;
    vfloat side;
    v3 place; /* from the middle of the cell */
    vint axis;
    vint slices; /* as in an entry's mask */
    vmask lanes; /* whose paths and surfaces suit the cache */
} cache_cells;

/* The surface's BSDF is built. */
void locate_in_cache(const luar_worker *w, const surface *s, const path_state *path, cache_cells *cells)
    KERNEL(locate_in_cache);
typedef struct cache_answer {
    v3 radiance;    /* that leaves the surface, for each unit of its albedo */
    vmask lanes;    /* where that holds */
    vmask unprobed; /* the lanes whose cells are there, but have yet to be probed */
} cache_answer;
void read_cache(const luar_worker *w, const cache_cells *cells, cache_answer *answer) KERNEL(read_cache);
/* Ends the paths of the chunk that can end in the cache. */
void end_paths_in_cache(luar_worker *w) KERNEL(end_paths_in_cache);
#endif
