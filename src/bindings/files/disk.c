/* What Lua's own `io` and `os` cannot do with a file. */
#include "bindings/blame.h"
#include "bindings/files/reading.h"
#include "formats/output.h"
#include "os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <libdeflate.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* A string that changes whenever the file does, and is empty while there is none. */
static int l_file_stamp(lua_State *L) {
    struct stat status;
    if (stat(luaL_checkstring(L, 1), &status) != 0) return lua_pushliteral(L, ""), 1;
    struct timespec changed = luar_os_change_time(&status);
    lua_pushfstring(L, "%I %I %I.%I", (lua_Integer)status.st_ino, (lua_Integer)status.st_size,
                    (lua_Integer)changed.tv_sec, (lua_Integer)changed.tv_nsec);
    return 1;
}

/* For the user alone, unless the second argument is true. It is no failure if the folder is there. */
static int l_make_folder(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    mode_t mode = lua_toboolean(L, 2) ? S_IRWXU | S_IRWXG | S_IRWXO : S_IRWXU;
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
    int results = luaL_fileresult(L, descriptor >= 0 && luar_os_sync(descriptor), path);
    if (descriptor >= 0) close(descriptor);
    return results;
}

/* Takes a path, the bytes, and whether they must be on the disk before they replace the file. */
static int l_write_file(lua_State *L) {
    size_t size = 0;
    const char *path = luaL_checkstring(L, 1), *bytes = luaL_checklstring(L, 2, &size);
    luar_output output;
    luar_error error;
    if (!luar_output_open(&output, path, &error)) luar_raise(L, "%s", error.message);
    luar_output_append(&output, bytes, size);
    if (lua_toboolean(L, 3) && !output.failure && !luar_os_sync(output.descriptor)) output.failure = errno;
    if (!luar_output_close(&output, &error)) luar_raise(L, "%s", error.message);
    return 0;
}

static bool append_file(luar_output *output, FILE *file) {
    char bytes[1 << 16];
    for (size_t count = 0; !output->failure && (count = fread(bytes, 1, sizeof bytes, file)) > 0;)
        luar_output_append(output, bytes, count);
    return !ferror(file);
}

static bool copy_to(void *path, luar_text *text) {
    luar_output output;
    if (!luar_output_open(&output, path, text->error)) return false;
    if (!append_file(&output, text->file)) output.failure = EIO;
    return luar_output_close(&output, text->error);
}

/* Takes the source and the destination, which is written whole or not at all. */
static int l_copy_file(lua_State *L) {
    luar_read_file(L, copy_to, (void *)luaL_checkstring(L, 2));
    return 0;
}

static bool sum_file(void *checksum, luar_text *text) {
    char bytes[1 << 16];
    for (size_t count = 0; (count = fread(bytes, 1, sizeof bytes, text->file)) > 0;)
        *(uint32_t *)checksum = libdeflate_crc32(*(uint32_t *)checksum, bytes, count);
    return !ferror(text->file) || luar_text_fail(text, "it cannot be read");
}

static int l_file_checksum(lua_State *L) {
    uint32_t checksum = 0;
    luar_read_file(L, sum_file, &checksum);
    lua_pushinteger(L, checksum);
    return 1;
}

static int l_check_output_path(lua_State *L) {
    luar_error error;
    if (!luar_output_check(luaL_checkstring(L, 1), &error)) luar_raise(L, "%s", error.message);
    return 0;
}

void luar_bind_disk(lua_State *L) {
    static const luaL_Reg functions[] = {{"file_stamp", l_file_stamp},
                                         {"file_checksum", l_file_checksum},
                                         {"make_folder", l_make_folder},
                                         {"lock_file", l_lock_file},
                                         {"sync", l_sync},
                                         {"write_file", l_write_file},
                                         {"copy_file", l_copy_file},
                                         {"check_output_path", l_check_output_path},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
