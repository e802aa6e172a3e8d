/* Makes luar.vec3 values. Their arithmetic is in lua/luar/vec3.lua. */
#include "bindings/values.h"

#define VECTOR_METATABLE "luar.vec3"

void luar_push_vec3(lua_State *L, luar_vec3 v) {
    lua_createtable(L, 0, 3);
    luar_set_number(L, "x", v.x);
    luar_set_number(L, "y", v.y);
    luar_set_number(L, "z", v.z);
    luaL_setmetatable(L, VECTOR_METATABLE);
}

void luar_set_vector(lua_State *L, const char *name, luar_vec3 v) {
    luar_push_vec3(L, v);
    lua_setfield(L, -2, name);
}

enum { GENERAL = 1, METATABLE, FIRST_NAME }; /* the constructor's upvalues */

/* Takes three numbers, and leaves all else to the general constructor. */
static int l_vec3(lua_State *L) {
    if (lua_type(L, 3) != LUA_TNUMBER || lua_type(L, 2) != LUA_TNUMBER || lua_type(L, 1) != LUA_TNUMBER) {
        lua_pushvalue(L, lua_upvalueindex(GENERAL));
        lua_insert(L, 1);
        lua_call(L, lua_gettop(L) - 1, 1);
        return 1;
    }
    lua_createtable(L, 0, 3);
    for (int i = 0; i < 3; i++) {
        lua_pushvalue(L, lua_upvalueindex(FIRST_NAME + i));
        lua_pushvalue(L, 1 + i);
        lua_rawset(L, -3);
    }
    lua_pushvalue(L, lua_upvalueindex(METATABLE));
    lua_setmetatable(L, -2);
    return 1;
}

/* Takes the general constructor, and the metatable that all vectors are to have. Gives a quicker one. */
static int l_vector_constructor(lua_State *L) {
    luaL_checktype(L, METATABLE, LUA_TTABLE);
    lua_settop(L, METATABLE);
    lua_pushvalue(L, METATABLE);
    lua_setfield(L, LUA_REGISTRYINDEX, VECTOR_METATABLE);
    for (int i = 0; i < 3; i++) lua_pushlstring(L, &"xyz"[i], 1);
    lua_pushcclosure(L, l_vec3, lua_gettop(L));
    return 1;
}

/* One call in place of two of `type`. */
static int l_same_type(lua_State *L) {
    lua_pushboolean(L, lua_type(L, 1) == lua_type(L, 2));
    return 1;
}

void luar_bind_vector(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"vector_constructor", l_vector_constructor}, {"same_type", l_same_type}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
