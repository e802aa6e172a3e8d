#include "formats/models/import.h"
#include "bindings/files/model.h"
#include "bindings/rights.h"

#define IMPORT_OWNER "luar.import"

/* Where l_import keeps its results on the stack. */
enum { PATH = 1, NOTE_FILE, OWNER, MESHES, PLACEMENTS, PROPERTIES, PICTURES, OMISSIONS, UP };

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
    case LUAR_RECORD_OMISSION: lua_pushlstring(L, record->bytes, record->size); return OMISSIONS;
    case LUAR_RECORD_UP: lua_pushlstring(L, record->bytes, record->size); return UP;
    default: return 0;
    }
}

static void note_files(lua_State *L, const luar_import *import) {
    for (size_t i = 0; i < import->count; i++) {
        const luar_record *record = &import->items[i];
        if (record->kind != LUAR_RECORD_FILE || !record->bytes) continue;
        lua_pushvalue(L, NOTE_FILE);
        lua_pushlstring(L, record->bytes, record->size);
        lua_call(L, 1, 0);
    }
}

/* Calls a function with each file that Assimp looks for, even if it then fails. Gives lists of meshes,
 * placements, material properties, pictures, omissions, and at most one up axis. Each item is a record with
 * its `value`, and with `owner` counting from 1. */
static int l_import(lua_State *L) {
    const char *path = luaL_checkstring(L, PATH);
    luaL_checktype(L, NOTE_FILE, LUA_TFUNCTION);
    lua_settop(L, NOTE_FILE);
    const char *refusal = luar_refuse_reading(L, path);
    if (refusal) luar_raise(L, "cannot read %s: %s", path, refusal);
    luar_import *import = luar_new_object(L, IMPORT_OWNER, sizeof *import, 0);
    luar_error error;
    bool ok = luar_import_read(import, path, luar_read_root(L), &error);
    note_files(L, import);
    if (!ok) luar_raise(L, "%s", error.message);
    for (int list = MESHES; list <= UP; list++) lua_newtable(L);
    for (size_t i = 0; i < import->count; i++, lua_settop(L, UP)) {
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
    return UP - OWNER;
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
