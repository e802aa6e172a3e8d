/* Turns a face's doubles into the kernels' floats. Results live in an arena; NULL means it ran out. */
#ifndef LUAR_ROUNDING_H
#define LUAR_ROUNDING_H
#include "base/arena.h"
#include "scene/primitive.h"

typedef struct luar_rounder {
    luar_arena *arena;
    luar_vec3 origin;
} luar_rounder;

static inline void round_vec3(float to[3], luar_vec3 from) {
    for (int i = 0; i < 3; i++) to[i] = (float)from.axis[i];
}
void luar_round_affine(float to[3][4], const luar_affine *from);
/* The transform as it applies to points measured from `origin`. */
luar_affine luar_affine_from(const luar_affine *from_world, luar_vec3 origin);

/* `near` is where the region will be tested. */
const luar_test *luar_round_region(const luar_rounder *rounder, const luar_term *region, luar_box near);
/* Fills in the kind and the patch of a primitive whose face is a quadric or an analytic body. */
bool luar_round_patch(const luar_rounder *rounder, const luar_face *face, luar_primitive *primitive);
const luar_mapping *luar_round_mapping(const luar_rounder *rounder, const luar_face *face);
#endif
