/* Programs: Lua functions with a slot for their tape. lua/luar/program.lua makes and compiles them. */
#ifndef LUAR_BINDINGS_PROGRAM_H
#define LUAR_BINDINGS_PROGRAM_H
#include "bindings/core.h"
#include "geometry/shape.h"

#define LUAR_RENDERING "luar.rendering" /* in the registry: true while a render is under way */

luar_program *luar_check_program(lua_State *L, int index);
luar_program *luar_test_program(lua_State *L, int index); /* NULL for any other value */
/* Pushes the program for the function at `index`, in a role of lua/luar/compiler/roles.lua. */
luar_program *luar_push_new_program(lua_State *L, int index, const char *role);
/* Pushes the userdata that holds a program. */
void luar_push_program(lua_State *L, const luar_program *program);

/* These compile what has changed since it was last compiled, and raise when that fails. */
const luar_program *luar_fresh_program(lua_State *L, int index); /* NULL when the value is no program */
void luar_refresh_programs(lua_State *L, luar_program *const *programs, size_t count);
bool luar_refresh_shape(lua_State *L, const luar_shape *shape); /* gives whether it has any field */
#endif
