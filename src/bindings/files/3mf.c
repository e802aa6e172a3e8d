#include "formats/3mf/3mf.h"
#include "bindings/files/model.h"
#include "bindings/files/reading.h"

#define OWNER "luar.3mf"

static int l_free(lua_State *L) {
    luar_3mf_free(luaL_checkudata(L, 1, OWNER));
    return 0;
}

static void push_meshes(lua_State *L, luar_3mf *model) {
    lua_newtable(L);
    for (size_t i = 0; i < model->meshes.count; i++) {
        luar_push_model(L, &model->meshes.items[i].mesh, lua_tostring(L, 1));
        lua_rawseti(L, -2, model->meshes.items[i].object);
    }
}

static void push_placements(lua_State *L, const luar_3mf *model) {
    lua_newtable(L);
    for (size_t i = 0; i < model->placements.count; i++) {
        const luar_3mf_placement *placement = &model->placements.items[i];
        luar_push_matrix(L, &placement->transform);
        luar_set_integer(L, "parent", placement->parent);
        luar_set_integer(L, "object", placement->object);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static void push_textures(lua_State *L, const luar_3mf *model) {
    lua_newtable(L);
    for (size_t i = 0; i < model->textures.count; i++) {
        const luar_3mf_texture *texture = &model->textures.items[i];
        lua_newtable(L);
        luar_set_string(L, "name", texture->name);
        luar_set_string(L, "wrap_u", texture->wrap_u);
        luar_set_string(L, "wrap_v", texture->wrap_v);
        luar_set_string(L, "filter", texture->filter);
        if (texture->bytes) {
            lua_pushlstring(L, texture->bytes, texture->size);
            lua_setfield(L, -2, "bytes");
        }
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static bool read_3mf(void *model, luar_text *text) { return luar_3mf_read(model, text); }

/* Gives bare meshes by the numbers of their objects, and lists of placements and textures. */
static int l_read_3mf(lua_State *L) {
    luar_3mf *model = luar_new_object(L, OWNER, sizeof *model, 0);
    luar_read_file(L, read_3mf, model);
    push_meshes(L, model);
    push_placements(L, model);
    push_textures(L, model);
    luar_3mf_free(model);
    return 3;
}

void luar_bind_3mf(lua_State *L) {
    luar_define_class(L, OWNER, NULL, (const luaL_Reg[]){{"__gc", l_free}, {NULL, NULL}});
    luar_set_function(L, "read_3mf", l_read_3mf);
}
