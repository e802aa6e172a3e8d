/* The radiance cache: how much light leaves the surfaces in each cell, for each unit of their albedo. A path
 * that has bounced diffusely ends at its next hit with that. After Binder and others, "Massively Parallel
 * Path Space Filtering" (2019).
 *
 * A cell's size is in proportion to the footprint of the ray that arrives, so the scene's units do not
 * matter, and contact shadows get small cells. A cell holds a mean over the training paths that would have
 * ended in it, weighted by their throughput, so using it changes no mean. Two rules keep light from leaking:
 * a cell is not used if something may divide it, nor for a point in a part of it that no training path has
 * reached. */
#ifndef LUAR_RADIANCE_CACHE_H
#define LUAR_RADIANCE_CACHE_H
#include "render/learning/cell_table.h"

/* A mask has a bit for each eighth of the cell along each axis, where it has been hit. Above those, it has
 * one for each axis direction that a surface near by faces. */
enum { LUAR_CELL_SLICES = 8, LUAR_NEIGHBOUR_SHIFT = 3 * LUAR_CELL_SLICES };

typedef struct luar_cache_entry {
    float radiance[3]; /* the sums of what paths gained from here on, */
    uint32_t mask;
    float albedo[3]; /* and of their throughput times the albedo */
    float count;
} luar_cache_entry;

typedef struct luar_cache_sample {
    luar_cell_key key;
    luar_cache_entry entry;
} luar_cache_sample;
typedef LUAR_ARRAY(luar_cache_sample) luar_cache_samples;

typedef struct luar_radiance_cache {
    luar_cell_table table;
    luar_cache_entry *entries; /* a free slot's holds nothing */
} luar_radiance_cache;

bool luar_radiance_cache_init(luar_radiance_cache *cache, size_t slots); /* false when memory runs out */
void luar_radiance_cache_add(luar_radiance_cache *cache, const luar_cache_samples *samples,
                             luar_bucket_share share);
void luar_radiance_cache_free(luar_radiance_cache *cache);
#endif
