/* Traces rays for code that is not a kernel. */
#ifndef LUAR_PICK_H
#define LUAR_PICK_H
#include "scene/layout.h"
#include "tape/tape.h"

enum { LUAR_MAX_PICKS = 4096 }; /* in one call */

/* Four records of four words, as the kernels load them. */
typedef struct luar_pick {
    /* Given: from the world's origin, and unit. */
    float origin[3], t_max;
    float direction[3], unused;
    /* Found. */
    float normal[3], distance;
    int32_t primitive, element;
    float margin, spare;
} luar_pick;

/* `picks` has room up to the next multiple of 16. *scratch begins as NULL, is for luar_free, and belongs to
 * one world. False when memory runs out. */
typedef bool pick_function(const luar_world *world, luar_machine *machine, void **scratch, luar_pick *picks,
                           int count);

typedef struct luar_hit {
    double distance;
    luar_vec3 normal; /* points out of the solid */
} luar_hit;

/* Takes a hit that has the pick's distance and normal to double precision, along the exact ray. The normal
 * becomes unit. Newton's method also stops after a step as short as `last_step`, which leaves an error of
 * about its square. Any thread may call it. */
void luar_refine_hit(const luar_world *world, const luar_pick *pick, luar_vec3 origin, luar_vec3 direction,
                     double last_step, luar_hit *hit);
#endif
