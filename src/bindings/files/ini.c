#include "formats/ini.h"
#include "bindings/blame.h"

static void append_entry(void *context, int line, const char *section, const char *key, const char *value) {
    lua_State *L = context;
    lua_createtable(L, 0, 4);
    luar_set_integer(L, "line", line);
    luar_set_string(L, "section", section);
    luar_set_string(L, "key", key);
    luar_set_string(L, "value", value);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

static int l_parse_ini(lua_State *L) {
    const char *text = luaL_checkstring(L, 1), *name = luaL_checkstring(L, 2);
    lua_newtable(L);
    luar_error error;
    if (!luar_ini_parse(text, name, append_entry, L, &error)) luar_raise(L, "%s", error.message);
    return 1;
}

void luar_bind_ini(lua_State *L) { luar_set_function(L, "parse_ini", l_parse_ini); }
