/* JSON as Lua values, through Jansson. */
#include "bindings/blame.h"
#include "formats/shared_library.h"

#include <jansson.h>
#include <math.h>

#define JSON_OWNER "luar.json"

static const luar_library JANSSON = {
    "Jansson", LUAR_PACKAGE("libjansson-dev", "jansson"), {LUAR_SONAME("libjansson", "4")}};

typedef struct document {
    json_t *root;
    LUAR_IMPORTED(json_loadb);
    LUAR_IMPORTED(json_delete);
    LUAR_IMPORTED(json_array_size);
    LUAR_IMPORTED(json_array_get);
    LUAR_IMPORTED(json_object_size);
    LUAR_IMPORTED(json_object_iter);
    LUAR_IMPORTED(json_object_iter_next);
    LUAR_IMPORTED(json_object_iter_key);
    LUAR_IMPORTED(json_object_iter_value);
    LUAR_IMPORTED(json_string_value);
    LUAR_IMPORTED(json_string_length);
    LUAR_IMPORTED(json_number_value);
} document;

static bool import(document *d, luar_error *error) {
#define IMPORT(function) LUAR_IMPORT(&JANSSON, d, function, error)
    return IMPORT(json_loadb) && IMPORT(json_delete) && IMPORT(json_array_size) && IMPORT(json_array_get) &&
           IMPORT(json_object_size) && IMPORT(json_object_iter) && IMPORT(json_object_iter_next) &&
           IMPORT(json_object_iter_key) && IMPORT(json_object_iter_value) && IMPORT(json_string_value) &&
           IMPORT(json_string_length) && IMPORT(json_number_value);
}

static int l_free(lua_State *L) {
    document *d = luaL_checkudata(L, 1, JSON_OWNER);
    if (d->root) d->json_delete(d->root);
    d->root = NULL;
    return 0;
}

static void push_number(lua_State *L, double number) {
    if (fabs(number) <= 0x1p53 && number == floor(number))
        lua_pushinteger(L, (lua_Integer)number);
    else
        lua_pushnumber(L, number);
}

/* Jansson limits the depth. */
static void push_value(lua_State *L, const document *d, json_t *value) {
    luaL_checkstack(L, 3, NULL);
    switch (json_typeof(value)) {
    case JSON_OBJECT:
        lua_createtable(L, 0, (int)d->json_object_size(value));
        for (void *at = d->json_object_iter(value); at; at = d->json_object_iter_next(value, at)) {
            json_t *member = d->json_object_iter_value(at);
            if (json_is_null(member)) continue;
            push_value(L, d, member);
            lua_setfield(L, -2, d->json_object_iter_key(at));
        }
        break;
    case JSON_ARRAY:
        lua_createtable(L, (int)d->json_array_size(value), 0);
        for (size_t i = 0; i < d->json_array_size(value); i++) {
            push_value(L, d, d->json_array_get(value, i));
            lua_rawseti(L, -2, (lua_Integer)i + 1);
        }
        break;
    case JSON_STRING: lua_pushlstring(L, d->json_string_value(value), d->json_string_length(value)); break;
    case JSON_INTEGER:
    case JSON_REAL: push_number(L, d->json_number_value(value)); break;
    default: lua_pushboolean(L, json_is_true(value));
    }
}

/* Gives a table, or nil, the cause, and the line if it has one. Whole numbers are integers. A null is left
 * out of an object, and is false in an array. */
static int l_parse_json(lua_State *L) {
    size_t size = 0;
    const char *text = luaL_checklstring(L, 1, &size);
    document *d = luar_new_object(L, JSON_OWNER, sizeof *d, 0);
    lua_toclose(L, -1);
    luar_error error;
    if (!import(d, &error)) return luar_push_failure(L, &error);
    json_error_t fault;
    d->root = d->json_loadb(text, size, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &fault);
    if (d->root) {
        push_value(L, d, d->root);
        return 1;
    }
    if (!fault.text[0]) luar_raise(L, "out of memory");
    lua_pushnil(L);
    lua_pushstring(L, fault.text);
    lua_pushinteger(L, fault.line);
    return 3;
}

void luar_bind_json(lua_State *L) {
    luar_define_class(L, JSON_OWNER, NULL,
                      (const luaL_Reg[]){{"__close", l_free}, {"__gc", l_free}, {NULL, NULL}});
    luar_set_function(L, "parse_json", l_parse_json);
}
