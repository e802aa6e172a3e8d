#include "host/signals.h"

#include "bindings/blame.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 2 };

static lua_State *_Atomic running; /* a hook is set on one coroutine, so this follows them */
static atomic_int caught;
static bool raised;

static const char *reason(void) { return caught == SIGINT ? "interrupted" : "the pipe was closed"; }

/* Keeps raising in the user's code, so that a pcall there cannot swallow it, but lets the library tidy up. */
static void stop(lua_State *L, lua_Debug *frame) {
    if (raised && !luar_is_users_code(L, frame)) return;
    raised = true;
    alarm(0);
    luar_raise(L, "%s", reason());
}

/* lua_sethook is made to be called from a signal handler. */
static void stop_soon(void) {
    lua_State *L = running;
    if (L && caught) lua_sethook(L, stop, LUA_MASKCOUNT, 1);
}

static void on_signal(int number) {
    if (caught) return;
    caught = number;
    if (number == SIGINT) alarm(PATIENCE_SECONDS);
    stop_soon();
}

/* A long call into C has kept the hook from running. */
static void on_alarm(int number) {
    (void)number;
    static const char message[] = "luar: interrupted\n";
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(LUAR_EXIT_INTERRUPTED);
}

/* Upvalue 1 resumes a coroutine: upvalue 2 if there is one, and else the first argument. */
static int resume_and_follow(lua_State *L) {
    lua_State *coroutine = lua_tothread(L, lua_isthread(L, lua_upvalueindex(2)) ? lua_upvalueindex(2) : 1);
    luaL_argexpected(L, coroutine, 1, "coroutine");
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    running = coroutine;
    int status = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
    running = L;
    stop_soon();
    return status == LUA_OK ? lua_gettop(L) : lua_error(L);
}

/* Its upvalue is coroutine.wrap, whose result keeps the coroutine as an upvalue. */
static int wrap_and_follow(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
    lua_getupvalue(L, -1, 1);
    lua_pushcclosure(L, resume_and_follow, 2);
    return 1;
}

static void decorate(lua_State *L, const char *name, lua_CFunction decorator) {
    lua_getfield(L, -1, name);
    lua_pushcclosure(L, decorator, 1);
    lua_setfield(L, -2, name);
}

/* Without SA_RESTART, so that a script that waits for input is woken. */
static void handle(int number, void (*handler)(int)) {
    sigaction(number, &(struct sigaction){.sa_handler = handler}, NULL);
}

void luar_catch_signals(lua_State *L) {
    lua_getglobal(L, "coroutine");
    decorate(L, "resume", resume_and_follow);
    decorate(L, "wrap", wrap_and_follow);
    lua_pop(L, 1);
    running = L;
    handle(SIGINT, on_signal);
    handle(SIGPIPE, on_signal);
    handle(SIGALRM, on_alarm);
    handle(SIGXFSZ, SIG_IGN); /* the write then fails, and says so */
}

void luar_release_signals(void) { running = NULL; }

int luar_stopped_by_signal(void) { return raised ? caught : 0; }
