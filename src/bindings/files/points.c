#include "formats/models/points.h"
#include "bindings/files/reading.h"
#include "bindings/shapes/bulk.h"

static bool read_points(void *cloud, luar_text *text) { return luar_points_read(cloud, text); }

static int l_read_points(lua_State *L) {
    luar_read_file(L, read_points, luar_new_cloud(L)->cloud);
    return luar_finish_shape(L, lua_tostring(L, 1));
}

void luar_bind_points(lua_State *L) { luar_set_function(L, "read_points", l_read_points); }
