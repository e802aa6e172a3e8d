/* Light under water, in Whitted's model. */
#ifndef LUAR_UNDERWATER_H
#define LUAR_UNDERWATER_H
#include "render/worker.h"

/* Focuses the light of traced shadow rays. For the open water that they passed by, it dims the light too. */
void light_through_water(const luar_worker *w, const ray *rays, shadow_state *shadow_states, int vectors)
    KERNEL(light_through_water);
#endif
