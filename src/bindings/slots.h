/* Keeps alive the shapes that a world points to.
 *
 * Plain primitives are copied out of Lua, so that the collector never has millions of them to visit. Other
 * shapes, and the materials of the copies, are anchored in a Lua list that the caller keeps. */
#ifndef LUAR_SLOTS_H
#define LUAR_SLOTS_H
#include "base/memory.h"
#include "bindings/shape.h"
#include "scene/world.h"

typedef struct luar_slots {
    LUAR_ARRAY(luar_shape *) copies; /* one for each slot; NULL where there is no copy */
} luar_slots;

/* Puts the shape at `index`, or false for none, in a slot that exists or in the next. Slots count from 0. */
void luar_slots_set(lua_State *L, luar_slots *slots, int anchors, luar_world *world, size_t slot, int index);
/* Pushes the shape, or false. */
void luar_slots_push(lua_State *L, const luar_slots *slots, int anchors, size_t slot);
void luar_slots_free(lua_State *L, luar_slots *slots);
#endif
