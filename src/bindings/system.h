/* The machine: its cores, its instruction sets and its clock, and whether a render has them. */
#ifndef LUAR_SYSTEM_H
#define LUAR_SYSTEM_H
#include "bindings/values.h"
#include "geometry/bvh/bvh.h"

/* Every core, and the instruction set that LUAR_ISA names or else the widest. */
luar_effort luar_default_effort(lua_State *L);
/* The default, but for the `isa` and `threads` that the table at `index` gives. */
luar_effort luar_check_effort(lua_State *L, int index);
void luar_set_rendering(lua_State *L, bool rendering);
bool luar_is_rendering(lua_State *L);
/* Raises while a render reports its progress, when other threads may be tracing `what`. */
void luar_check_not_rendering(lua_State *L, const char *what);
#endif
