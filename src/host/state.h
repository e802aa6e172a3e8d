/* Sets up Lua, alike for the luar program and for the C API. */
#ifndef LUAR_STATE_H
#define LUAR_STATE_H
#include "base/quota.h"
#include "host/pool.h"

#include <lua.h>

/* Gathers the pieces in which Lua's `warn` hands a message over. */
typedef struct luar_warnings {
    void (*hear)(void *user, const char *message); /* may be NULL */
    void *user;
    bool off;
    size_t length;
    char text[4096];
} luar_warnings;

/* With no libraries open yet. Without a pool it uses malloc. NULL when memory runs out. */
lua_State *luar_new_state(luar_pool *pool, luar_warnings *warnings);

/* Stands before a state's allocator, and charges the whole heap to a quota. */
typedef struct luar_meter {
    luar_quota *quota; /* NULL while it is not fitted */
    size_t bytes;
    lua_Alloc resize;
    void *heap;
} luar_meter;

bool luar_meter_fit(luar_meter *meter, lua_State *L, luar_quota *quota); /* false if over already */
void luar_meter_remove(luar_meter *meter, lua_State *L);
size_t luar_heap_bytes(lua_State *L);
#endif
