/* The radiance cache: how much light leaves the surfaces in each cell, for each unit of their albedo. A path
 * that has bounced diffusely ends at its next hit with that. After Binder and others, "Massively Parallel
 * Path Space Filtering" (2019).
 *
 * A cell's size is in proportion to the footprint of the ray that arrives, so the scene's units do not
 * matter, and contact shadows get small cells. A cell holds a mean over the training paths that would have
 * ended in it, weighted by their throughput, so using it changes no mean. Three rules keep light from
 * leaking: a cell serves only one side of a wall that crosses it, only the parts of it that training paths
 * have reached, and not at all where a shelf hangs over it. */
#ifndef LUAR_RADIANCE_CACHE_H
#define LUAR_RADIANCE_CACHE_H
#include "render/learning/cell_table.h"

/* A mask has a bit for each eighth of the cell along each axis, where it has been hit, and then this one. */
enum { LUAR_CELL_SLICES = 8, LUAR_OVERHUNG = 1 << 3 * LUAR_CELL_SLICES };

/* A plane is four signed bytes: its normal from the lowest up, and its offset from the middle of the cell, in
 * these steps. What lies in front of it is served. It is 0 until the cell has been probed. */
enum { LUAR_PLANE_STEPS = 127 };

typedef struct luar_cache_entry {
    float radiance[3]; /* the sums of what paths gained from here on, */
    uint32_t mask;
    float albedo[3]; /* and of their throughput times the albedo */
    uint32_t plane;
} luar_cache_entry;

typedef struct luar_cache_sample {
    luar_cell_key key;
    float radiance[3], albedo[3];
    uint32_t mask;
    int8_t place[3]; /* from the middle of the cell, in the steps of a plane */
} luar_cache_sample;
typedef LUAR_ARRAY(luar_cache_sample) luar_cache_samples;

typedef struct luar_cell_wall {
    luar_cell_key key;
    uint32_t plane;
} luar_cell_wall;
typedef LUAR_ARRAY(luar_cell_wall) luar_cell_walls;

typedef struct luar_radiance_cache {
    luar_cell_table table;
    luar_cache_entry *entries; /* a free slot's holds nothing */
} luar_radiance_cache;

bool luar_radiance_cache_init(luar_radiance_cache *cache, size_t slots); /* false when memory runs out */
/* The first answer for a cell stands. A wall discards the samples so far, which may be from either side. */
void luar_radiance_cache_add_walls(luar_radiance_cache *cache, const luar_cell_walls *walls,
                                   luar_bucket_share share);
void luar_radiance_cache_add(luar_radiance_cache *cache, const luar_cache_samples *samples,
                             luar_bucket_share share);
void luar_radiance_cache_free(luar_radiance_cache *cache);
#endif
