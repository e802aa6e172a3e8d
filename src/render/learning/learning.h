/* What a path tracer learns about the light of a scene before it draws the picture: a radiance cache, and for
 * each region a guide and a light list. Training paths are spread over the whole picture, in rounds, and each
 * round reads only what earlier ones have learned. Their samples are added up in a fixed order, so every
 * shard and any number of threads learn the same. */
#ifndef LUAR_LEARNING_H
#define LUAR_LEARNING_H
#include "render/learning/radiance_cache.h"
#include "render/learning/regions.h"
#include "render/shared.h"

enum {
    LUAR_TRAINING_BATCH = 4096, /* paths */
    /* Training paths go this much deeper than the limit, so that their later vertices fill the cache too. */
    LUAR_EXTRA_TRAINING_DEPTH = 8,
};

typedef struct luar_training_batch {
    uint32_t number;
    luar_cache_samples cache;
    luar_cell_walls walls;
    luar_region_samples regions;
    double indirect; /* the light that the cache would have stood for */
    double deep,
        deeper; /* the light from two vertices on, one after the other, of a late part of the paths */
    double log_distances, first_hits; /* from the camera, added up */
} luar_training_batch;

typedef struct luar_learning {
    luar_radiance_cache cache;
    luar_regions regions;
    bool uses_cache, uses_guides, uses_light_lists;
    /* The cache holds as many bounces as a path has left after its first. By depth, this is the share of that
     * light that a path has bounces left for. */
    float depth_shares[LUAR_MAX_DEPTH + 1];
    uint32_t cluster_hash; /* of the light BVH that the lists are for */

    /* A region is `size` wide, plus `spread` for each unit of its distance from the eye, or of `near` if that
     * is more. The first round measures that, and learns nothing else. */
    float eye[3], size, spread, near;

    /* Once it is trained, it serves later pictures of the same scene, seen from anywhere. */
    bool is_trained;
    luar_vec3 origin; /* of the world */
    int depth;
} luar_learning;

/* Trains for a picture that will take about so many samples in each pixel, and at most so many. *learning
 * begins as all zeros. False when memory runs out. */
bool luar_learn(luar_learning *learning, luar_render_shared *shared, const luar_worker_pool *pool,
                int samples, int most_samples);
/* Whether luar_learn would train at all. */
bool luar_is_worth_learning(const luar_render_shared *shared, int samples);
/* Sets shared->learning, unless nothing worth using was learned. False if it has not been trained for such a
 * job. */
bool luar_learning_use(const luar_learning *learning, luar_render_shared *shared);
/* Leaves all zeros. */
void luar_learning_free(luar_learning *learning);
#endif
