/* Runs another program, with no shell between, and redirects this one's output. */
#include "bindings/blame.h"
#include "bindings/core.h"
#include "os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WORDS = 1, FOLDER, KEEP_GOING }; /* the arguments */
enum { POLL_MILLISECONDS = 100, MOST_OUTPUT = 2048, KILLED = 128 };

typedef struct child {
    pid_t id;
    int pipe; /* what it prints arrives here */
    char output[MOST_OUTPUT];
    size_t length;
} child;

static char **check_words(lua_State *L) {
    luaL_checktype(L, WORDS, LUA_TTABLE);
    size_t count = lua_rawlen(L, WORDS);
    if (count == 0) luar_raise(L, "no program is named");
    char **words = (char **)lua_newuserdatauv(L, (count + 1) * sizeof *words, 0);
    for (size_t i = 0; i < count; i++) {
        luaL_argcheck(L, lua_rawgeti(L, WORDS, (lua_Integer)i + 1) == LUA_TSTRING, WORDS, "not all strings");
        words[i] = (char *)lua_tostring(L, -1);
        lua_pop(L, 1);
    }
    words[count] = NULL;
    return words;
}

/* Gives 0 or an errno value. */
static int start(child *c, char **words, const char *folder) {
    int ends[2];
    if (!luar_os_pipe(ends)) return errno;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int failure = posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    if (!failure) failure = posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    if (!failure)
        failure = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (!failure) failure = posix_spawn_file_actions_addchdir_np(&actions, folder);
    if (!failure) failure = posix_spawnp(&c->id, words[0], &actions, NULL, words, luar_os_environment());
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (failure) close(ends[0]);
    c->pipe = ends[0];
    return failure;
}

/* Waits a little, and keeps the first of what it prints. Gives false when it has finished. */
static bool read_output(child *c) {
    if (poll(&(struct pollfd){.fd = c->pipe, .events = POLLIN}, 1, POLL_MILLISECONDS) <= 0) return true;
    char unwanted[MOST_OUTPUT];
    size_t room = MOST_OUTPUT - c->length;
    ssize_t count =
        room > 0 ? read(c->pipe, c->output + c->length, room) : read(c->pipe, unwanted, MOST_OUTPUT);
    if (count > 0 && room > 0) c->length += (size_t)count;
    return count > 0;
}

static int wait_for(const child *c) {
    int status = 0;
    close(c->pipe);
    while (waitpid(c->id, &status, 0) < 0 && errno == EINTR) continue;
    return WIFEXITED(status) ? WEXITSTATUS(status) : KILLED + WTERMSIG(status);
}

/* Gives its exit status and what it printed, or else nil and why it could not start. It is killed as soon as
 * `keep_going` gives false or raises. */
static int l_run_program(lua_State *L) {
    const char *folder = luaL_checkstring(L, FOLDER);
    luaL_checktype(L, KEEP_GOING, LUA_TFUNCTION);
    child c = {0};
    int failure = start(&c, check_words(L), folder);
    if (failure) {
        lua_pushnil(L);
        lua_pushstring(L, strerror(failure));
        return 2;
    }
    bool raised = false, wanted = true;
    while (wanted && read_output(&c)) {
        lua_settop(L, KEEP_GOING);
        lua_pushvalue(L, KEEP_GOING);
        raised = lua_pcall(L, 0, 1, 0) != LUA_OK;
        wanted = !raised && lua_toboolean(L, -1);
    }
    if (!wanted) kill(c.id, SIGKILL);
    int status = wait_for(&c);
    if (raised) return lua_error(L);
    lua_pushinteger(L, status);
    lua_pushlstring(L, c.output, c.length);
    return 2;
}

/* Sends standard output to standard error. Gives the descriptor that l_restore_output takes. */
static int l_divert_output(lua_State *L) {
    (void)fflush(stdout);
    int saved = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (saved < 0) luar_raise(L, "cannot write to standard output: %s", strerror(errno));
    dup2(STDERR_FILENO, STDOUT_FILENO);
    lua_pushinteger(L, saved);
    return 1;
}

static int l_restore_output(lua_State *L) {
    int saved = (int)luaL_checkinteger(L, 1);
    (void)fflush(stdout);
    dup2(saved, STDOUT_FILENO);
    close(saved);
    return 0;
}

void luar_bind_process(lua_State *L) {
    luar_set_function(L, "run_program", l_run_program);
    luar_set_function(L, "divert_output", l_divert_output);
    luar_set_function(L, "restore_output", l_restore_output);
}
