/* Keeps alive the shapes that a world points to.
 *
 * Simple shapes, moved or not, and their materials are copied out of Lua, so that the collector never has
 * millions of them to visit. The caller keeps a table of anchors, which has each other shape by its slot, and
 * serves the palette. */
#ifndef LUAR_SLOTS_H
#define LUAR_SLOTS_H
#include "bindings/world/palette.h"
#include "scene/world.h"

typedef struct luar_slots {
    luar_world *world;
    luar_palette palette;
} luar_slots;

/* Puts the shape at `index`, or false for none, in a slot that exists or in the next. Slots count from 0. */
void luar_slots_set(lua_State *L, luar_slots *slots, int anchors, size_t slot, int index);
/* Leaves the shape, or false, on top of the stack. */
void luar_slots_push(lua_State *L, const luar_slots *slots, int anchors, size_t slot);
void luar_slots_free(lua_State *L, luar_slots *slots, int anchors); /* and the world */
#endif
