#include "host/signals.h"

#include "base/stop.h"
#include "base/workers.h"
#include "bindings/interrupt.h"
#include "bindings/watchdog.h"
#include "os/os.h"

#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

/* How long after a signal the program quits from within a call into C, and how long a script may run on when
 * there is a picture to save. */
#define QUIT_SECONDS 0.8
#define DEFERRED_SECONDS 0.4
#define SHORTEST_NOTICE 0.25 /* seconds of processor time */
#define LONGEST_NOTICE 10.0
#define ECHO_SECONDS 0.2 /* some programs pass one Ctrl+C on twice */

static atomic_bool deferred, overdue;
static atomic_bool abandoning; /* an error is about to be raised, so the core need not finish */
static _Atomic double caught_at;
static atomic_bool raised;
static luar_grace grace;

static const char *reason(void) {
    switch (atomic_load(&luar_caught_signal)) {
    case SIGINT: return "interrupted";
    case SIGPIPE: return "the pipe was closed";
    case SIGXCPU: return "the limit on processor time was reached";
    case SIGHUP: return "the terminal was closed";
    default: return "terminated";
    }
}

static struct timeval timeval_of(double seconds) {
    return (struct timeval){(time_t)seconds, (suseconds_t)(1e6 * fmod(seconds, 1))};
}

static void set_alarm(double seconds) {
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = timeval_of(seconds)}, NULL);
}

static bool is_asked_to_stop(void) { return luar_caught_signal && luar_caught_signal != SIGPIPE; }

/* The first error comes at once, wherever Lua is, unless the library has a picture to save. */
static void stop(lua_State *L, lua_Debug *frame) {
    if ((raised || overdue) && !luar_should_stop_at(L, frame, &grace)) return;
    raised = true;
    abandoning = false;
    set_alarm(0);
    luar_raise_stop(L, reason());
}

/* lua_sethook is made to be called from a signal handler. */
static void stop_soon(void) {
    lua_State *L = luar_running;
    if (!L || !luar_caught_signal || (deferred && is_asked_to_stop() && !overdue)) return;
    abandoning = !raised && !deferred;
    lua_sethook(L, stop, LUA_MASKCOUNT, 1);
}

/* For when a long call into C keeps the hook from running, or the user will not wait. */
static void quit(int number) {
    const char *const pieces[] = {"luar: ", reason(), "\n"};
    for (int i = 0; i < 3; i++) (void)!write(STDERR_FILENO, pieces[i], strlen(pieces[i]));
    luar_os_quick_exit(LUAR_EXIT_SIGNALLED + (luar_caught_signal ? luar_caught_signal : number));
}

/* The library may take its time to save what it has, but a script that is still running is stopped. */
static void on_timeout(int number) {
    if (!deferred) quit(number);
    overdue = true;
    stop_soon();
}

static void on_signal(int number) {
    if (number == SIGINT && is_asked_to_stop() && luar_clock() - caught_at > ECHO_SECONDS) quit(number);
    if (luar_caught_signal) return;
    caught_at = luar_clock();
    luar_caught_signal = number;
    if (is_asked_to_stop()) set_alarm(deferred ? DEFERRED_SECONDS : QUIT_SECONDS);
    stop_soon();
}

static int l_defer_interrupt(lua_State *L) {
    (void)L;
    deferred = true;
    return 0;
}

static int l_interrupted(lua_State *L) {
    if (!is_asked_to_stop()) return lua_pushboolean(L, false), 1;
    lua_pushstring(L, reason());
    return 1;
}

/* Without SA_RESTART, so that a script that waits for input is woken. */
static void handle(int number, void (*handler)(int)) {
    sigaction(number, &(struct sigaction){.sa_handler = handler}, NULL);
}

static void handle_unless_ignored(int number) {
    if (signal(number, SIG_IGN) != SIG_IGN) handle(number, on_signal); /* as nohup leaves it */
}

static void on_time_running_out(int number) {
    if (luar_caught_signal && !raised) on_timeout(number);
    on_signal(SIGXCPU);
}

/* `ulimit -t` kills with no notice, so this gives some, by the same clock, in time to save a picture. */
static void warn_before_cpu_limit(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_CPU, &limit) != 0 || limit.rlim_max == RLIM_INFINITY) return;
    double left = (double)limit.rlim_max - (double)clock() / CLOCKS_PER_SEC;
    double notice = fmin(fmax(left / 20, SHORTEST_NOTICE), LONGEST_NOTICE);
    if (left <= notice) return;
    handle(SIGPROF, on_time_running_out);
    setitimer(ITIMER_PROF, &(struct itimerval){timeval_of(notice / 2), timeval_of(left - notice)}, NULL);
}

void luar_catch_signals(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"defer_interrupt", l_defer_interrupt}, {"interrupted", l_interrupted}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
    luar_running = L;
    luar_set_stop_flag(&abandoning);
    handle(SIGINT, on_signal);
    handle(SIGPIPE, on_signal);
    handle(SIGXCPU, on_signal);
    handle_unless_ignored(SIGTERM);
    handle_unless_ignored(SIGHUP);
    warn_before_cpu_limit();
    handle(SIGALRM, on_timeout);
    handle(SIGXFSZ, SIG_IGN); /* the write then fails, and says so */
}

void luar_release_signals(void) {
    luar_running = NULL;
    if (!luar_caught_signal) deferred = false; /* nothing is left to save, so a signal ends a finalizer */
}

int luar_stopped_by_signal(void) {
    return raised || (deferred && is_asked_to_stop()) ? luar_caught_signal : 0;
}
