/* Runs another program, with no shell between. */
#include "bindings/blame.h"
#include "bindings/core.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WORDS = 1, FOLDER, CARRY_ON }; /* the arguments */
enum { POLL_MILLISECONDS = 100, MOST_SAID = 2048, KILLED = 128 };

typedef struct child {
    pid_t id;
    int voice; /* what it prints arrives here */
    char said[MOST_SAID];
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
    if (pipe2(ends, O_CLOEXEC) != 0) return errno;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int failure = posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    if (!failure) failure = posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    if (!failure)
        failure = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (!failure) failure = posix_spawn_file_actions_addchdir_np(&actions, folder);
    if (!failure) failure = posix_spawnp(&c->id, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (failure) close(ends[0]);
    c->voice = ends[0];
    return failure;
}

/* Waits a little, and keeps the first of what it prints. Gives false when it has finished. */
static bool listen_to(child *c) {
    if (poll(&(struct pollfd){.fd = c->voice, .events = POLLIN}, 1, POLL_MILLISECONDS) <= 0) return true;
    char unwanted[MOST_SAID];
    size_t room = MOST_SAID - c->length;
    ssize_t count =
        room > 0 ? read(c->voice, c->said + c->length, room) : read(c->voice, unwanted, MOST_SAID);
    if (count > 0 && room > 0) c->length += (size_t)count;
    return count > 0;
}

static int wait_for(const child *c) {
    int status = 0;
    close(c->voice);
    while (waitpid(c->id, &status, 0) < 0 && errno == EINTR) continue;
    return WIFEXITED(status) ? WEXITSTATUS(status) : KILLED + WTERMSIG(status);
}

/* Gives its exit status and what it printed, or else nil and why it could not start. It is killed as soon as
 * `carry_on` gives false or raises. */
static int l_run_program(lua_State *L) {
    const char *folder = luaL_checkstring(L, FOLDER);
    luaL_checktype(L, CARRY_ON, LUA_TFUNCTION);
    child c = {0};
    int failure = start(&c, check_words(L), folder);
    if (failure) {
        lua_pushnil(L);
        lua_pushstring(L, strerror(failure));
        return 2;
    }
    bool raised = false, wanted = true;
    while (wanted && listen_to(&c)) {
        lua_settop(L, CARRY_ON);
        lua_pushvalue(L, CARRY_ON);
        raised = lua_pcall(L, 0, 1, 0) != LUA_OK;
        wanted = !raised && lua_toboolean(L, -1);
    }
    if (!wanted) kill(c.id, SIGKILL);
    int status = wait_for(&c);
    if (raised) return lua_error(L);
    lua_pushinteger(L, status);
    lua_pushlstring(L, c.said, c.length);
    return 2;
}

void luar_bind_process(lua_State *L) { luar_set_function(L, "run_program", l_run_program); }
