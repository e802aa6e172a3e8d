#include "bindings/core.h"

#include "base/memory.h"
#include "base/quota.h"
#include "base/version.h"
#include "bindings/blame.h"

#include <math.h>
#include <string.h>

/* In the registry: the least that the core has held since luar_count_memory last collected. */
#define LEAST_BYTES "luar.least_bytes"

enum { SLACK_BYTES = 16 << 20, BYTES_BETWEEN_CHECKS = 1 << 18 };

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

/* Whatever owns memory of the core is made here, so this is where its garbage can pile up. */
void *luar_new_object(lua_State *L, const char *class_name, size_t size, int anchor_count) {
    static _Thread_local size_t last_checked;
    size_t used = luar_quota_used(luar_quota_current()) / BYTES_BETWEEN_CHECKS;
    if (used != last_checked) luar_count_memory(L, 0);
    last_checked = used;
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

/* Lua starts a collection by the size of its own heap alone, and only a full one frees old objects. So one is
 * started here when the core has grown by half of all that was in use after the last. */
static void collect_if_due(lua_State *L, size_t bytes, bool is_due) {
    luar_quota *quota = luar_quota_current();
    lua_getfield(L, LUA_REGISTRYINDEX, LEAST_BYTES);
    double used = (double)luar_quota_used(quota), least = fmin(lua_tonumber(L, -1), used);
    lua_pop(L, 1);
    double growth = used + (double)bytes - least, heap = 1024.0 * lua_gc(L, LUA_GCCOUNT);
    is_due |= growth > SLACK_BYTES + (least + heap) / 2 || growth > (double)luar_quota_remaining(quota) / 8;
    if (is_due && lua_gc(L, LUA_GCISRUNNING) == 1) {
        lua_gc(L, LUA_GCCOLLECT);
        least = (double)luar_quota_used(quota);
    }
    lua_pushnumber(L, least);
    lua_setfield(L, LUA_REGISTRYINDEX, LEAST_BYTES);
}

void luar_count_memory(lua_State *L, size_t bytes) { collect_if_due(L, bytes, false); }

void luar_collect_replaced(lua_State *L, size_t bytes) {
    enum { BYTES_TO_ONE_OF_HEAP = 16 }; /* take about as long to fill as that does to traverse */
    collect_if_due(L, bytes, bytes / BYTES_TO_ONE_OF_HEAP / 1024 > (size_t)lua_gc(L, LUA_GCCOUNT));
}

void *luar_allocate_or_raise(lua_State *L, size_t count, size_t size) {
    luar_count_memory(L, count * size);
    void *block = luar_allocate(count, size);
    if (!block) luar_raise(L, "out of memory");
    return block;
}

int luaopen_luar_core(lua_State *L) {
    lua_newtable(L);
#define BIND_TOPIC(name) luar_bind_##name(L);
    LUAR_TOPICS(BIND_TOPIC)
    luar_set_string(L, "version", LUAR_VERSION);
    return 1;
}
