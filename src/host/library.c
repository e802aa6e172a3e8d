#include "host/library.h"

#include "bindings/core.h"

/* Its upvalues are the module and the library's globals, which are not those of an untrusted scene. */
static int load_module(lua_State *L) {
    const luar_module *module = lua_touserdata(L, lua_upvalueindex(1));
    if (luaL_loadbufferx(L, module->bytecode, module->size, module->name, "b") != LUA_OK) return lua_error(L);
    lua_pushvalue(L, lua_upvalueindex(2));
    lua_setupvalue(L, -2, 1);
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, 1);
    return 1;
}

void luar_offer_library(lua_State *L) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    lua_pushcfunction(L, luaopen_luar_core);
    lua_setfield(L, -2, "luar.core");
    for (const luar_module *module = luar_modules; module->name; module++) {
        lua_pushlightuserdata(L, (void *)module);
        lua_pushglobaltable(L);
        lua_pushcclosure(L, load_module, 2);
        lua_setfield(L, -2, module->name);
    }
    lua_pop(L, 1);
}

void luar_push_module(lua_State *L, const char *name) {
    if (lua_getglobal(L, "require") == LUA_TNIL) luaL_error(L, "luar needs Lua's standard libraries open");
    lua_pushstring(L, name);
    lua_call(L, 1, 1);
}

void luar_restrict_scenes(lua_State *L, const char *remedy) {
    luar_push_module(L, "luar.sandbox");
    lua_pushstring(L, remedy);
    lua_call(L, 1, 0);
}
