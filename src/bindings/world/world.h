#ifndef LUAR_BINDINGS_WORLD_H
#define LUAR_BINDINGS_WORLD_H
#include "bindings/core.h"
#include "scene/world.h"

/* Raises while the world is locked. */
luar_world *luar_check_world(lua_State *L, int index);
/* A render locks its world, because it calls back into Lua while other threads trace. */
void luar_lock_world(lua_State *L, int index, bool locked);
/* Brings the world at `index` up to date for rays, or raises. The other arguments
 * are luar_world_prepare's. */
luar_world *luar_ready_world(lua_State *L, int index, luar_vec3 focus, double reach, luar_effort effort);
/* Compiles the functions that shading a ready world needs. */
void luar_ready_materials(lua_State *L, const luar_world *world);
/* Does only what ray casts need. */
luar_world *luar_ready_world_for_rays(lua_State *L, int index, luar_effort effort);
#endif
