/* What a shadow ray carries. It is made of nothing but vectors, so that it can be queued. */
#ifndef LUAR_SHADING_SHADOW_STATE_H
#define LUAR_SHADING_SHADOW_STATE_H
#include "shading/medium.h"

typedef struct shadow_state {
    v3 radiance; /* what its sample gains if nothing is in the way */
    medium medium;
    vint slot;
} shadow_state;
#endif
