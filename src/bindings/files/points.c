#include "formats/points/points.h"
#include "bindings/files/reading.h"
#include "bindings/shapes/bulk.h"

typedef struct request {
    const char *axes[3];
    luar_vec3 scale;
    luar_sphere_set *sphere_set;
} request;

static bool read_points(void *data, luar_text *text) {
    const request *r = data;
    return luar_points_read(r->sphere_set, text, r->axes, r->scale);
}

static int l_read_points(lua_State *L) {
    request r = {.scale = vec3(luaL_checknumber(L, 2), luaL_checknumber(L, 3), luaL_checknumber(L, 4))};
    for (int i = 0; i < 3; i++) r.axes[i] = luaL_optstring(L, 5 + i, NULL);
    luaL_argcheck(L, !r.axes[0] == !r.axes[1], 6, "x and y go together");
    r.sphere_set = luar_new_sphere_set(L)->sphere_set;
    luar_read_file(L, read_points, &r);
    return luar_finish_shape(L, lua_tostring(L, 1));
}

void luar_bind_points(lua_State *L) { luar_set_function(L, "read_points", l_read_points); }
