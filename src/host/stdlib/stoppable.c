#include "host/stdlib/stoppable.h"

#include "bindings/interrupt.h"

#include <lualib.h>

void luar_wrap_function(lua_State *L, const char *name, lua_CFunction replacement) {
    lua_getfield(L, -1, name);
    lua_pushcclosure(L, replacement, 1);
    lua_setfield(L, -2, name);
}

int luar_call_wrapped(lua_State *L) { return lua_tocfunction(L, lua_upvalueindex(1))(L); }

/* Its upvalue is the script's message handler, which would run with hooks off after a stop. */
static int handle_unless_stopped(lua_State *L) {
    if (luar_is_stop_error(L, 1)) return 1;
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_call(L, 1, 1);
    return 1;
}

static int l_xpcall(lua_State *L) {
    luaL_checktype(L, 2, LUA_TFUNCTION);
    lua_pushvalue(L, 2);
    lua_pushcclosure(L, handle_unless_stopped, 1);
    lua_replace(L, 2);
    return luar_call_wrapped(L);
}

void luar_open_stoppable_libraries(lua_State *L) {
    luaL_openlibs(L);
    lua_pushglobaltable(L);
    luar_wrap_function(L, "xpcall", l_xpcall);
    luar_replace_setmetatable(L);
    lua_getglobal(L, LUA_STRLIBNAME);
    luar_replace_pattern_functions(L);
    luar_replace_rep(L);
    lua_getglobal(L, LUA_TABLIBNAME);
    luar_replace_list_functions(L);
    lua_getglobal(L, LUA_COLIBNAME);
    luar_replace_coroutine_functions(L);
    lua_pop(L, 4);
}
