/* Finds the line at which a script ran out of memory. Lua calls no message handler for that error, so the
 * line is noted when an allocation fails. */
#ifndef LUAR_SHORTAGE_H
#define LUAR_SHORTAGE_H
#include "base/quota.h"

#include <lua.h>

typedef struct luar_shortage {
    lua_State *L; /* where to look when luar_running is not kept up */
    lua_Alloc resize;
    void *heap;
    char message[LUA_IDSIZE + 48]; /* empty until there has been one */
    char explanation[512];
} luar_shortage;

/* Stands before the state's allocator, and so must outlive the state. */
void luar_watch_for_shortage(luar_shortage *shortage, lua_State *L);
/* Gives Lua's bare "not enough memory" its line, and names the limit of a quota that was reached. Any
 * other message stays as it is. */
const char *luar_explain_shortage(luar_shortage *shortage, const luar_quota *quota, const char *message);
#endif
