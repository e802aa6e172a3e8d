#include "bindings/core.h"

#include "base/quota.h"
#include "base/version.h"
#include "bindings/blame.h"

#include <string.h>

/* In the registry: bytes taken outside Lua since we last collected. */
#define UNCOLLECTED "luar.uncollected"

enum { SLACK_BYTES = 16 << 20 };

static int refuse_assignment(lua_State *L) {
    luar_raise(L, "a %s has no field '%s' to assign: make a new one", lua_tostring(L, lua_upvalueindex(1)),
               luaL_tolstring(L, 2, NULL));
}

void luar_define_class(lua_State *L, const char *name, const luaL_Reg *methods, const luaL_Reg *metamethods) {
    luaL_newmetatable(L, name);
    lua_newtable(L);
    if (methods) luaL_setfuncs(L, methods, 0);
    lua_setfield(L, -2, "__index");
    lua_pushstring(L, name);
    lua_pushcclosure(L, refuse_assignment, 1);
    lua_setfield(L, -2, "__newindex");
    if (metamethods) luaL_setfuncs(L, metamethods, 0);
    luar_set_string(L, "__metatable", name);
    lua_pop(L, 1);
}

void luar_define_weak_table(lua_State *L, const char *name, const char *mode) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, name);
    lua_newtable(L);
    luar_set_string(L, "__mode", mode);
    lua_setmetatable(L, -2);
    lua_pop(L, 1);
}

void *luar_new_object(lua_State *L, const char *class_name, size_t size, int anchor_count) {
    void *object = memset(lua_newuserdatauv(L, size, anchor_count), 0, size);
    luaL_setmetatable(L, class_name);
    return object;
}

void *luar_take_block(lua_State *L, size_t size) {
    void *context = NULL;
    lua_Alloc resize = lua_getallocf(L, &context);
    return resize(context, NULL, 0, size);
}

void luar_return_block(lua_State *L, const void *block, size_t size) {
    void *context = NULL;
    lua_Alloc resize = lua_getallocf(L, &context);
    resize(context, (void *)block, size, 0);
}

void luar_set_number(lua_State *L, const char *name, lua_Number value) {
    lua_pushnumber(L, value);
    lua_setfield(L, -2, name);
}

void luar_set_integer(lua_State *L, const char *name, lua_Integer value) {
    lua_pushinteger(L, value);
    lua_setfield(L, -2, name);
}

void luar_set_boolean(lua_State *L, const char *name, bool value) {
    lua_pushboolean(L, value);
    lua_setfield(L, -2, name);
}

void luar_set_string(lua_State *L, const char *name, const char *value) {
    lua_pushstring(L, value);
    lua_setfield(L, -2, name);
}

void luar_set_function(lua_State *L, const char *name, lua_CFunction value) {
    lua_pushcfunction(L, value);
    lua_setfield(L, -2, name);
}

int luar_push_failure(lua_State *L, const luar_error *error) {
    luaL_pushfail(L);
    lua_pushstring(L, error->message);
    return 2;
}

/* Only a full collection frees old objects, and Lua starts one by the size of its own heap alone. */
void luar_count_memory(lua_State *L, size_t bytes) {
    lua_getfield(L, LUA_REGISTRYINDEX, UNCOLLECTED);
    lua_Number uncollected = lua_tonumber(L, -1) + (lua_Number)bytes;
    lua_pop(L, 1);
    bool is_due = uncollected > SLACK_BYTES + 4 * 1024.0 * lua_gc(L, LUA_GCCOUNT) ||
                  uncollected > (lua_Number)luar_quota_remaining(luar_quota_current()) / 8;
    if (is_due && lua_gc(L, LUA_GCISRUNNING) == 1) {
        lua_gc(L, LUA_GCCOLLECT);
        uncollected = 0;
    }
    lua_pushnumber(L, uncollected);
    lua_setfield(L, LUA_REGISTRYINDEX, UNCOLLECTED);
}

int luaopen_luar_core(lua_State *L) {
    lua_newtable(L);
#define BIND_TOPIC(name) luar_bind_##name(L);
    LUAR_TOPICS(BIND_TOPIC)
    luar_set_string(L, "version", LUAR_VERSION);
    return 1;
}
