#include "formats/models/nff.h"
#include "bindings/files/reading.h"
#include "bindings/shapes/shape.h"

#define NFF_OWNER "luar.nff"

static int l_free(lua_State *L) {
    luar_nff_free(luaL_checkudata(L, 1, NFF_OWNER));
    return 0;
}

static void push_view(lua_State *L, const luar_nff_view *view) {
    lua_newtable(L);
    luar_set_vector(L, "from", view->from);
    luar_set_vector(L, "at", view->at);
    luar_set_vector(L, "up", view->up);
    luar_set_number(L, "angle", view->angle);
    luar_set_integer(L, "width", (lua_Integer)view->width);
    luar_set_integer(L, "height", (lua_Integer)view->height);
}

static void push_lights(lua_State *L, const luar_nff *nff) {
    lua_newtable(L);
    for (size_t i = 0; i < nff->lights.count; i++) {
        lua_newtable(L);
        luar_set_vector(L, "position", nff->lights.items[i].position);
        luar_set_vector(L, "color", nff->lights.items[i].color);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

/* Replaces the owner on top of the stack with a group, which anchors it. */
static void group_shapes(lua_State *L, const luar_nff *nff) {
    luar_compound *group = luar_new_shape(L, luar_compound_size(nff->shapes.count), LUAR_ANCHOR_CONTENTS);
    group->shape.kind = LUAR_SHAPE_GROUP;
    group->count = nff->shapes.count;
    for (size_t i = 0; i < group->count; i++) group->members[i] = nff->shapes.items[i];
    lua_insert(L, -2);
    lua_setiuservalue(L, -2, LUAR_ANCHOR_CONTENTS);
    luar_finish_shape(L, lua_tostring(L, 1));
}

static bool read_nff(void *nff, luar_text *text) { return luar_nff_read(nff, text); }

/* Gives the shapes as a group, the lights, the background and the view, if there is one. */
static int l_read_nff(lua_State *L) {
    luar_nff *nff = luar_new_object(L, NFF_OWNER, sizeof *nff, 0);
    luar_read_file(L, read_nff, nff);
    group_shapes(L, nff);
    push_lights(L, nff);
    luar_push_vec3(L, nff->background);
    if (nff->view.angle == 0) return 3;
    push_view(L, &nff->view);
    return 4;
}

void luar_bind_nff(lua_State *L) {
    luar_define_class(L, NFF_OWNER, NULL, (const luaL_Reg[]){{"__gc", l_free}, {NULL, NULL}});
    luar_set_function(L, "read_nff", l_read_nff);
}
