/* Starts Lua and hands the arguments to luar.cli. */
#include "bindings/rights.h"
#include "host/library.h"
#include "host/shortage.h"
#include "host/signals.h"
#include "host/state.h"
#include "host/stdlib/stoppable.h"

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Messages quote users' files, which must not be able to send commands to the terminal. */
static void print_text(const char *text) {
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (c[0] == 0xC2 && c[1] >= 0x80 && c[1] < 0xA0)
            (void)fprintf(stderr, "\\u{%x}", *++c);
        else if ((*c < ' ' && *c != '\n' && *c != '\t') || *c == 0x7F)
            (void)fprintf(stderr, "\\%d", *c);
        else
            (void)fputc(*c, stderr);
    }
}

static void print_error(const char *message) {
    print_text("luar: ");
    print_text(message);
    print_text("\n");
}

static void print_warning(void *user, const char *message) {
    (void)user;
    print_text("luar: warning: ");
    print_text(message);
    print_text("\n");
}

/* The layers before Lua's allocator. */
static luar_meter meter;
static luar_shortage shortage;

/* Takes bytes. The meter goes beneath the watch for a shortage, which must see what it refuses. */
static int l_limit_memory(lua_State *L) {
    luar_quota *quota = luar_quota_create((size_t)luaL_checkinteger(L, 1), 0);
    luar_quota_swap(quota);
    lua_setallocf(L, shortage.resize, shortage.heap);
    bool fitted = quota && luar_meter_fit(&meter, L, quota);
    luar_watch_for_shortage(&shortage, L);
    return fitted ? 0 : luaL_error(L, "out of memory");
}

static bool is_restricted;

static int l_restrict_scenes(lua_State *L) {
    is_restricted = true;
    luar_restrict_scenes(L, "--trust");
    return 0;
}

/* Gives the exit status, and perhaps a message. */
static int run(lua_State *L) {
    char **argument = lua_touserdata(L, 1);
    luar_open_stoppable_libraries(L);
    luar_set_host_entry(L, run);
    luar_offer_library(L);
    luar_push_module(L, "luar.cli");
    lua_newtable(L);
    luar_catch_signals(L);
    lua_newtable(L);
    for (int i = 0; argument[i]; i++) {
        lua_pushstring(L, argument[i]);
        lua_rawseti(L, -2, i);
    }
    lua_setfield(L, -2, "words");
    luar_set_boolean(L, "on_terminal", isatty(STDERR_FILENO));
    luar_set_function(L, "limit_memory", l_limit_memory);
    luar_set_function(L, "restrict_scenes", l_restrict_scenes);
    lua_call(L, 1, 2);
    return 2;
}

/* `print` ignores a full disk. This runs after os.exit too. */
static void check_output(void) {
    if ((fflush(stdout) == 0 && !ferror(stdout)) || luar_stopped_by_signal()) return;
    print_error("cannot write to standard output");
    _exit(EXIT_FAILURE);
}

/* A command that succeeded has closed its files, and a restricted scene holds nothing but memory. Freeing
 * that object by object takes up to a tenth of a short job. */
static bool needs_closing(int status) {
#ifdef __SANITIZE_ADDRESS__
    (void)status;
    return true; /* to find leaks */
#else
    return !is_restricted || status != EXIT_SUCCESS;
#endif
}

int main(int count, char **arguments) {
    (void)count;
    (void)setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    (void)atexit(check_output);
    luar_pool pool = {0};
    luar_warnings warnings = {.hear = print_warning};
    lua_State *L = luar_new_state(&pool, &warnings);
    if (!L) {
        print_error("out of memory");
        return EXIT_FAILURE;
    }
    luar_watch_for_shortage(&shortage, L);
    lua_pushcfunction(L, run);
    lua_pushlightuserdata(L, arguments);
    int status = lua_pcall(L, 1, 2, 0) == LUA_OK ? (int)lua_tointeger(L, -2) : EXIT_FAILURE;
    luar_release_signals();
    if (lua_isstring(L, -1)) print_error(luar_explain_shortage(&shortage, meter.quota, lua_tostring(L, -1)));
    if (is_restricted || luar_stopped_by_signal()) luar_drop_finalizers(L);
    if (needs_closing(status)) {
        lua_close(L);
        luar_pool_free(&pool);
    }

    int stopped_by = luar_stopped_by_signal();
    return stopped_by && stopped_by != SIGPIPE ? LUAR_EXIT_SIGNALLED + stopped_by : status;
}
