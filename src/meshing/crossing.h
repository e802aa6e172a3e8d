/* Points on a solid's surface, which are all that meshing knows of it. */
#ifndef LUAR_MESHING_CROSSING_H
#define LUAR_MESHING_CROSSING_H
#include "base/memory.h"
#include "math/vector.h"

#include <stdint.h>

/* All zeros when appearance is not kept. */
typedef struct luar_appearance {
    int32_t material; /* its number in the world */
    float color[3];
} luar_appearance;

/* Where a line enters or leaves the solid. */
typedef struct luar_crossing {
    luar_vec3 position, normal; /* the normal is unit, and points out */
    luar_appearance appearance;
    uint32_t face;   /* differs between primitives, and between the items of a body */
    float thickness; /* of the wall or gap that the line crosses here; infinite if it sees none */
} luar_crossing;

typedef LUAR_ARRAY(luar_crossing) luar_crossings;

/* The same material, in colours that are within about a twentieth of each other on a screen. */
static inline bool appearances_match(const luar_appearance *a, const luar_appearance *b) {
    for (int i = 0; i < 3; i++) {
        float difference = a->color[i] - b->color[i];
        if (difference * difference > 0.005F * fabsf(a->color[i] + b->color[i])) return false;
    }
    return a->material == b->material;
}

/* The share of the tolerance that applies at a crossing. Thin walls get less, so that their sides stay apart,
 * and so do narrow holes. */
static inline double tolerance_share(const luar_crossing *at, double tolerance) {
    double share = at->thickness / (4 * tolerance);
    return share > 1 ? 1 : share < 0.125 ? 0.125 : share;
}
#endif
