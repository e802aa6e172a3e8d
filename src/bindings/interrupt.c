#include "bindings/interrupt.h"

#include "base/workers.h"
#include "bindings/blame.h"

#include <math.h>

static const char STOP_ERRORS = 0; /* its address is the registry's key for a set of messages */

#define GRACE_SECONDS 0.25
#define LONGEST_INSTRUCTION 0.02 /* seconds; a longer one is the core at work, as in saving a picture */

bool luar_should_stop_at(lua_State *L, lua_Debug *frame, luar_grace *grace) {
    if (luar_is_users_code(L, frame) || *frame->what == 'C') return true;
    double now = luar_clock();
    grace->seconds += fmin(now - grace->last_seen, LONGEST_INSTRUCTION);
    grace->last_seen = now;
    if (grace->seconds < GRACE_SECONDS) return false;
    grace->seconds = 0;
    return true;
}

void luar_raise_stop(lua_State *L, const char *reason) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &STOP_ERRORS) == LUA_TNIL) {
        lua_newtable(L);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &STOP_ERRORS);
    }
    luar_push_users_line(L);
    lua_pushstring(L, reason);
    lua_concat(L, 2);
    lua_pushvalue(L, -1);
    lua_pushboolean(L, true);
    lua_rawset(L, -4);
    lua_error(L);
    __builtin_unreachable();
}

bool luar_is_stop_error(lua_State *L, int index) {
    int top = lua_gettop(L);
    index = lua_absindex(L, index);
    bool found = lua_rawgetp(L, LUA_REGISTRYINDEX, &STOP_ERRORS) == LUA_TTABLE;
    lua_pushvalue(L, index);
    found = found && lua_rawget(L, -2) != LUA_TNIL;
    lua_settop(L, top);
    return found;
}

void luar_run_hook(lua_State *L) {
    lua_Hook hook = lua_gethook(L);
    lua_Debug frame = {.event = LUA_HOOKCOUNT, .currentline = -1};
    if (!hook || lua_gethookmask(L) != LUA_MASKCOUNT || !lua_getstack(L, 0, &frame)) return;
    int top = lua_gettop(L);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    hook(L, &frame);
    lua_settop(L, top);
}

/* As pcall, but it lets a stop through, for code that would take one for a fault of the script's and keep it.
 */
static int l_try(lua_State *L) {
    luaL_checkany(L, 1);
    bool succeeded = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0) == LUA_OK;
    luaL_checkstack(L, 2, NULL);
    if (!succeeded && luar_is_stop_error(L, -1)) return lua_error(L);
    lua_pushboolean(L, succeeded);
    lua_insert(L, 1);
    return lua_gettop(L);
}

void luar_bind_interrupt(lua_State *L) { luar_set_function(L, "try", l_try); }
