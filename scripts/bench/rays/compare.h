/* Traces the same rays through a world with luar's kernels and with Embree, on one thread. */
#ifndef BENCH_COMPARE_H
#define BENCH_COMPARE_H
#include "geometry/mesh/mesh.h"
#include "scene/world.h"

typedef enum ray_kind { EYE_RAYS, SHADOW_RAYS, DIFFUSE_RAYS, RAY_KINDS } ray_kind;

typedef struct comparison_def {
    const luar_world *world;
    luar_vec3 eye, target, lamp;
    double fov;
    int tiles;  /* along each side of the picture; a tile is one wave */
    int rounds; /* each wave's least time is taken */
    /* If the world is one mesh that has been updated: its first version, from which Embree refits. */
    const luar_mesh *rest;
} comparison_def;

typedef struct embree_method {
    int width;
    bool coherent, native; /* the last is for Embree's own shapes, in place of callbacks */
} embree_method;

typedef struct comparison_result {
    long rays, hits, disagreements;
    double luar_seconds, embree_seconds;
    embree_method method; /* Embree's quickest */
} comparison_result;

/* Returns how long Embree takes to refit, or 0. */
typedef double comparison_function(const comparison_def *def, comparison_result results[RAY_KINDS]);
#endif
