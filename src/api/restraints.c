/* The process is the host's. In a state that is the host's too, these hold only during calls of the API. */
#include "api/context.h"

#include "bindings/blame.h"

enum { ORIGINAL = 1, REFUSAL }; /* upvalues */

static int call_original(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(ORIGINAL));
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

static int refuse(lua_State *L) {
    const luar_context *context = luar_context_of(L);
    if (context && (context->owns_state || context->depth > 0))
        luar_raise(L, "%s the program that luar is embedded in", lua_tostring(L, lua_upvalueindex(REFUSAL)));
    return call_original(L);
}

static int refuse_unless_asking(lua_State *L) { return lua_isnoneornil(L, 1) ? call_original(L) : refuse(L); }

static void restrain(lua_State *L, const char *module, const char *name, lua_CFunction restraint,
                     const char *refusal) {
    int top = lua_gettop(L);
    lua_getfield(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    if (lua_getfield(L, -1, module) == LUA_TTABLE && lua_getfield(L, -1, name) == LUA_TFUNCTION &&
        lua_tocfunction(L, -1) != restraint) {
        lua_pushstring(L, refusal);
        lua_pushcclosure(L, restraint, 2);
        lua_setfield(L, -2, name);
    }
    lua_settop(L, top);
}

void luar_restrain_scripts(lua_State *L) {
    static const char no_apps[] = "luar.app: a script cannot take over the screen and signals of";
    restrain(L, "os", "exit", refuse, "os.exit: a script cannot end");
    restrain(L, "os", "setlocale", refuse_unless_asking, "os.setlocale: a script cannot set the locale of");
    restrain(L, "luar", "app", refuse, no_apps);
    restrain(L, "luar.core", "watchdog", refuse_unless_asking, no_apps);
}
