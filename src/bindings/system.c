#include "bindings/system.h"

#include "bindings/program.h"

#include "base/workers.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Keys of the registry. */
#define DEFAULT_EFFORT "luar.default_effort"
#define FOLDER "luar.folder"

static luar_effort *default_effort(lua_State *L) {
    if (lua_getfield(L, LUA_REGISTRYINDEX, DEFAULT_EFFORT) == LUA_TNIL) {
        lua_pop(L, 1);
        luar_effort *chosen = lua_newuserdatauv(L, sizeof *chosen, 0);
        *chosen = (luar_effort){.threads = luar_core_count()};
        const char *name = getenv("LUAR_ISA");
        luar_error error;
        if (!luar_isa_choose(name && *name ? name : NULL, &chosen->isa, &error))
            luar_raise(L, "LUAR_ISA: %s", error.message);
        lua_pushvalue(L, -1);
        lua_setfield(L, LUA_REGISTRYINDEX, DEFAULT_EFFORT);
    }
    luar_effort *effort = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return effort;
}

luar_effort luar_default_effort(lua_State *L) { return *default_effort(L); }

/* Takes options. Their `threads` are then those of all work that names none, such as loading and casts. */
static int l_set_default_threads(lua_State *L) {
    default_effort(L)->threads = luar_check_effort(L, 1).threads;
    return 0;
}

luar_effort luar_check_effort(lua_State *L, int index) {
    luar_effort effort = luar_default_effort(L);
    effort.threads = (int)luar_get_integer(L, index, "threads", effort.threads, 1, LUAR_MAX_THREADS);
    luar_error error;
    if (lua_getfield(L, index, "isa") == LUA_TSTRING &&
        !luar_isa_choose(lua_tostring(L, -1), &effort.isa, &error))
        luar_raise(L, "%s", error.message);
    lua_pop(L, 1);
    return effort;
}

void luar_check_not_rendering(lua_State *L, const char *what) {
    lua_getfield(L, LUA_REGISTRYINDEX, LUAR_RENDERING);
    if (lua_toboolean(L, -1)) luar_raise(L, "%s cannot change while a render is under way", what);
    lua_pop(L, 1);
}

const char *luar_check_path(lua_State *L, int index, const char *what) {
    const char *path = lua_type(L, index) == LUA_TSTRING ? lua_tostring(L, index) : "";
    if (!*path || strlen(path) != lua_rawlen(L, index))
        luar_raise_wrong_value(L, what, "the path", "a file's name", index);
    bool relative = lua_getfield(L, LUA_REGISTRYINDEX, FOLDER) == LUA_TSTRING && path[0] != '/';
    if (relative)
        lua_pushfstring(L, "%s/%s", lua_tostring(L, -1), path);
    else
        lua_pushstring(L, path);
    lua_remove(L, -2);
    return lua_tostring(L, -1);
}

static int l_resolve(lua_State *L) {
    luar_check_path(L, 1, luaL_checkstring(L, 2));
    return 1;
}

/* Takes an absolute path or nil, and gives the one that it replaces. */
static int l_swap_folder(lua_State *L) {
    lua_settop(L, 1);
    lua_getfield(L, LUA_REGISTRYINDEX, FOLDER);
    lua_pushvalue(L, 1);
    lua_setfield(L, LUA_REGISTRYINDEX, FOLDER);
    return 1;
}

static int l_real_path(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    char real[PATH_MAX];
    if (!realpath(path, real)) return luaL_fileresult(L, 0, path);
    lua_pushstring(L, real);
    return 1;
}

/* A string that changes whenever the file does, and is empty while there is none. */
static int l_file_stamp(lua_State *L) {
    struct stat status;
    if (stat(luaL_checkstring(L, 1), &status) != 0)
        lua_pushliteral(L, "");
    else
        lua_pushfstring(L, "%I %I %I.%I", (lua_Integer)status.st_ino, (lua_Integer)status.st_size,
                        (lua_Integer)status.st_ctim.tv_sec, (lua_Integer)status.st_ctim.tv_nsec);
    return 1;
}

/* For the user alone, unless the second argument is true. It is no failure if the folder is there. */
static int l_make_folder(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    mode_t mode = lua_toboolean(L, 2) ? ACCESSPERMS : S_IRWXU;
    return luaL_fileresult(L, mkdir(path, mode) == 0 || errno == EEXIST, path);
}

/* Claims an open file until it is closed or the process dies. Gives false if another has claimed it. */
static int l_lock_file(lua_State *L) {
    const luaL_Stream *stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
    luaL_argcheck(L, stream->closef, 1, "the file is closed");
    lua_pushboolean(L, flock(fileno(stream->f), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK);
    return 1;
}

/* Waits until a file's bytes, or a folder's names, are on the disk. */
static int l_sync(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    int results = luaL_fileresult(L, descriptor >= 0 && fsync(descriptor) == 0, path);
    if (descriptor >= 0) close(descriptor);
    return results;
}

static int l_clock(lua_State *L) {
    lua_pushnumber(L, luar_clock());
    return 1;
}

/* The instruction sets that this processor runs, narrowest first. */
static int l_isas(lua_State *L) {
    lua_newtable(L);
    for (int isa = 0; isa < LUAR_ISA_COUNT && luar_isa_runs_here(isa); isa++) {
        lua_pushstring(L, luar_isa_name(isa));
        lua_rawseti(L, -2, isa + 1);
    }
    return 1;
}

void luar_bind_system(lua_State *L) {
    static const luaL_Reg functions[] = {{"resolve", l_resolve},
                                         {"swap_folder", l_swap_folder},
                                         {"real_path", l_real_path},
                                         {"clock", l_clock},
                                         {"isas", l_isas},
                                         {"set_default_threads", l_set_default_threads},
                                         {"file_stamp", l_file_stamp},
                                         {"make_folder", l_make_folder},
                                         {"lock_file", l_lock_file},
                                         {"sync", l_sync},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
