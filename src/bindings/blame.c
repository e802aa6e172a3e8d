#include "bindings/blame.h"
#include "bindings/spelling.h"

#include <stdarg.h>
#include <string.h>

#define LIBRARY_SOURCE "luar.library_source" /* in the registry: how the library's chunk names begin */

enum { LONGEST_SHOWN = 40, SHOWN_ITEMS = 4 };

bool luar_is_users_code(lua_State *L, lua_Debug *frame) {
    lua_getinfo(L, "Sl", frame);
    lua_getfield(L, LUA_REGISTRYINDEX, LIBRARY_SOURCE);
    const char *library = lua_tostring(L, -1);
    bool in_library = library && strncmp(frame->source, library, strlen(library)) == 0;
    lua_pop(L, 1);
    return frame->currentline > 0 && !in_library;
}

void luar_push_users_line(lua_State *L) {
    lua_Debug frame;
    for (int level = 0; lua_getstack(L, level, &frame); level++) {
        if (luar_is_users_code(L, &frame)) {
            lua_pushfstring(L, "%s:%d: ", frame.short_src, frame.currentline);
            return;
        }
    }
    lua_pushliteral(L, "");
}

void luar_raise(lua_State *L, const char *format, ...) {
    luar_push_users_line(L);
    va_list arguments;
    va_start(arguments, format);
    lua_pushvfstring(L, format, arguments);
    va_end(arguments);
    lua_concat(L, 2);
    lua_error(L);
    __builtin_unreachable();
}

void luar_raise_as_is(lua_State *L, const char *message) {
    lua_pushstring(L, message);
    lua_error(L);
    __builtin_unreachable();
}

static const char *push_scalar_description(lua_State *L, int index) {
    switch (lua_type(L, index)) {
    case LUA_TNONE:
    case LUA_TNIL: return lua_pushliteral(L, "nothing");
    case LUA_TNUMBER:
        if (__builtin_isnan(lua_tonumber(L, index))) return lua_pushliteral(L, "NaN");
        return luaL_tolstring(L, index, NULL);
    case LUA_TBOOLEAN: return luaL_tolstring(L, index, NULL);
    case LUA_TSTRING:
        if (lua_rawlen(L, index) > LONGEST_SHOWN) return lua_pushliteral(L, "a long string");
        return lua_pushfstring(L, "'%s'", lua_tostring(L, index));
    default:
        if (luaL_getmetafield(L, index, "__name") == LUA_TNIL) lua_pushstring(L, luaL_typename(L, index));
        lua_pushfstring(L, "a %s", lua_tostring(L, -1));
        lua_remove(L, -2);
        return lua_tostring(L, -1);
    }
}

/* Short lists and vectors are spelt out, since the fault is usually in one item. */
static const char *push_description(lua_State *L, int index) {
    if (!lua_istable(L, index)) return push_scalar_description(L, index);
    int count = lua_rawlen(L, index) > SHOWN_ITEMS ? SHOWN_ITEMS + 1 : (int)lua_rawlen(L, index);
    bool named = count == 0 && lua_getfield(L, index, "x") == LUA_TNUMBER;
    if (!named && (count == 0 || luaL_getmetafield(L, index, "__name") != LUA_TNIL))
        return push_scalar_description(L, index);
    lua_pushliteral(L, "{");
    for (int i = 0; i < (named ? 3 : count); i++) {
        lua_pushstring(L, i > 0 ? ", " : "");
        if (named)
            lua_getfield(L, index, (const char *const[]){"x", "y", "z"}[i]);
        else
            lua_rawgeti(L, index, i + 1);
        if (i < SHOWN_ITEMS)
            push_scalar_description(L, lua_gettop(L));
        else
            lua_pushliteral(L, "...");
        lua_remove(L, -2);
        lua_concat(L, 3);
    }
    return lua_pushfstring(L, "%s}", lua_tostring(L, -1));
}

void luar_raise_wrong_value(lua_State *L, const char *what, const char *name, const char *expected,
                            int index) {
    const char *got = push_description(L, lua_absindex(L, index));
    luar_raise(L, "%s: %s must be %s, got %s", what, name, expected, got);
}

/* Pushes the name nearest to `word`, or else all of them, as the end of a sentence. */
static const char *push_advice(lua_State *L, const char *word, const char *const *names) {
    const char *nearest = luar_nearest_name(word, names);
    if (nearest) return lua_pushfstring(L, "; did you mean '%s'?", nearest);
    lua_pushstring(L, *names ? "; the fields are " : "; it takes none");
    for (const char *const *name = names; *name; name++) {
        lua_pushfstring(L, name == names ? "%s" : ", %s", *name);
        lua_concat(L, 2);
    }
    return lua_tostring(L, -1);
}

void luar_raise_unknown_field(lua_State *L, const char *what, int key, const char *const *names) {
    key = lua_absindex(L, key);
    if (lua_type(L, key) != LUA_TSTRING)
        luar_raise(L, "%s: item %s has no name%s", what, push_scalar_description(L, key),
                   push_advice(L, "", names));
    const char *word = lua_tostring(L, key);
    luar_raise(L, "%s: unknown field '%s'%s", what, word, push_advice(L, word, names));
}

static int l_set_library_source(lua_State *L) {
    lua_pushstring(L, luaL_checkstring(L, 1));
    lua_setfield(L, LUA_REGISTRYINDEX, LIBRARY_SOURCE);
    return 0;
}

static int l_users_line(lua_State *L) {
    luar_push_users_line(L);
    return 1;
}

static int l_raise_wrong_value(lua_State *L) {
    lua_settop(L, 4);
    luar_raise_wrong_value(L, luaL_checkstring(L, 1), luaL_checkstring(L, 2), luaL_checkstring(L, 3), 4);
}

static int l_raise_unknown_field(lua_State *L) {
    const char *names[LUAR_MAX_FIELDS + 1] = {NULL};
    for (int i = 0; i < LUAR_MAX_FIELDS && i + 3 <= lua_gettop(L); i++) names[i] = luaL_checkstring(L, i + 3);
    luar_raise_unknown_field(L, luaL_checkstring(L, 1), 2, names);
}

static int finish_call(lua_State *L, int status, lua_KContext context) {
    (void)status, (void)context;
    return lua_gettop(L);
}

static int call_upvalue(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_callk(L, lua_gettop(L) - 1, LUA_MULTRET, 0, finish_call);
    return lua_gettop(L);
}

/* `return luar.scene{ ... }` drops the caller's frame, and its line, unless what it calls is C. */
static int l_public(lua_State *L) {
    lua_settop(L, 1);
    lua_pushcclosure(L, call_upvalue, 1);
    return 1;
}

void luar_bind_blame(lua_State *L) {
    static const luaL_Reg functions[] = {{"set_library_source", l_set_library_source},
                                         {"users_line", l_users_line},
                                         {"raise_wrong_value", l_raise_wrong_value},
                                         {"raise_unknown_field", l_raise_unknown_field},
                                         {"public", l_public},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
