/* A hook belongs to one coroutine, so a stop has to be passed from each to the next that runs. */
#include "host/stdlib/stoppable.h"

#include "bindings/interrupt.h"
#include "bindings/watchdog.h"

static void switch_thread(lua_State *from, lua_State *to) {
    if (luar_running == from) luar_running = to;
    if (lua_gethookcount(from) == 1) lua_sethook(to, lua_gethook(from), lua_gethookmask(from), 1);
}

int luar_resume(lua_State *coroutine, lua_State *from, int argument_count, int *result_count) {
    switch_thread(from, coroutine);
    int status = lua_resume(coroutine, from, argument_count, result_count);
    switch_thread(coroutine, from);
    return status;
}

/* Resumes with the top `count` values. Leaves its results and gives their number, or its error and -1. */
static int resume_with(lua_State *L, lua_State *coroutine, int count) {
    if (!lua_checkstack(coroutine, count)) return lua_pushliteral(L, "too many arguments to resume"), -1;
    lua_xmove(L, coroutine, count);
    int status = luar_resume(coroutine, L, count, &count);
    if (status != LUA_OK && status != LUA_YIELD) return lua_xmove(coroutine, L, 1), -1;
    if (lua_checkstack(L, count + 1)) return lua_xmove(coroutine, L, count), count;
    lua_pop(coroutine, count);
    return lua_pushliteral(L, "too many results to resume"), -1;
}

static int l_resume(lua_State *L) {
    luaL_argexpected(L, lua_isthread(L, 1), 1, "coroutine");
    int count = resume_with(L, lua_tothread(L, 1), lua_gettop(L) - 1);
    lua_pushboolean(L, count >= 0);
    lua_insert(L, 2);
    return lua_gettop(L) - 1;
}

static bool has_failed(lua_State *coroutine) {
    return lua_status(coroutine) != LUA_OK && lua_status(coroutine) != LUA_YIELD;
}

/* A coroutine that a hook has ended keeps its hooks off, so its pending __close handlers must never run. */
static bool was_stopped(lua_State *coroutine) {
    return has_failed(coroutine) && lua_gettop(coroutine) > 0 &&
           (!lua_checkstack(coroutine, 2) || luar_is_stop_error(coroutine, -1));
}

/* Runs the pending __close handlers. Pushes the error if there is one. */
static int close_coroutine(lua_State *L, lua_State *coroutine) {
    if (was_stopped(coroutine)) return lua_pushliteral(L, "the coroutine was stopped"), LUA_ERRRUN;
    switch_thread(L, coroutine);
    int status = lua_resetthread(coroutine);
    switch_thread(coroutine, L);
    if (status != LUA_OK) lua_xmove(coroutine, L, 1);
    return status;
}

static int l_close(lua_State *L) {
    lua_State *coroutine = lua_tothread(L, 1);
    lua_Debug frame;
    if (!coroutine || (lua_status(coroutine) == LUA_OK && lua_getstack(coroutine, 0, &frame)))
        return luar_call_wrapped(L); /* which says what is wrong */
    lua_settop(L, 1);
    lua_pushboolean(L, close_coroutine(L, coroutine) == LUA_OK);
    lua_insert(L, 2);
    return lua_gettop(L) - 1;
}

static int resume_upvalue(lua_State *L) {
    lua_State *coroutine = lua_tothread(L, lua_upvalueindex(1));
    int count = resume_with(L, coroutine, lua_gettop(L));
    if (count >= 0) return count;
    if (luar_is_stop_error(L, -1)) return lua_error(L);
    int status = has_failed(coroutine) ? close_coroutine(L, coroutine) : LUA_ERRRUN;
    if (status != LUA_ERRMEM && lua_type(L, -1) == LUA_TSTRING) {
        luaL_where(L, 1);
        lua_insert(L, -2);
        lua_concat(L, 2);
    }
    return lua_error(L);
}

static int l_wrap(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_State *coroutine = lua_newthread(L);
    lua_pushvalue(L, 1);
    lua_xmove(L, coroutine, 1);
    lua_pushcclosure(L, resume_upvalue, 1);
    return 1;
}

void luar_replace_coroutine_functions(lua_State *L) {
    luar_set_function(L, "resume", l_resume);
    luar_set_function(L, "wrap", l_wrap);
    luar_wrap_function(L, "close", l_close);
}
