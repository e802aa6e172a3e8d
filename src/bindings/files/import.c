#include "formats/models/import.h"
#include "bindings/files/model.h"
#include "bindings/rights.h"

#define IMPORT_OWNER "luar.import"

/* Where l_import keeps its results on the stack. */
enum { PATH = 1, OWNER, MESHES, PLACEMENTS, PROPERTIES, PICTURES };

static int l_free(lua_State *L) {
    luar_import_free(luaL_checkudata(L, 1, IMPORT_OWNER));
    return 0;
}

static void push_numbers(lua_State *L, const luar_record *record) {
    lua_newtable(L);
    for (size_t i = 0; i < record->size / sizeof(double); i++) {
        lua_pushnumber(L, ((const double *)record->bytes)[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static void push_mesh(lua_State *L, luar_import *import, size_t first) {
    luar_mesh *mesh = luar_new_mesh(L)->mesh; /* to own the arrays meanwhile */
    luar_error error;
    if (!luar_import_take_mesh(import, first, mesh, &error))
        luar_raise(L, "%s: %s", lua_tostring(L, PATH), error.message);
    luar_push_model(L, mesh, lua_tostring(L, PATH));
    lua_remove(L, -2);
}

/* Pushes what a record holds, and gives the list that it belongs in; or 0 for one that is part of a mesh. */
static int push_value(lua_State *L, luar_import *import, size_t index) {
    const luar_record *record = &import->items[index];
    switch (record->kind) {
    case LUAR_RECORD_POSITIONS: push_mesh(L, import, index); return MESHES;
    case LUAR_RECORD_PLACEMENT: push_numbers(L, record); return PLACEMENTS;
    case LUAR_RECORD_NUMBERS: push_numbers(L, record); return PROPERTIES;
    case LUAR_RECORD_TEXT: lua_pushlstring(L, record->bytes, record->size); return PROPERTIES;
    case LUAR_RECORD_PICTURE: lua_pushlstring(L, record->bytes, record->size); return PICTURES;
    default: return 0;
    }
}

/* Gives lists of meshes, placements, material properties and pictures. Each item is a record with its
 * `value`, and with `owner` counting from 1. */
static int l_import(lua_State *L) {
    const char *path = luaL_checkstring(L, PATH);
    lua_settop(L, PATH);
    const char *refusal = luar_refuse_reading(L, path);
    if (refusal) luar_raise(L, "cannot read %s: %s", path, refusal);
    luar_import *import = luar_new_object(L, IMPORT_OWNER, sizeof *import, 0);
    luar_error error;
    if (!luar_import_read(import, path, luar_read_root(L), &error)) luar_raise(L, "%s", error.message);
    for (int list = MESHES; list <= PICTURES; list++) lua_newtable(L);
    for (size_t i = 0; i < import->count; i++, lua_settop(L, PICTURES)) {
        lua_newtable(L);
        int list = push_value(L, import, i);
        if (!list) continue;
        lua_setfield(L, -2, "value");
        luar_set_string(L, "key", import->items[i].key);
        luar_set_integer(L, "owner", (lua_Integer)import->items[i].owner + 1);
        luar_set_integer(L, "usage", import->items[i].usage);
        lua_rawseti(L, list, (lua_Integer)lua_rawlen(L, list) + 1);
    }
    luar_import_free(import);
    return PICTURES - OWNER;
}

static int l_can_import(lua_State *L) {
    luar_error error = {0};
    lua_pushboolean(L, luar_import_knows(luaL_checkstring(L, 1), &error));
    lua_pushstring(L, error.message[0] ? error.message : NULL);
    return 2;
}

void luar_bind_import(lua_State *L) {
    static const luaL_Reg functions[] = {{"import", l_import}, {"can_import", l_can_import}, {NULL, NULL}};
    luar_define_class(L, IMPORT_OWNER, NULL, (const luaL_Reg[]){{"__gc", l_free}, {NULL, NULL}});
    luaL_setfuncs(L, functions, 0);
}
