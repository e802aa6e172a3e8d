#include "bindings/reading.h"

#include "bindings/blame.h"
#include "formats/output.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#define CONTENTS "luar.file_contents"
#define FOLDER "luar.open_folder"

typedef LUAR_ARRAY(char) contents;

void luar_read_file(lua_State *L, luar_text_reader *read, void *result) {
    const char *path = luaL_checkstring(L, 1);
    FILE *file = fopen(path, "rbe");
    if (!file) luar_raise(L, "cannot read %s: %s", path, strerror(errno));
    luar_error error;
    luar_text text = luar_text_of(file, path, &error);
    bool ok = read(result, &text);
    long size = ftell(file);
    luar_text_free(&text);
    (void)fclose(file);
    if (!ok) luar_raise(L, "%s", error.message);
    luar_count_memory(L, size > 0 ? 2 * (size_t)size : 0); /* roughly what shapes and their trees take */
}

static bool append(contents *to, const char *bytes, size_t count) {
    if (!LUAR_RESERVE(*to, count + 1)) return false;
    memcpy(to->items + to->count, bytes, count);
    to->count += count;
    return true;
}

static bool copy_lines(void *result, luar_text *text) {
    while (luar_text_next_line(text)) {
        luar_word line = text_rest_of_line(text);
        if (!append(result, line.start, line.length) || !append(result, "\n", 1))
            luar_text_out_of_memory(text);
    }
    return !text->failed;
}

static int l_free_contents(lua_State *L) {
    contents *held = luaL_checkudata(L, 1, CONTENTS);
    luar_free(held->items);
    *held = (contents){0};
    return 0;
}

/* A text file as UTF-8, each line trimmed and ending with "\n". */
static int l_read_text(lua_State *L) {
    contents *held = luar_new_object(L, CONTENTS, sizeof *held, 0);
    luar_read_file(L, copy_lines, held);
    lua_pushlstring(L, held->items, held->count);
    return 1;
}

/* Takes a path, the bytes, and whether they must be on the disk before they replace the file. */
static int l_write_file(lua_State *L) {
    size_t size = 0;
    const char *path = luaL_checkstring(L, 1), *bytes = luaL_checklstring(L, 2, &size);
    luar_output output;
    luar_error error;
    if (!luar_output_open(&output, path, &error)) luar_raise(L, "%s", error.message);
    luar_output_append(&output, bytes, size);
    if (lua_toboolean(L, 3) && !output.failure && fsync(output.descriptor) != 0) output.failure = errno;
    if (!luar_output_close(&output, &error)) luar_raise(L, "%s", error.message);
    return 0;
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
    DIR **entries = (DIR **)luaL_checkudata(L, 1, FOLDER);
    if (*entries) closedir(*entries);
    *entries = NULL;
    return 0;
}

/* The names in a folder, in no order. One that cannot be read has none. */
static int l_list_folder(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    DIR **entries = (DIR **)luar_new_object(L, FOLDER, sizeof(DIR *), 0);
    lua_toclose(L, -1);
    *entries = opendir(path);
    lua_newtable(L);
    lua_Integer count = 0;
    for (const struct dirent *entry; *entries && (entry = readdir(*entries));) {
        lua_pushstring(L, entry->d_name);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

void luar_bind_reading(lua_State *L) {
    static const luaL_Reg functions[] = {{"read_text", l_read_text},
                                         {"write_file", l_write_file},
                                         {"find_entry", l_find_entry},
                                         {"list_folder", l_list_folder},
                                         {NULL, NULL}};
    luar_define_class(L, CONTENTS, NULL, (const luaL_Reg[]){{"__gc", l_free_contents}, {NULL, NULL}});
    luar_define_class(L, FOLDER, NULL, (const luaL_Reg[]){{"__close", l_close_folder}, {NULL, NULL}});
    luaL_setfuncs(L, functions, 0);
}
