/* The one way from the host into Lua. Whatever is raised inside ends here. */
#include "api/context.h"

#include "base/stop.h"
#include "bindings/blame.h"

#include <string.h>

/* Few, since one instruction may call a function that goes through a whole string or list. */
enum { INSTRUCTIONS_BETWEEN_CHECKS = 100 };

typedef struct task_call {
    luar_context *context;
    luar_task *task;
    void *data;
} task_call;

int luar_run_task(lua_State *L) {
    const task_call *e = lua_touserdata(L, 1);
    lua_pop(L, 1);
    e->task(L, e->context, e->data);
    return 0;
}

/* Lua collects when it is refused memory, but the core cannot, so garbage is cleared before the limit. */
static void collect_near_limit(luar_context *context) {
    if (!context->meter.quota) return;
    luar_quota *quota = context->quota;
    if (!quota->refused && luar_quota_remaining(quota) >= context->room_when_collected / 8 * 7) return;
    lua_gc(context->thread, LUA_GCCOLLECT);
    context->room_when_collected = luar_quota_remaining(quota);
}

static void explain(luar_context *context, luar_error *error) {
    lua_State *L = context->thread;
    const char *message = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "the script failed";
    luar_fail(error, "%s", luar_explain_shortage(&context->shortage, context->quota, message));
}

static bool run_protected(luar_context *context, task_call *e, luar_error *error) {
    lua_State *L = context->thread;
    int top = lua_gettop(L);
    luar_push_anchor(L, context, LUAR_BLAME);
    lua_pushcfunction(L, luar_run_task);
    lua_pushlightuserdata(L, e);
    bool ok = lua_pcall(L, 1, 0, top + 1) == LUA_OK;
    if (!ok) explain(context, error);
    context->shortage.message[0] = '\0';
    lua_settop(L, top);
    return ok;
}

bool luar_perform(luar_context *context, luar_task *task, void *data, luar_error *error) {
    luar_error ignored;
    if (!error) error = &ignored;
    if (!context || !context->thread) return luar_fail(error, "the context is not open");
    if (context->reporting) return luar_fail(error, "the context cannot be used while it renders");
    if (!lua_checkstack(context->thread, LUA_MINSTACK)) return luar_out_of_memory(error);
    luar_quota *outer = luar_quota_swap(context->quota);
    context->depth++;
    bool ok = run_protected(context, &(task_call){context, task, data}, error);
    collect_near_limit(context);
    if (--context->depth == 0 && context->quota->refused) context->quota->refused = false;
    luar_quota_swap(outer);
    return ok;
}

static void run_unless_cancelled(lua_State *L, luar_context *context, void *data) {
    const task_call *e = data;
    if (context->cancel_wanted) luar_raise_cancelled(L, context);
    e->task(L, context, e->data);
}

bool luar_perform_cancellable(luar_context *context, luar_task *task, void *data, luar_error *error) {
    if (!context) return luar_perform(context, task, data, error);
    bool is_outermost = !context->cancellable;
    context->cancellable = true;
    if (is_outermost) context->grace = (luar_grace){0};
    const atomic_bool *outer_flag = luar_stop_flag();
    luar_set_stop_flag(&context->cancel_wanted);
    bool ok = luar_perform(context, run_unless_cancelled, &(task_call){context, task, data}, error);
    luar_set_stop_flag(outer_flag);
    if (!ok && context->cancel_wanted && !context->cancelled) { /* the core stopped, and not the script */
        context->cancelled = true;
        if (error) luar_fail(error, "cancelled");
    }
    if (!is_outermost) return ok;
    if (context->cancelled && !ok) context->cancel_wanted = false;
    context->cancellable = context->cancelled = false;
    return ok;
}

void luar_cancel(luar_context *context) {
    if (context) context->cancel_wanted = true;
}

void luar_raise_cancelled(lua_State *L, luar_context *context) {
    context->cancelled = true;
    luar_raise_stop(L, "cancelled");
}

/* Another thread may not set a hook, so this one is always there. A call that is not cancellable still stops
 * in the user's code, which a finalizer or a metamethod can run at any time. */
static void check_for_cancel(lua_State *L, lua_Debug *frame) {
    luar_context *context = luar_context_of(L);
    bool stopping = context && context->depth > 0 && context->cancel_wanted;
    int count = stopping ? 1 : INSTRUCTIONS_BETWEEN_CHECKS;
    if (lua_gethookcount(L) != count) lua_sethook(L, check_for_cancel, LUA_MASKCOUNT, count);
    if (!stopping) return;
    if (context->cancellable ? luar_should_stop_at(L, frame, &context->grace)
                             : luar_is_users_code(L, frame) || *frame->what == 'C')
        luar_raise_cancelled(L, context);
}

void luar_watch_scripts(lua_State *L) {
    lua_sethook(L, check_for_cancel, LUA_MASKCOUNT, INSTRUCTIONS_BETWEEN_CHECKS);
}

void luar_call_session(lua_State *L, const luar_context *context, const char *method, int arguments,
                       int results) {
    luar_push_anchor(L, context, LUAR_SESSION);
    lua_getfield(L, -1, method);
    lua_insert(L, -2);
    lua_rotate(L, -2 - arguments, 2);
    lua_call(L, 1 + arguments, results);
}

void luar_require(lua_State *L, const void *argument, const char *function, const char *name) {
    if (!argument) luar_raise(L, "%s: %s must not be NULL", function, name);
}

void luar_require_global_name(lua_State *L, const char *name, const char *function) {
    luar_require(L, name, function, "name");
    if (strpbrk(name, ".:"))
        luar_raise(L, "%s: '%s' must be one name, since it becomes a global", function, name);
}
