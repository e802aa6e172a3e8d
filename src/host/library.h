/* The Lua library that the binary carries, as bytecode. */
#ifndef LUAR_LIBRARY_H
#define LUAR_LIBRARY_H
#include <lua.h>
#include <stddef.h>

typedef struct luar_module {
    const char *name, *bytecode;
    size_t size;
} luar_module;

extern const luar_module luar_modules[]; /* written by scripts/embed.lua; ends with a NULL name */

/* Lets `require` find luar.core and these modules, each loaded when it is first asked for. */
void luar_offer_library(lua_State *L);
void luar_push_module(lua_State *L, const char *name); /* through `require` */
/* Takes the right to change anything from the scenes of this state, and gives it new globals. Messages name
 * the `remedy`. */
void luar_restrict_scenes(lua_State *L, const char *remedy);
#endif
