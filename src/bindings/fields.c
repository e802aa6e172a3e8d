#include "bindings/values.h"

#include <string.h>

static void check_one_table(lua_State *L, const char *what) {
    if (lua_gettop(L) == 0) lua_newtable(L);
    if (!lua_istable(L, 1)) luar_raise_wrong_value(L, what, "its argument", "a table", 1);
    if (lua_gettop(L) > 1) luar_raise(L, "%s: takes one table, got %d arguments", what, lua_gettop(L));
}

/* Gives the rule that ends the list when none has the name. */
static const luar_field_rule *find_rule(const luar_field_rule *rules, const char *name) {
    while (rules->name && (rules->name[0] != name[0] || strcmp(rules->name, name) != 0)) rules++;
    return rules;
}

static bool is_known_key(lua_State *L, int key, const luar_field_rule *rules, size_t list_length) {
    if (lua_type(L, key) != LUA_TSTRING)
        return lua_isinteger(L, key) && (lua_Unsigned)lua_tointeger(L, key) - 1 < list_length;
    return find_rule(rules, lua_tostring(L, key))->name != NULL;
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

/* One pass reads a table that inherits nothing and has nothing wrong. Gives false for any other. */
static bool read_quickly(lua_State *L, const luar_field_rule *rules) {
    if (lua_getmetatable(L, 1)) return false;
    int missing = 0;
    for (const luar_field_rule *rule = rules; rule->name; rule++) missing += rule->required;
    for (lua_pushnil(L); lua_next(L, 1); lua_settop(L, 2)) {
        if (lua_type(L, 2) != LUA_TSTRING) return false;
        const luar_field_rule *rule = find_rule(rules, lua_tostring(L, 2));
        if (!rule->name || rule->read(L, 3, rule->out)) return false;
        missing -= rule->required;
    }
    return missing == 0;
}

void luar_read_fields(lua_State *L, const char *what, const luar_field_rule *rules) {
    check_one_table(L, what);
    if (read_quickly(L, rules)) return;
    lua_settop(L, 1);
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
