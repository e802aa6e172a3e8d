/* The stages of luar.pipeline that work on every pixel. Each takes last a table that may give `isa` and
 * `threads`. */
#include "bindings/pictures/grid.h"
#include "bindings/system.h"
#include "bindings/world/world.h"

#include <string.h>

KERNEL_BUILDS(cast_aim_function, cast_aim);
KERNEL_BUILDS(cast_trace_function, cast_trace);
KERNEL_BUILDS(cast_paint_function, cast_paint);

/* From a width and a height at indices 1 and 2. */
static luar_grid *push_grid(lua_State *L, luar_grid_kind kind) {
    lua_Integer width = luaL_checkinteger(L, 1), height = luaL_checkinteger(L, 2);
    if (width < 1 || height < 1 || width > LUAR_MAX_IMAGE_SIDE || height > LUAR_MAX_IMAGE_SIDE ||
        width * height > LUAR_MAX_IMAGE_PIXELS)
        luar_raise(L, "luar.pipeline: a buffer has from 1 to %d pixels a side, and at most %d in all",
                   LUAR_MAX_IMAGE_SIDE, LUAR_MAX_IMAGE_PIXELS);
    return luar_new_grid(L, kind, (int)width, (int)height);
}

static int push_zeroed(lua_State *L, luar_grid_kind kind, int planes) {
    luar_grid *grid = push_grid(L, kind);
    memset(grid->words, 0, grid_stride(grid) * (size_t)grid->height * (size_t)planes * sizeof(float));
    return 1;
}

static int l_new_rays(lua_State *L) { return push_zeroed(L, LUAR_RAYS, LUAR_RAY_PLANES); }
static int l_new_bitmap(lua_State *L) { return push_zeroed(L, LUAR_BITMAP, LUAR_BITMAP_PLANES); }

/* Takes a width, a height, and a viewport's eye, corner, across and down. */
static int l_aim(lua_State *L) {
    luar_camera camera = {0};
    luar_vec3 *parts[] = {&camera.eye, &camera.corner, &camera.across, &camera.down};
    for (int i = 0; i < 4; i++)
        luar_check(L, 3 + i, "luar.pipeline", "the viewport", luar_read_vector, parts[i]);
    luar_effort effort = luar_check_effort(L, 7);
    cast_aim_builds[effort.isa](&camera, push_grid(L, LUAR_RAYS), effort);
    return 1;
}

/* Takes a world, rays, the time, and a function from slot to node. */
static int l_trace(lua_State *L) {
    const luar_grid *rays = luar_check_grid(L, 2, LUAR_RAYS);
    double time = luaL_checknumber(L, 3);
    luar_effort effort = luar_check_effort(L, 5);
    luar_grid *hits = luar_new_grid(L, LUAR_HITS, rays->width, rays->height);
    lua_pushvalue(L, 4);
    lua_setiuservalue(L, -2, 1);
    luar_world *world = luar_ready_world(L, 1, rays->eye, INFINITY, effort);
    luar_ready_materials(L, world);
    luar_error error;
    if (cast_trace_builds[effort.isa](world, time, rays, hits, effort, &error)) return 1;
    luar_raise_as_is(L, error.message);
}

/* Takes hits and the background's colour. */
static int l_paint(lua_State *L) {
    const luar_grid *hits = luar_check_grid(L, 1, LUAR_HITS);
    luar_vec3 background;
    luar_check(L, 2, "luar.pipeline", "background", luar_read_color, &background);
    luar_effort effort = luar_check_effort(L, 3);
    cast_paint_builds[effort.isa](hits, background, luar_new_grid(L, LUAR_BITMAP, hits->width, hits->height),
                                  effort);
    return 1;
}

void luar_bind_cast(lua_State *L) {
    static const luaL_Reg functions[] = {{"new_rays", l_new_rays}, {"new_bitmap", l_new_bitmap},
                                         {"aim", l_aim},           {"trace", l_trace},
                                         {"paint", l_paint},       {NULL, NULL}};
    luaL_newlib(L, functions);
    lua_setfield(L, -2, "cast");
}
