/* Errors that name the user's file and line, however deep in the library they are found. */
#ifndef LUAR_BLAME_H
#define LUAR_BLAME_H
#include "bindings/core.h"

#include <stdbool.h>

enum { LUAR_MAX_FIELDS = 40 }; /* that one constructor takes */

/* Whether a frame from lua_getstack or a hook is Lua from outside the library. */
bool luar_is_users_code(lua_State *L, lua_Debug *frame);
/* Pushes "file:line: " for the innermost such frame, or "" when there is none. */
void luar_push_users_line(lua_State *L);

/* Takes lua_pushfstring's format. */
_Noreturn void luar_raise(lua_State *L, const char *format, ...);
/* For a message that names its own line, as a compiled function's does. */
_Noreturn void luar_raise_as_is(lua_State *L, const char *message);
/* "what: name must be expected, got the value at index" */
_Noreturn void luar_raise_wrong_value(lua_State *L, const char *what, const char *name, const char *expected,
                                      int index);
/* The value at index `key` is none of the names, which end with NULL. Suggests the nearest. */
_Noreturn void luar_raise_unknown_field(lua_State *L, const char *what, int key, const char *const *names);
#endif
