/* A luar world as an Embree scene, which traces luar's waves. */
#ifndef BENCH_EMBREE_H
#define BENCH_EMBREE_H
#include "compare.h"
#include "trace/trace.h"

typedef struct embree embree;
/* The world is one mesh where it was made, or spheres alone, or any primitives but instances. */
embree *embree_create(const luar_world *world, tracer *t) KERNEL(embree_create);
/* Builds the mesh again as it is at rest, and refits it. Returns the least seconds that a refit took. */
double embree_refit(embree *e, const luar_mesh *rest, int rounds) KERNEL(embree_refit);
void embree_destroy(embree *e) KERNEL(embree_destroy);
bool embree_can_use(const embree *e, embree_method method) KERNEL(embree_can_use);

/* Only the second of these three is timed: the others change the layout of the rays. */
void embree_load(embree *e, const ray *rays, int vectors, embree_method method) KERNEL(embree_load);
void embree_trace(embree *e, bool shadows) KERNEL(embree_trace);
/* A ray's limit afterwards: the distance of its hit, or negative if it was blocked. */
float embree_limit(const embree *e, size_t ray_number) KERNEL(embree_limit);
#endif
