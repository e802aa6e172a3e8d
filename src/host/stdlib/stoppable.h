/* Lua runs no hook inside a C function, a finalizer, or the handlers of an error that a hook has raised. So
 * the states that luar makes have these versions of the standard functions, in which a script can be stopped.
 * They give the same results as Lua's own. */
#ifndef LUAR_STOPPABLE_H
#define LUAR_STOPPABLE_H
#include <lua.h>

void luar_open_stoppable_libraries(lua_State *L); /* in place of luaL_openlibs */
/* Scripts' finalizers that have not run yet never will. Call it before closing a state that must not hang. */
void luar_drop_finalizers(lua_State *L);

/* Its parts. Each replaces functions in the table on top of the stack. */
void luar_replace_pattern_functions(lua_State *L); /* string */
void luar_replace_rep(lua_State *L);               /* string */
void luar_replace_list_functions(lua_State *L);    /* table */
void luar_replace_coroutine_functions(lua_State *L);
void luar_replace_setmetatable(lua_State *L); /* _G */

/* The replacement has the original as its upvalue. */
void luar_wrap_function(lua_State *L, const char *name, lua_CFunction replacement);
int luar_call_wrapped(lua_State *L); /* in the replacement's own frame, so that messages name it */
/* As lua_resume, but a stop reaches the coroutine, and its resumer after it. */
int luar_resume(lua_State *coroutine, lua_State *from, int argument_count, int *result_count);
#endif
