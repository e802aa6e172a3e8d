/* Enough rays for two threads to share. */
#ifndef LUAR_SPEC_MANY_RAYS_H
#define LUAR_SPEC_MANY_RAYS_H
#include "luar.h"

static inline bool cast_two_waves(luar_context *context, luar_error *error) {
    enum { COUNT = 4100 };
    luar_ray rays[COUNT];
    luar_ray_hit hits[COUNT];
    for (int i = 0; i < COUNT; i++) rays[i] = (luar_ray){{0, 1, 5}, {2.0 * i / COUNT - 1, -0.2, -1}, 0};
    return luar_raycast_many(context, rays, COUNT, hits, error);
}
#endif
