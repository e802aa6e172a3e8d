#include "formats/points.h"
#include "bindings/bulk.h"
#include "bindings/reading.h"

static bool read_points(void *cloud, luar_text *text) { return luar_points_read(cloud, text); }

static int l_read_points(lua_State *L) {
    luar_read_file(L, read_points, luar_new_cloud(L)->cloud);
    return luar_finish_shape(L, lua_tostring(L, 1));
}

void luar_bind_points(lua_State *L) {
    lua_pushcfunction(L, l_read_points);
    lua_setfield(L, -2, "read_points");
}
