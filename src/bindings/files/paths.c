#include "bindings/files/paths.h"
#include "bindings/blame.h"
#include "bindings/rights.h"
#include "formats/folder.h"
#include "os/os.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define SCENE_FOLDER "luar.folder" /* in the registry */
#define OPEN_FOLDER "luar.open_folder"

const char *luar_check_path(lua_State *L, int index, const char *what) {
    const char *path = lua_type(L, index) == LUA_TSTRING ? lua_tostring(L, index) : "";
    if (!*path || strlen(path) != lua_rawlen(L, index))
        luar_raise_wrong_value(L, what, "the path", "a file's name", index);
    bool relative = lua_getfield(L, LUA_REGISTRYINDEX, SCENE_FOLDER) == LUA_TSTRING && path[0] != '/';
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
    lua_getfield(L, LUA_REGISTRYINDEX, SCENE_FOLDER);
    lua_pushvalue(L, 1);
    lua_setfield(L, LUA_REGISTRYINDEX, SCENE_FOLDER);
    return 1;
}

/* What is outside the read root is not found. */
static int l_real_path(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    char real[PATH_MAX];
    if (!luar_is_in_folder(path, luar_read_root(L))) return luaL_pushfail(L), 1;
    if (!realpath(path, real)) return luaL_fileresult(L, 0, path);
    lua_pushstring(L, real);
    return 1;
}

/* Takes a folder and a name. Gives the path of the entry with that name, or else with that name in another
 * letter case, and whether it is an ordinary file; or nothing. */
static int l_find_entry(lua_State *L) {
    const char *folder = luaL_checkstring(L, 1), *name = luaL_checkstring(L, 2);
    struct stat status;
    if (stat(lua_pushfstring(L, "%s/%s", folder, name), &status) != 0) {
        char found[NAME_MAX + 1] = "";
        DIR *entries = opendir(folder);
        if (!entries) return 0;
        for (const struct dirent *entry; (entry = readdir(entries));)
            if (strcasecmp(entry->d_name, name) == 0 && strcmp(entry->d_name, found) > 0)
                (void)snprintf(found, sizeof found, "%s", entry->d_name);
        closedir(entries);
        if (!*found || stat(lua_pushfstring(L, "%s/%s", folder, found), &status) != 0) return 0;
    }
    lua_pushboolean(L, S_ISREG(status.st_mode));
    return 2;
}

static int l_close_folder(lua_State *L) {
    DIR **entries = (DIR **)luaL_checkudata(L, 1, OPEN_FOLDER);
    if (*entries) closedir(*entries);
    *entries = NULL;
    return 0;
}

/* The names in a folder, in no order. One that cannot be read has none. */
static int l_list_folder(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    DIR **entries = (DIR **)luar_new_object(L, OPEN_FOLDER, sizeof(DIR *), 0);
    lua_toclose(L, -1);
    *entries = luar_refuse_reading(L, path) ? NULL : opendir(path);
    lua_newtable(L);
    lua_Integer count = 0;
    for (const struct dirent *entry; *entries && (entry = readdir(*entries));) {
        lua_pushstring(L, entry->d_name);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

static int l_program_path(lua_State *L) {
    char path[PATH_MAX];
    if (!luar_os_program_path(path)) return luaL_fileresult(L, 0, "the program's own file");
    lua_pushstring(L, path);
    return 1;
}

void luar_bind_paths(lua_State *L) {
    static const luaL_Reg functions[] = {{"resolve", l_resolve},
                                         {"swap_folder", l_swap_folder},
                                         {"real_path", l_real_path},
                                         {"find_entry", l_find_entry},
                                         {"list_folder", l_list_folder},
                                         {"program_path", l_program_path},
                                         {NULL, NULL}};
    luar_define_class(L, OPEN_FOLDER, NULL, (const luaL_Reg[]){{"__close", l_close_folder}, {NULL, NULL}});
    luaL_setfuncs(L, functions, 0);
}
