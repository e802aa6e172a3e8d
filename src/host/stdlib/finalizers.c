/* The collector calls __gc with hooks off. So a script's table is never marked for finalization itself. A
 * proxy that lives as long as the table is, and the proxy's finalizer calls the table's in a coroutine. */
#include "host/stdlib/stoppable.h"

#include "bindings/interrupt.h"

#define PROXY "luar.finalizer"

static const char PROXIES = 0; /* its address is the registry's key for a weak table of them, by table */

static int l_finalize(lua_State *L) {
    enum { TABLE = 2, PROXY_TABLE, FINALIZER };
    lua_getiuservalue(L, 1, 1);
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &PROXIES) != LUA_TTABLE) return 0;
    lua_pushvalue(L, TABLE);
    lua_pushnil(L);
    lua_rawset(L, PROXY_TABLE); /* the finalizer may ask to run again */
    if (luaL_getmetafield(L, TABLE, "__gc") == LUA_TNIL) return 0;
    lua_State *coroutine = lua_newthread(L);
    lua_pushvalue(L, FINALIZER);
    lua_pushvalue(L, TABLE);
    lua_xmove(L, coroutine, 2);
    int count = 0, status = luar_resume(coroutine, L, 1, &count);
    if (status == LUA_OK) return 0;
    if (status == LUA_YIELD) return luaL_error(L, "attempt to yield from a finalizer");
    lua_xmove(coroutine, L, 1);
    return luar_is_stop_error(L, -1) ? 0 : lua_error(L); /* which the collector turns into a warning */
}

static void add_proxy(lua_State *L, int table) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &PROXIES) != LUA_TTABLE) return;
    lua_pushvalue(L, table);
    if (lua_rawget(L, -2) != LUA_TNIL) return;
    lua_pushvalue(L, table);
    lua_newuserdatauv(L, 0, 1);
    lua_pushvalue(L, table);
    lua_setiuservalue(L, -2, 1);
    luaL_setmetatable(L, PROXY);
    lua_rawset(L, -4);
}

enum { ORIGINAL = 1, GC_KEY }; /* upvalues */

/* Exchanges the value on top of the stack with the metatable's __gc. */
static void swap_finalizer(lua_State *L, int metatable) {
    lua_pushvalue(L, lua_upvalueindex(GC_KEY));
    lua_rawget(L, metatable);
    lua_pushvalue(L, lua_upvalueindex(GC_KEY));
    lua_rotate(L, -3, -1);
    lua_rawset(L, metatable);
}

static int l_setmetatable(lua_State *L) {
    enum { TABLE = 1, METATABLE };
    if (!lua_istable(L, TABLE) || !lua_istable(L, METATABLE)) return luar_call_wrapped(L);
    lua_pushvalue(L, lua_upvalueindex(GC_KEY));
    if (lua_rawget(L, METATABLE) == LUA_TNIL || luaL_getmetafield(L, TABLE, "__metatable") != LUA_TNIL)
        return luar_call_wrapped(L);
    add_proxy(L, TABLE);
    lua_pushnil(L);
    swap_finalizer(L, METATABLE);
    lua_pushvalue(L, METATABLE);
    lua_setmetatable(L, TABLE);
    swap_finalizer(L, METATABLE);
    lua_settop(L, TABLE);
    return 1;
}

void luar_replace_setmetatable(lua_State *L) {
    luar_define_class(L, PROXY, NULL, (const luaL_Reg[]){{"__gc", l_finalize}, {NULL, NULL}});
    lua_newtable(L);
    lua_newtable(L);
    luar_set_string(L, "__mode", "k");
    lua_setmetatable(L, -2);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &PROXIES);
    lua_getfield(L, -1, "setmetatable");
    lua_pushliteral(L, "__gc");
    lua_pushcclosure(L, l_setmetatable, GC_KEY);
    lua_setfield(L, -2, "setmetatable");
}

/* Setting a key that is there allocates nothing, and so cannot raise. */
void luar_drop_finalizers(lua_State *L) {
    bool has_proxies = lua_rawgetp(L, LUA_REGISTRYINDEX, &PROXIES) != LUA_TNIL;
    lua_pop(L, 1);
    if (!has_proxies) return;
    lua_pushnil(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &PROXIES);
}
