/* Feeds a context the array `particles`, which scenes/deforming.lua uses. */
#ifndef LUAR_SPEC_PARTICLES_H
#define LUAR_SPEC_PARTICLES_H
#include <luar.h>

/* Fills `room` with 3 * count numbers. Those of different seeds are unrelated, so that BVHs wear out. */
static inline bool feed_particles(luar_context *context, float *room, size_t count, uint32_t seed,
                                  luar_error *error) {
    for (size_t i = 0; i < 3 * count; i++) {
        seed = seed * 1664525 + 1013904223;
        room[i] = (float)(seed >> 8) * 0x1p-23F - 1;
    }
    return luar_set_array(context, "particles", LUAR_FLOAT, room, 3 * count, error);
}
#endif
