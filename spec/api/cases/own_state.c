#include "case.h"

#include <lauxlib.h>
#include <lualib.h>

static lua_State *new_state(void) {
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    return L;
}

static void close_both(lua_State *L) {
    luar_close(context);
    context = NULL;
    lua_close(L);
}

CASE(shares_the_hosts_state_and_leaves_its_stack_and_hook) {
    lua_State *L = new_state();
    lua_pushinteger(L, 42);
    reopen((luar_settings){.lua = L});
    CHECK(luar_lua(context) == L);
    CHECK(luaL_dostring(L, "ball = require('luar').sphere{ radius = 2 }") == LUA_OK);
    luar_ray_hit hit;
    CHECK(load("scene:add(ball)"));
    CHECK(luar_raycast(context, (luar_xyz){0, 0, 5}, (luar_xyz){0, 0, -1}, &hit, &error));
    NEAR(hit.distance, 3);
    FAILS(load("os.exit(3)"), "os.exit");
    CHECK(luaL_dostring(L, "assert(os.setlocale('C'))") == LUA_OK);
    CHECK(lua_gettop(L) == 1 && lua_tointeger(L, 1) == 42 && !lua_gethook(L));
    FAILS(luar_open(&(luar_settings){.lua = L}, &error), "already");
    CHECK(luar_step(context, 1, &error));
    close_both(L);
}

static bool agree(void *user, const luar_value *arguments, int count, luar_value *result, luar_error *why) {
    (void)user, (void)arguments, (void)count, (void)result, (void)why;
    return true;
}

CASE(lets_the_hosts_state_outlive_the_context) {
    lua_State *L = new_state();
    lua_Alloc allocator = lua_getallocf(L, NULL);
    reopen((luar_settings){.lua = L, .memory = 64 << 20});
    CHECK(luar_register(context, "agree", agree, NULL, &error));
    CHECK(load("kept = scene scene:add(luar.sphere()) scene:raycast({0, 0, 5}, {0, 0, -1})"));
    FAILS(load("local text = ('x'):rep(1 << 26)"), "the limit is");
    reopen((luar_settings){.lua = L});
    CHECK(lua_getallocf(L, NULL) == allocator);
    FAILS(load("agree()"), "its context is closed");
    reopen((luar_settings){0});
    CHECK(luaL_dostring(L, "assert(kept:raycast({0, 0, 5}, {0, 0, -1}).distance == 4)") == LUA_OK);
    close_both(L);
}

CASE(opens_as_a_module_with_no_context) {
    lua_State *L = new_state();
    luaL_requiref(L, "luar", luaopen_luar, 1);
    CHECK(luaL_dostring(L, "return luar.version") == LUA_OK);
    CHECK(strcmp(lua_tostring(L, -1), luar_version()) == 0);
    lua_close(L);
}

CASE(refuses_a_state_without_libraries) {
    lua_State *L = luaL_newstate();
    FAILS(luar_open(&(luar_settings){.lua = L}, &error), "standard libraries");
    CHECK(lua_gettop(L) == 0);
    lua_close(L);
}
