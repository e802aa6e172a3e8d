/* Finds the line at which a script ran out of memory. Lua calls no message handler for that error, so the
 * line is noted when an allocation fails. */
#ifndef LUAR_SHORTAGE_H
#define LUAR_SHORTAGE_H
#include <lua.h>

typedef struct luar_shortage {
    lua_Alloc resize;
    void *heap;
    char message[LUA_IDSIZE + 48]; /* empty until there has been one */
} luar_shortage;

/* Stands before the state's allocator, and so must outlive the state. */
void luar_watch_for_shortage(luar_shortage *shortage, lua_State *L);
/* Gives Lua's bare "not enough memory" its line, and any other message as it is. */
const char *luar_explain_shortage(const luar_shortage *shortage, const char *message);
#endif
