#include "bindings/watchdog.h"

#include "bindings/blame.h"
#include "bindings/interrupt.h"
#include "os/os.h"

#include <pthread.h>
#include <signal.h>

#define INSPECTOR "luar.inspector" /* in the registry */

enum { PERIOD_MICROSECONDS = 50000 }; /* of the thread's running time, so an idle app is never woken */

lua_State *_Atomic luar_running;
atomic_int luar_caught_signal;

static struct {
    lua_State *_Atomic watched;
    pthread_t thread;
    bool stopping;
    luar_grace grace;
} watchdog;

static void inspect(lua_State *L, lua_Debug *frame);

static void remove_hook(lua_State *L) {
    watchdog.stopping = false;
    watchdog.grace = (luar_grace){0};
    if (lua_gethook(L) == inspect) lua_sethook(L, NULL, 0, 0);
}

static void inspect(lua_State *L, lua_Debug *frame) {
    bool can_stop = luar_should_stop_at(L, frame, &watchdog.grace);
    if (watchdog.stopping && !can_stop) return;
    if (lua_getfield(L, LUA_REGISTRYINDEX, INSPECTOR) == LUA_TFUNCTION) lua_call(L, 0, 1);
    watchdog.stopping = lua_type(L, -1) == LUA_TSTRING;
    if (!watchdog.stopping) remove_hook(L);
    if (watchdog.stopping && can_stop) luar_raise_stop(L, lua_tostring(L, -1));
    lua_pop(L, 1);
}

static void on_timer(int number) {
    lua_State *L = luar_running ? luar_running : watchdog.watched;
    if (!watchdog.watched) return;
    if (!pthread_equal(pthread_self(), watchdog.thread))
        pthread_kill(watchdog.thread, number);
    else if (!lua_gethook(L))
        lua_sethook(L, inspect, LUA_MASKCOUNT, 1);
}

static void begin_watch(lua_State *L) {
    sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = on_timer, .sa_flags = SA_RESTART}, NULL);
    if (!luar_os_start_cpu_timer(PERIOD_MICROSECONDS)) luar_raise(L, "cannot make a timer");
    lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
    watchdog.thread = pthread_self();
    watchdog.watched = lua_tothread(L, -1);
    lua_pop(L, 1);
}

static int l_end_watch(lua_State *L) {
    (void)L;
    if (!atomic_exchange(&watchdog.watched, NULL)) return 0;
    luar_os_stop_cpu_timer();
    (void)signal(SIGVTALRM, SIG_IGN);
    return 0;
}

/* Takes a function, to be called now and then from within whatever is running, or nil to end that. When it
 * gives a string, that is raised. */
static int l_watchdog(lua_State *L) {
    lua_settop(L, 1);
    remove_hook(L);
    if (lua_isnil(L, 1)) l_end_watch(L);
    if (!lua_isnil(L, 1) && !watchdog.watched) begin_watch(L);
    lua_setfield(L, LUA_REGISTRYINDEX, INSPECTOR);
    return 0;
}

static int l_caught_signal(lua_State *L) {
    lua_pushboolean(L, luar_caught_signal);
    return 1;
}

void luar_bind_watchdog(lua_State *L) {
    luar_set_function(L, "caught_signal", l_caught_signal);
    /* The upvalue ends the watch when the state closes. */
    luar_define_class(L, "luar.watchdog", NULL, (const luaL_Reg[]){{"__gc", l_end_watch}, {NULL, NULL}});
    luar_new_object(L, "luar.watchdog", 0, 0);
    lua_pushcclosure(L, l_watchdog, 1);
    lua_setfield(L, -2, "watchdog");
}
