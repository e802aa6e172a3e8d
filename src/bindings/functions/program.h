/* Programs: Lua functions with a slot for their tape. lua/luar/program.lua makes and compiles them. */
#ifndef LUAR_BINDINGS_PROGRAM_H
#define LUAR_BINDINGS_PROGRAM_H
#include "bindings/core.h"
#include "geometry/shape.h"

/* Pushes the program for the function at `index`, in a role of lua/luar/compiler/roles.lua. */
luar_program *luar_push_new_program(lua_State *L, int index, const char *role);

/* These compile what has changed since it was last compiled, and raise when that fails. */
const luar_program *luar_fresh_program(lua_State *L, int index); /* NULL when the value is no program */
void luar_refresh_programs(lua_State *L, luar_program *const *programs, size_t count);
/* The time that distance functions get when they are next refreshed. */
void luar_set_field_time(lua_State *L, double time);
/* For a shape outside any scene, whose time is 0. Gives whether it has any field. */
bool luar_refresh_shape(lua_State *L, const luar_shape *shape);
struct luar_distance_field;
void luar_refresh_field(lua_State *L, const struct luar_distance_field *field); /* likewise */
#endif
