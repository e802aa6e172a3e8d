/* Traces and shades a batch of rays, for code that is not a kernel. */
#ifndef LUAR_MESHING_SCAN_RAYS_H
#define LUAR_MESHING_SCAN_RAYS_H
#include "meshing/crossing.h"
#include "trace/pick.h"

enum { LUAR_SCAN_BATCH = 256 };

/* One thread's. The last two begin as NULL, and are for luar_free. */
typedef struct luar_scan_memory {
    luar_machine *machine;
    float min_feature; /* see trace/tracer.h */
    void *tracer, *chunk;
} luar_scan_memory;

/* Unlike a ray cast, it stops at the boundaries of volumes. `picks` has room for a whole batch. Hits are
 * shaded unless `appearances` is NULL. False when memory runs out. */
typedef bool scan_rays_function(const luar_world *world, luar_scan_memory *memory, luar_pick *picks,
                                int count, luar_appearance *appearances);
#endif
