#include "bindings/system.h"

#include "base/workers.h"

#include <stdlib.h>

/* Keys of the registry. */
#define DEFAULT_EFFORT "luar.default_effort"
#define RENDERING "luar.rendering"

static luar_effort *default_effort(lua_State *L) {
    if (lua_getfield(L, LUA_REGISTRYINDEX, DEFAULT_EFFORT) == LUA_TNIL) {
        lua_pop(L, 1);
        luar_effort *chosen = lua_newuserdatauv(L, sizeof *chosen, 0);
        *chosen = (luar_effort){.threads = luar_core_count()};
        const char *name = getenv("LUAR_ISA");
        luar_error error;
        if (!luar_isa_choose(name && *name ? name : NULL, &chosen->isa, &error))
            luar_raise(L, "LUAR_ISA: %s", error.message);
        lua_pushvalue(L, -1);
        lua_setfield(L, LUA_REGISTRYINDEX, DEFAULT_EFFORT);
    }
    luar_effort *effort = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return effort;
}

luar_effort luar_default_effort(lua_State *L) { return *default_effort(L); }

/* Takes options. Their `threads` are then those of all work that names none, such as loading and casts. */
static int l_set_default_threads(lua_State *L) {
    default_effort(L)->threads = luar_check_effort(L, 1).threads;
    return 0;
}

luar_effort luar_check_effort(lua_State *L, int index) {
    luar_effort effort = luar_default_effort(L);
    effort.threads = (int)luar_get_integer(L, index, "threads", effort.threads, 1, LUAR_MAX_THREADS);
    luar_error error;
    if (lua_getfield(L, index, "isa") == LUA_TSTRING &&
        !luar_isa_choose(lua_tostring(L, -1), &effort.isa, &error))
        luar_raise(L, "%s", error.message);
    lua_pop(L, 1);
    return effort;
}

void luar_set_rendering(lua_State *L, bool rendering) {
    lua_pushboolean(L, rendering);
    lua_setfield(L, LUA_REGISTRYINDEX, RENDERING);
}

bool luar_is_rendering(lua_State *L) {
    lua_getfield(L, LUA_REGISTRYINDEX, RENDERING);
    bool rendering = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return rendering;
}

void luar_check_not_rendering(lua_State *L, const char *what) {
    if (luar_is_rendering(L)) luar_raise(L, "%s cannot change while a render is under way", what);
}

static int l_clock(lua_State *L) {
    lua_pushnumber(L, luar_clock());
    return 1;
}

/* The instruction sets that this processor runs, narrowest first. */
static int l_isas(lua_State *L) {
    lua_newtable(L);
    for (int isa = 0; isa < LUAR_ISA_COUNT && luar_isa_runs_here(isa); isa++) {
        lua_pushstring(L, luar_isa_name(isa));
        lua_rawseti(L, -2, isa + 1);
    }
    return 1;
}

void luar_bind_system(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"clock", l_clock}, {"isas", l_isas}, {"set_default_threads", l_set_default_threads}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
