/* A picture that has been drawn straight into an 8-bit file's bytes, and can only be saved. */
#include "bindings/files/print.h"

#include "bindings/blame.h"

#define PRINT "luar.print"

luar_print *luar_new_print(lua_State *L, const luar_print_def *def) {
    luar_print **owner = luar_new_object(L, PRINT, sizeof(luar_print *), 0);
    luar_error error;
    *owner = luar_print_begin(def, &error);
    if (!*owner) luar_raise(L, "%s", error.message);
    return *owner;
}

static int l_free(lua_State *L) {
    luar_print **owner = luaL_checkudata(L, 1, PRINT);
    luar_print_free(*owner);
    *owner = NULL;
    return 0;
}

static int l_save(lua_State *L) {
    luar_print *print = *(luar_print **)luaL_checkudata(L, 1, PRINT);
    luaL_argcheck(L, print, 1, "it has been saved");
    luar_error error;
    bool saved = luar_print_finish(print, luaL_checkstring(L, 2), &error);
    l_free(L);
    if (!saved) luar_raise(L, "%s", error.message);
    return 0;
}

static int l_can_print(lua_State *L) {
    lua_pushboolean(L, luar_can_print(luaL_checkstring(L, 1)));
    return 1;
}

void luar_bind_print(lua_State *L) {
    luar_define_class(L, PRINT, (const luaL_Reg[]){{"save", l_save}, {NULL, NULL}},
                      (const luaL_Reg[]){{"__gc", l_free}, {NULL, NULL}});
    luar_set_function(L, "can_print", l_can_print);
}
