/* Traces and shades a batch of rays, for code that is not a kernel. */
#ifndef LUAR_MESHING_SCAN_RAYS_H
#define LUAR_MESHING_SCAN_RAYS_H
#include "trace/pick.h"

enum { LUAR_SCAN_BATCH = 256 };

typedef struct luar_scan_ray {
    luar_pick pick;
    int32_t material; /* found by shading: its number in the world, or that of a mix's main part */
    float color[3];
} luar_scan_ray;

/* One thread's. The last two begin as NULL, and are for luar_free. */
typedef struct luar_scan_memory {
    luar_machine *machine;
    float min_feature; /* see trace/tracer.h */
    void *tracer, *chunk;
} luar_scan_memory;

/* Unlike a ray cast, it stops at the boundaries of volumes. False when memory runs out. */
typedef bool scan_rays_function(const luar_world *world, luar_scan_memory *memory, luar_scan_ray *rays,
                                int count, bool shades);
#endif
