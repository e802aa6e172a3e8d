/* Traces the same rays through a world with luar's kernels and with Embree, on one thread. */
#ifndef BENCH_RACE_H
#define BENCH_RACE_H
#include "scene/world.h"

typedef enum ray_kind { EYE_RAYS, SHADOW_RAYS, DIFFUSE_RAYS, RAY_KINDS } ray_kind;

typedef struct race_def {
    const luar_world *world;
    luar_vec3 eye, target, lamp;
    double fov;
    int tiles;  /* along each side of the picture; a tile is one wave */
    int rounds; /* each wave counts with its quickest */
} race_def;

typedef struct embree_method {
    int width;
    bool coherent, native; /* the last is for Embree's own shapes, in place of callbacks */
} embree_method;

typedef struct race_result {
    long rays, hits, disagreements;
    double luar_seconds, embree_seconds;
    embree_method method; /* Embree's quickest */
} race_result;

typedef void race_function(const race_def *def, race_result results[RAY_KINDS]);
#endif
