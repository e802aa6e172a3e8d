/* The one way from the host into Lua. Whatever is raised inside ends here. */
#include "api/context.h"

#include "base/stop.h"
#include "bindings/blame.h"

enum { INSTRUCTIONS_BETWEEN_LOOKS = 10000 };

typedef struct errand {
    luar_context *context;
    luar_task *task;
    void *data;
} errand;

static int run_errand(lua_State *L) {
    const errand *e = lua_touserdata(L, 1);
    lua_pop(L, 1);
    e->task(L, e->context, e->data);
    return 0;
}

/* Lua collects when it is refused memory, but the core cannot, so garbage is cleared before it crowds. */
static void collect_if_crowded(luar_context *context) {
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

static bool run_protected(luar_context *context, errand *e, luar_error *error) {
    lua_State *L = context->thread;
    int top = lua_gettop(L);
    luar_push_anchor(L, context, LUAR_BLAME);
    lua_pushcfunction(L, run_errand);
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
    bool ok = run_protected(context, &(errand){context, task, data}, error);
    collect_if_crowded(context);
    if (--context->depth == 0 && context->quota->refused) context->quota->refused = false;
    luar_quota_swap(outer);
    return ok;
}

static void run_unless_cancelled(lua_State *L, luar_context *context, void *data) {
    const errand *e = data;
    if (context->cancel_wanted) luar_raise_cancelled(L, context);
    e->task(L, context, e->data);
}

bool luar_perform_cancellable(luar_context *context, luar_task *task, void *data, luar_error *error) {
    if (!context) return luar_perform(context, task, data, error);
    bool is_outermost = !context->cancellable;
    context->cancellable = true;
    const atomic_bool *outer_flag = luar_stop_flag();
    luar_set_stop_flag(&context->cancel_wanted);
    bool ok = luar_perform(context, run_unless_cancelled, &(errand){context, task, data}, error);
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
    luar_raise(L, "cancelled");
}

/* Raises only in the user's code, which leaves the library whole, and at every instruction there, so that a
 * pcall cannot swallow it. Another thread may not set a hook, so this one is always there. */
static void look_for_cancel(lua_State *L, lua_Debug *frame) {
    luar_context *context = luar_context_of(L);
    bool stopping = context && context->cancellable && context->cancel_wanted;
    int count = stopping ? 1 : INSTRUCTIONS_BETWEEN_LOOKS;
    if (lua_gethookcount(L) != count) lua_sethook(L, look_for_cancel, LUA_MASKCOUNT, count);
    if (stopping && luar_is_users_code(L, frame)) luar_raise_cancelled(L, context);
}

void luar_watch_scripts(lua_State *L) {
    lua_sethook(L, look_for_cancel, LUA_MASKCOUNT, INSTRUCTIONS_BETWEEN_LOOKS);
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
