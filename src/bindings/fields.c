#include "bindings/values.h"

#include <string.h>

static void check_one_table(lua_State *L, const char *what) {
    if (lua_gettop(L) == 0) lua_newtable(L);
    if (!lua_istable(L, 1)) luar_raise_wrong_value(L, what, "its argument", "a table", 1);
    if (lua_gettop(L) > 1) luar_raise(L, "%s: takes one table, got %d arguments", what, lua_gettop(L));
}

static bool is_known_key(lua_State *L, int key, const luar_field_rule *rules, size_t list_length) {
    if (lua_type(L, key) != LUA_TSTRING)
        return lua_isinteger(L, key) && (lua_Unsigned)lua_tointeger(L, key) - 1 < list_length;
    const char *name = lua_tostring(L, key);
    while (rules->name && strcmp(rules->name, name) != 0) rules++;
    return rules->name != NULL;
}

static void check_keys(lua_State *L, const char *what, const luar_field_rule *rules, size_t list_length) {
    for (lua_pushnil(L); lua_next(L, 1); lua_settop(L, 2)) {
        if (is_known_key(L, 2, rules, list_length)) continue;
        if (list_length > 0 && lua_isinteger(L, 2))
            luar_raise(L, "%s: the list has a gap before item %I", what, lua_tointeger(L, 2));
        const char *names[LUAR_MAX_FIELDS + 1] = {NULL};
        for (int i = 0; i < LUAR_MAX_FIELDS && rules[i].name; i++) names[i] = rules[i].name;
        luar_raise_unknown_field(L, what, 2, names);
    }
}

static void read_values(lua_State *L, const char *what, const luar_field_rule *rules) {
    for (; rules->name; rules++) {
        if (lua_getfield(L, 1, rules->name) != LUA_TNIL || rules->required)
            luar_check(L, 2, what, rules->name, rules->read, rules->out);
        lua_settop(L, 1);
    }
}

void luar_read_fields(lua_State *L, const char *what, const luar_field_rule *rules) {
    check_one_table(L, what);
    check_keys(L, what, rules, 0);
    read_values(L, what, rules);
}

size_t luar_read_list_and_fields(lua_State *L, const char *what, const luar_field_rule *rules) {
    check_one_table(L, what);
    size_t length = lua_rawlen(L, 1);
    check_keys(L, what, rules, length);
    read_values(L, what, rules);
    return length;
}
