#include "bindings/rights.h"

#include "bindings/blame.h"
#include "formats/folder.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Keys of the registry. */
#define HOST_ENTRY "luar.host_entry"
#define READ_LIMIT "luar.read_limit" /* the root, or true where there is none */

void luar_set_host_entry(lua_State *L, lua_CFunction entry) {
    lua_pushcfunction(L, entry);
    lua_setfield(L, LUA_REGISTRYINDEX, HOST_ENTRY);
}

/* A coroutine's stack never reaches the entry, and scripts' finalizers run in coroutines. */
static bool is_called_by_host(lua_State *L) {
    lua_getfield(L, LUA_REGISTRYINDEX, HOST_ENTRY);
    bool found = false;
    lua_Debug frame;
    for (int level = 0; !found && lua_getstack(L, level, &frame) && !luar_is_users_code(L, &frame); level++) {
        lua_getinfo(L, "f", &frame);
        found = lua_rawequal(L, -1, -2);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return found;
}

static int l_is_called_by_host(lua_State *L) {
    lua_pushboolean(L, is_called_by_host(L));
    return 1;
}

static bool is_called_as_method(lua_State *L, const char *name) {
    lua_Debug frame;
    return lua_getstack(L, 0, &frame) && lua_getinfo(L, "n", &frame) &&
           strcmp(frame.namewhat, "method") == 0 && strcmp(frame.name, name) == 0;
}

enum { ORIGINAL = 1, REFUSAL, METHOD }; /* upvalues */

static int call_for_host(lua_State *L) {
    const char *method = lua_tostring(L, lua_upvalueindex(METHOD));
    if (!is_called_by_host(L) || (method && !is_called_as_method(L, method)))
        luar_raise(L, "%s", lua_tostring(L, lua_upvalueindex(REFUSAL)));
    lua_pushvalue(L, lua_upvalueindex(ORIGINAL));
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

/* Takes a function and a message. Gives one that raises the message unless the host's work calls it.
 *
 * A scene can get hold of a method, and could hand it to the library as a callback or a metamethod, which
 * leaves none of its own code on the stack. So a method's name comes third, and it must be called by that. */
static int l_reserve_for_host(lua_State *L) {
    lua_settop(L, METHOD);
    lua_pushcclosure(L, call_for_host, METHOD);
    return 1;
}

void luar_limit_reading(lua_State *L, const char *root) {
    char real[PATH_MAX];
    struct stat status;
    if (root && !(realpath(root, real) && stat(real, &status) == 0 && S_ISDIR(status.st_mode)))
        luar_raise(L, "read_root must be a folder, got '%s'", root);
    if (root)
        lua_pushstring(L, real);
    else
        lua_pushboolean(L, true);
    lua_setfield(L, LUA_REGISTRYINDEX, READ_LIMIT);
}

const char *luar_read_root(lua_State *L) {
    lua_getfield(L, LUA_REGISTRYINDEX, READ_LIMIT);
    const char *root = lua_tostring(L, -1);
    lua_pop(L, 1);
    return root;
}

const char *luar_refuse_reading(lua_State *L, const char *path) {
    bool is_limited = lua_getfield(L, LUA_REGISTRYINDEX, READ_LIMIT) != LUA_TNIL;
    lua_pop(L, 1);
    if (!is_limited) return NULL;
    if (!luar_is_in_folder(path, luar_read_root(L))) return "it is outside luar_settings.read_root";
    struct stat status;
    if (stat(path, &status) != 0 || S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)) return NULL;
    return is_called_by_host(L) ? NULL : "a scene reads pipes and devices only with luar_settings.trusted";
}

static int l_refuse_reading(lua_State *L) {
    lua_pushstring(L, luar_refuse_reading(L, luaL_checkstring(L, 1)));
    return 1;
}

static int l_read_root(lua_State *L) {
    lua_pushstring(L, luar_read_root(L));
    return 1;
}

void luar_bind_rights(lua_State *L) {
    static const luaL_Reg functions[] = {{"is_called_by_host", l_is_called_by_host},
                                         {"reserve_for_host", l_reserve_for_host},
                                         {"refuse_reading", l_refuse_reading},
                                         {"read_root", l_read_root},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
