/* The learned choice of light: the few clusters of the light BVH that really reach a region. The BVH cannot
 * know which lights are hidden. */
#ifndef LUAR_LIGHT_LIST_H
#define LUAR_LIGHT_LIST_H
#include <stdint.h>

enum { LUAR_LISTED_LIGHTS = 8, LUAR_LIGHT_CANDIDATES = 24 };

typedef struct luar_light_list {
    int32_t clusters[LUAR_LISTED_LIGHTS];
    float chances[LUAR_LISTED_LIGHTS]; /* they add up to less than 1, and the BVH gets the rest */
} luar_light_list;

typedef struct luar_light_sample {
    int32_t cluster;
    float value;  /* the estimate of reflected light, for unit albedo */
    float chance; /* that the cluster was chosen with */
} luar_light_sample;

typedef struct luar_light_sums {
    struct luar_light_candidate {
        int32_t cluster;
        float sum, moment;
    } candidates[LUAR_LIGHT_CANDIDATES];
    float total;
    uint32_t count;
} luar_light_sums;

void luar_light_list_add(luar_light_sums *sums, const luar_light_sample *sample);
void luar_light_list_update(luar_light_list *list, luar_light_sums *sums);
#endif
