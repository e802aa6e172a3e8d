#include "formats/models/obj.h"
#include "bindings/files/model.h"
#include "bindings/files/reading.h"

#define OBJ_OWNER "luar.obj"

static int l_free(lua_State *L) {
    luar_obj_free(luaL_checkudata(L, 1, OBJ_OWNER));
    return 0;
}

static void push_keys(lua_State *L, const luar_key_set *set) {
    lua_newtable(L);
    for (size_t i = 0, length = 0; i < set->ends.count; i++) {
        const char *key = luar_key_set_get(set, i, &length);
        lua_pushlstring(L, key, length);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static bool read_obj(void *obj, luar_text *text) { return luar_obj_read(obj, text); }

/* Gives the bare model, its parts' material names, and its libraries. */
static int l_read_obj(lua_State *L) {
    luar_obj *obj = luar_new_object(L, OBJ_OWNER, sizeof *obj, 0);
    luar_read_file(L, read_obj, obj);
    luar_push_model(L, &obj->mesh, lua_tostring(L, 1));
    push_keys(L, &obj->part_names);
    push_keys(L, &obj->libraries);
    return 3;
}

void luar_bind_obj(lua_State *L) {
    luar_define_class(L, OBJ_OWNER, NULL, (const luaL_Reg[]){{"__gc", l_free}, {NULL, NULL}});
    luar_set_function(L, "read_obj", l_read_obj);
}
