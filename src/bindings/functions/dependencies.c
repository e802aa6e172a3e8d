/* The inner loops of the compiler's dependencies.lua, which every frame runs for every function in a scene.
 */
#include "bindings/core.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>

/* Of the two values on top of the stack. Unlike ==, it tells 1 from 1.0 and 0.0 from -0.0; NaN is itself. */
static bool are_same(lua_State *L) {
    if (lua_type(L, -1) != LUA_TNUMBER || lua_type(L, -2) != LUA_TNUMBER) return lua_rawequal(L, -1, -2);
    lua_Number a = lua_tonumber(L, -1), b = lua_tonumber(L, -2);
    if (isnan(a)) return isnan(b);
    return lua_rawequal(L, -1, -2) && lua_isinteger(L, -1) == lua_isinteger(L, -2) &&
           !signbit(a) == !signbit(b);
}

/* Replaces the key on top of the stack with what the table or function below it now holds there. */
static void read_again(lua_State *L) {
    if (lua_istable(L, -2)) {
        lua_rawget(L, -2);
        return;
    }
    int index = (int)lua_tointeger(L, -1);
    lua_pop(L, 1);
    if (!lua_getupvalue(L, -1, index)) lua_pushnil(L);
}

/* Takes a list of an owner, a key and the value that was read there, and so on in threes; and its length. */
static int l_reads_differ(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    bool same = true;
    for (lua_Integer i = 1, count = luaL_checkinteger(L, 2); same && i < count; i += 3) {
        lua_rawgeti(L, 1, i);
        lua_rawgeti(L, 1, i + 1);
        read_again(L);
        lua_rawgeti(L, 1, i + 2);
        same = are_same(L);
        lua_pop(L, 3);
    }
    lua_pushboolean(L, !same);
    return 1;
}

/* Takes a list and its length. Gives a copy with the length as `n`, which Lua could only grow by doubling. */
static int l_copy_list(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_Integer count = luaL_checkinteger(L, 2);
    luaL_argcheck(L, count >= 0 && count <= INT_MAX, 2, "out of range");
    lua_createtable(L, (int)count, 1);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(L, 1, i);
        lua_rawseti(L, -2, i);
    }
    luar_set_integer(L, "n", count);
    return 1;
}

void luar_bind_dependencies(lua_State *L) {
    luar_set_function(L, "reads_differ", l_reads_differ);
    luar_set_function(L, "copy_list", l_copy_list);
}
