/* PLY and STL files, which hold one bare mesh. */
#include "bindings/files/model.h"
#include "bindings/files/reading.h"
#include "formats/models/ply.h"
#include "formats/models/stl.h"

#define PLY_OWNER "luar.ply"

static int l_free(lua_State *L) {
    luar_mesh_free(&((luar_ply *)luaL_checkudata(L, 1, PLY_OWNER))->mesh);
    return 0;
}

static bool read_ply(void *ply, luar_text *text) { return luar_ply_read(ply, text); }
static bool read_stl(void *mesh, luar_text *text) { return luar_stl_read(mesh, text); }

/* Gives the bare model, and the name of its texture if it has one. */
static int l_read_ply(lua_State *L) {
    luar_ply *ply = luar_new_object(L, PLY_OWNER, sizeof *ply, 0);
    luar_read_file(L, read_ply, ply);
    luar_push_model(L, &ply->mesh, lua_tostring(L, 1));
    if (!*ply->texture) return 1;
    lua_pushstring(L, ply->texture);
    return 2;
}

static int l_read_stl(lua_State *L) {
    luar_read_file(L, read_stl, luar_new_mesh(L)->mesh);
    return luar_finish_shape(L, lua_tostring(L, 1));
}

void luar_bind_ply_stl(lua_State *L) {
    static const luaL_Reg functions[] = {{"read_ply", l_read_ply}, {"read_stl", l_read_stl}, {NULL, NULL}};
    luar_define_class(L, PLY_OWNER, NULL, (const luaL_Reg[]){{"__gc", l_free}, {NULL, NULL}});
    luaL_setfuncs(L, functions, 0);
}
