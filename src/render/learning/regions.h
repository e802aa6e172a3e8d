/* Regions are the coarse cells in which guides and light lists are learned. Each is a fixed share of the
 * picture wide, as seen from the camera. */
#ifndef LUAR_REGIONS_H
#define LUAR_REGIONS_H
#include "render/learning/cell_table.h"
#include "render/learning/guide.h"
#include "render/learning/light_list.h"

enum { LUAR_MOST_REGIONS = 1 << 14 };

/* What a training path found from one vertex. Either value may be 0. */
typedef struct luar_region_sample {
    luar_cell_key key;
    luar_guide_sample bounce; /* its bin is LUAR_NONE where there was none to learn from */
    luar_light_sample light;
} luar_region_sample;
typedef LUAR_ARRAY(luar_region_sample) luar_region_samples;

typedef struct luar_region_sums {
    luar_guide_sums guide;
    luar_light_sums lights;
} luar_region_sums;

/* By slot. A free slot's hold nothing, and are never touched. */
typedef struct luar_regions {
    luar_cell_table table;
    float *guide_chances; /* 0 where there is no guide */
    luar_guide *guides;
    luar_light_list *light_lists;
    luar_region_sums *sums;
} luar_regions;

bool luar_regions_init(luar_regions *regions, size_t slots); /* false when memory runs out */
void luar_regions_add(luar_regions *regions, const luar_region_samples *samples, luar_bucket_share share);
/* Builds guides and light lists from what has been added. */
void luar_regions_update(luar_regions *regions, luar_bucket_share share);
/* The share of the samples so far that fell in regions where guiding pays. */
double luar_regions_guided_share(const luar_regions *regions);
/* Ends training: each region then follows its guide only as much as pays. */
void luar_regions_settle(luar_regions *regions);
void luar_regions_free(luar_regions *regions);
#endif
