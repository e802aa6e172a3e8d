/* Traces one ray, for code that is not a kernel. */
#ifndef LUAR_PICK_H
#define LUAR_PICK_H
#include "scene/layout.h"
#include "tape/tape.h"

typedef struct luar_pick {
    float origin[3], direction[3]; /* given: from the world's origin, and unit */
    int32_t primitive, element;    /* found */
    float distance, margin, normal[3];
} luar_pick;

/* *scratch begins as NULL, is for luar_free, and belongs to one world. False when memory runs out. */
typedef bool pick_function(const luar_world *world, luar_machine *machine, void **scratch, luar_pick *pick);
#endif
