/* The C side of what a scene may do. lua/luar/sandbox has the lists, and explains the whole. */
#ifndef LUAR_RIGHTS_H
#define LUAR_RIGHTS_H
#include "bindings/core.h"

#include <stdbool.h>

/* Names the C function through which the host calls into Lua. Work that it starts has the host's rights for
 * as long as none of the user's code is on the stack above it. */
void luar_set_host_entry(lua_State *L, lua_CFunction entry);

/* From now on, scenes read only ordinary files, since no hook can stop a read from a pipe or a device. With a
 * `root`, nothing is read outside that folder. Raises if it is no folder. */
void luar_limit_reading(lua_State *L, const char *root);
const char *luar_read_root(lua_State *L); /* absolute, or NULL */
/* Why the file may not be read, or NULL. Whatever opens a file that a scene names asks this first. */
const char *luar_refuse_reading(lua_State *L, const char *path);
#endif
