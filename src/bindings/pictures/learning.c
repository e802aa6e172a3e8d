#include "bindings/pictures/learning.h"

#include "bindings/system.h"
#include "render/learning/learning.h"

#define LEARNING "luar.learning"

luar_learning *luar_check_learning(lua_State *L, int index) { return luaL_checkudata(L, index, LEARNING); }

static int l_learning(lua_State *L) {
    luar_new_object(L, LEARNING, sizeof(luar_learning), 0);
    return 1;
}

static int l_free(lua_State *L) {
    luar_learning_free(luar_check_learning(L, 1));
    return 0;
}

static int l_forget(lua_State *L) {
    luar_check_not_rendering(L, "what has been learned");
    return l_free(L);
}

void luar_bind_learning(lua_State *L) {
    luar_define_class(L, LEARNING, (const luaL_Reg[]){{"forget", l_forget}, {NULL, NULL}},
                      (const luaL_Reg[]){{"__gc", l_free}, {NULL, NULL}});
    luar_set_function(L, "learning", l_learning);
}
