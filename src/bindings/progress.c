#include "bindings/progress.h"

bool luar_report_progress(void *context, double done) {
    luar_progress_caller *caller = context;
    if (caller->stopped) return false;
    lua_pushvalue(caller->L, caller->function);
    lua_pushnumber(caller->L, done);
    caller->raised = lua_pcall(caller->L, 1, 1, 0) != LUA_OK;
    caller->stopped = caller->raised || (lua_isboolean(caller->L, -1) && !lua_toboolean(caller->L, -1));
    if (!caller->raised) lua_pop(caller->L, 1);
    return !caller->stopped;
}
