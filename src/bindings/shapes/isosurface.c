#include "shapes/isosurface/isosurface.h"
#include "bindings/functions/voxel_grid.h"
#include "bindings/shapes/shape.h"
#include "bindings/system.h"

#define OCCUPANCY "luar.occupancy"

enum { ANCHOR_GRID = LUAR_ANCHOR_CONTENTS + 1 };

static const char *read_grid(lua_State *L, int index, void *out) {
    *(const luar_voxel_grid **)out = luar_test_voxel_grid(L, index);
    return *(const luar_voxel_grid **)out ? NULL : "a grid, from luar.grid or luar.load_grid";
}

static int l_isosurface(lua_State *L) {
    const char *what = "luar.isosurface";
    const luar_voxel_grid *grid = NULL;
    double level = 0;
    luar_read_fields(L, what,
                     (const luar_field_rule[]){{"grid", read_grid, (void *)&grid, true},
                                               {"level", luar_read_number, &level, true},
                                               LUAR_MATERIAL_RULE,
                                               {0}});
    luar_effort effort = luar_default_effort(L);
    luar_isosurface *surface = luar_new_shape(L, sizeof *surface, ANCHOR_GRID);
    *surface = (luar_isosurface){
        {.kind = LUAR_SHAPE_ISOSURFACE, .material = luar_take_material(L)}, grid, (float)level, NULL};
    lua_getfield(L, 1, "grid");
    if (lua_touserdata(L, -1) != grid) luar_raise(L, "%s: grid changed while it was read", what);
    lua_setiuservalue(L, -2, ANCHOR_GRID);
    surface->occupancy = luar_new_object(L, OCCUPANCY, sizeof *surface->occupancy, 0);
    lua_setiuservalue(L, -2, LUAR_ANCHOR_CONTENTS);
    luar_error error;
    if (!luar_find_occupancy(surface, effort, &error)) luar_raise(L, "%s: %s", what, error.message);
    return luar_finish_shape(L, what);
}

static int l_free(lua_State *L) {
    luar_occupancy_free(luaL_checkudata(L, 1, OCCUPANCY));
    return 0;
}

void luar_bind_isosurface(lua_State *L) {
    luar_define_class(L, OCCUPANCY, NULL, (const luaL_Reg[]){{"__gc", l_free}, {NULL, NULL}});
    luar_set_function(L, "isosurface", l_isosurface);
}
