/* What the parts of the C API share. */
#ifndef LUAR_CONTEXT_H
#define LUAR_CONTEXT_H
#include "base/error.h"
#include "bindings/interrupt.h"
#include "host/shortage.h"
#include "host/state.h"

/* Each of these is an index in the context's table of anchors. */
typedef enum luar_anchor {
    LUAR_SESSION = 1, /* a luar.Session */
    LUAR_BLAME,
    LUAR_THREAD,
    LUAR_RESULT, /* of the last luar_call */
} luar_anchor;

struct luar_context {
    lua_State *state;
    lua_State *thread; /* every call runs on this, so the host's stack and hook are left alone */
    bool owns_state, trusted;
    luar_pool pool;
    luar_warnings warnings;
    luar_quota *quota;
    luar_meter meter;
    luar_shortage shortage;
    size_t room_when_collected;
    int depth; /* of calls under way, since a host's function may make another */
    bool cancellable;
    bool reporting; /* progress, while other threads trace */
    atomic_bool cancel_wanted;
    bool cancelled; /* the call under way has failed because of it */
    luar_grace grace;
};

/* The body of an API function. It may raise. */
typedef void luar_task(lua_State *L, luar_context *context, void *data);

/* Runs a task under the context's quota, and turns what it raises into an error. */
bool luar_perform(luar_context *context, luar_task *task, void *data, luar_error *error);
/* The same for one that luar_cancel stops. */
bool luar_perform_cancellable(luar_context *context, luar_task *task, void *data, luar_error *error);
int luar_run_task(lua_State *L);       /* the C function in which those run a task */
void luar_watch_scripts(lua_State *L); /* lets luar_cancel stop them */
_Noreturn void luar_raise_cancelled(lua_State *L, luar_context *context);

luar_context *luar_context_of(lua_State *L); /* NULL once it is closed */
void luar_push_anchor(lua_State *L, const luar_context *context, luar_anchor anchor);
void luar_set_anchor(lua_State *L, const luar_context *context, luar_anchor anchor); /* pops the value */
/* Calls a method of the session with the values on top of the stack. */
void luar_call_session(lua_State *L, const luar_context *context, const char *method, int arguments,
                       int results);
/* Raises if an argument of an API function is NULL. */
void luar_require(lua_State *L, const void *argument, const char *function, const char *name);
/* Raises unless the argument `name` can name a global. */
void luar_require_global_name(lua_State *L, const char *name, const char *function);

/* Keeps scripts from exiting, setting the locale, or taking over the terminal and signals. */
void luar_restrain_scripts(lua_State *L);
void luar_push_xyz(lua_State *L, luar_xyz xyz);
luar_xyz luar_to_xyz(lua_State *L, int index); /* of what is known to be a vector */
#endif
