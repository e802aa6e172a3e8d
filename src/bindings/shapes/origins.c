#include "bindings/shapes/origins.h"

#include "bindings/blame.h"

/* In the registry, weakly: an origin for each object, and a table of originals for each world. */
#define ORIGINS "luar.origins"

enum { MOST_NOTES = 100000 }; /* from one call of record_origins */

/* Scripts make millions of shapes, and a look in the registry for each would show. */
static _Thread_local int notes_left;

static const char *name_of_function(lua_State *L, lua_Debug *frame) {
    return lua_getinfo(L, "n", frame) && frame->name ? frame->name : "";
}

/* The text has four lines: what the script called, the function that it did so in, the line, and the file. */
void luar_note_origin(lua_State *L) {
    if (notes_left == 0) return;
    notes_left--;
    lua_Debug called, user, caller;
    for (int level = 1; lua_getstack(L, level, &user); level++) {
        if (!luar_is_users_code(L, &user)) continue;
        lua_getstack(L, level - 1, &called);
        /* A function is named by its caller, and the library's names would mean nothing to the user. */
        bool is_named = lua_getstack(L, level + 1, &caller) && luar_is_users_code(L, &caller);
        lua_getfield(L, LUA_REGISTRYINDEX, ORIGINS);
        lua_pushvalue(L, -2);
        lua_pushfstring(L, "%s\n%s\n%d\n%s", name_of_function(L, &called),
                        is_named ? name_of_function(L, &user) : "", user.currentline, user.source + 1);
        lua_rawset(L, -3);
        lua_pop(L, 1);
        return;
    }
}

void luar_note_original(lua_State *L, int world, lua_Integer slot, int shape) {
    if (notes_left == 0) return;
    lua_getfield(L, LUA_REGISTRYINDEX, ORIGINS);
    lua_pushvalue(L, world);
    if (lua_rawget(L, -2) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_newtable(L);
        lua_pushvalue(L, world);
        lua_pushvalue(L, -2);
        lua_rawset(L, -4);
    }
    lua_pushvalue(L, shape);
    lua_rawseti(L, -2, slot);
    lua_pop(L, 2);
}

/* Takes whether to record, and gives the table. */
static int l_record_origins(lua_State *L) {
    notes_left = lua_toboolean(L, 1) ? MOST_NOTES : 0;
    lua_getfield(L, LUA_REGISTRYINDEX, ORIGINS);
    return 1;
}

void luar_bind_origins(lua_State *L) {
    luar_define_weak_table(L, ORIGINS, "k");
    luar_set_function(L, "record_origins", l_record_origins);
}
