#include "formats/npy.h"
#include "bindings/files/reading.h"
#include "bindings/functions/voxel_grid.h"
#include "bindings/system.h"

#include <sys/stat.h>

typedef struct request {
    luar_voxel_grid *grid;
    luar_box bounds;
    bool has_bounds;
} request;

static bool read_npy(void *data, luar_text *text) {
    const request *r = data;
    return luar_npy_read(r->grid, text, r->has_bounds ? &r->bounds : NULL);
}

/* Takes a path, and the bounds or nil. */
static int l_read_npy(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    request r = {.has_bounds = !lua_isnoneornil(L, 2)};
    if (r.has_bounds) luar_check(L, 2, "luar.load_grid", "bounds", luar_read_bounds, &r.bounds);
    struct stat status;
    if (stat(path, &status) == 0) luar_count_memory(L, (size_t)status.st_size);
    luar_effort effort = luar_default_effort(L);
    r.grid = luar_new_voxel_grid(L);
    luar_read_file(L, read_npy, &r);
    luar_error error;
    if (!luar_grid_finish(r.grid, effort.isa, effort.threads, &error))
        luar_raise(L, "%s: %s", path, error.message);
    return 1;
}

void luar_bind_npy(lua_State *L) { luar_set_function(L, "read_npy", l_read_npy); }
