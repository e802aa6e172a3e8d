/* Keeps alive the shapes that a world points to.
 *
 * Plain primitives are copied out of Lua, so that the collector never has millions of them to visit. The
 * caller keeps a table of anchors. It has each other shape by its slot, each material of a copy by its
 * address, and by that material the number of copies that use it. */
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
/* Leaves the shape, or false, on top of the stack. */
void luar_slots_push(lua_State *L, const luar_slots *slots, int anchors, size_t slot);
void luar_slots_free(lua_State *L, luar_slots *slots);
#endif
