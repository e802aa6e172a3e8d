#include "bindings/files/reading.h"

#include "bindings/blame.h"
#include "bindings/rights.h"

#include <errno.h>

#define CONTENTS "luar.file_contents"

typedef LUAR_ARRAY(char) contents;

static void warn_of_omissions(lua_State *L, const luar_text *text) {
    int first = lua_gettop(L) + 2;
    luaL_checkstack(L, 2 * LUAR_MAX_OMISSIONS + 2, NULL);
    lua_getglobal(L, "warn");
    lua_pushfstring(L, "%s: left out:", text->name);
    for (int i = 0; i < text->omission_count; i++) {
        const luar_omission *omission = &text->omissions[i];
        lua_pushfstring(L, "%s %s", i > 0 ? ";" : "", omission->what);
        if (omission->line > 0)
            lua_pushfstring(L, omission->count > 1 ? " (line %I and %I more)" : " (line %I)",
                            (lua_Integer)omission->line, (lua_Integer)omission->count - 1);
    }
    lua_concat(L, lua_gettop(L) - first + 1);
    lua_call(L, 1, 0);
}

void luar_read_file(lua_State *L, luar_text_reader *read, void *result) {
    const char *path = luaL_checkstring(L, 1);
    const char *refusal = luar_refuse_reading(L, path);
    FILE *file = refusal ? NULL : fopen(path, "rbe");
    if (!file) luar_raise(L, "cannot read %s: %s", path, refusal ? refusal : strerror(errno));
    luar_error error;
    luar_text text = luar_text_of(file, path, &error);
    bool ok = read(result, &text);
    luar_text_free(&text);
    (void)fclose(file);
    if (!ok) luar_raise(L, "%s", error.message);
    if (text.omission_count > 0) warn_of_omissions(L, &text);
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

void luar_bind_reading(lua_State *L) {
    luar_define_class(L, CONTENTS, NULL, (const luaL_Reg[]){{"__gc", l_free_contents}, {NULL, NULL}});
    luar_set_function(L, "read_text", l_read_text);
}
