/* The comparison with Embree as a Lua function, linked with the very objects that luar is made of. */
#include "bindings/shapes/bulk.h"
#include "bindings/system.h"
#include "bindings/values.h"
#include "bindings/world/world.h"
#include "compare.h"

KERNEL_BUILDS(comparison_function, compare_rays);

static luar_vec3 vector_field(lua_State *L, const char *name) {
    luar_vec3 value;
    lua_getfield(L, 2, name);
    luar_check(L, lua_gettop(L), "compare_rays", name, luar_read_vector, &value);
    return value;
}

static double number_field(lua_State *L, const char *name) {
    lua_getfield(L, 2, name);
    return luaL_checknumber(L, -1);
}

static void push_result(lua_State *L, const comparison_result *result) {
    lua_newtable(L);
    luar_set_integer(L, "rays", result->rays);
    luar_set_integer(L, "hits", result->hits);
    luar_set_integer(L, "disagreements", result->disagreements);
    luar_set_number(L, "luar_seconds", result->luar_seconds);
    luar_set_number(L, "embree_seconds", result->embree_seconds);
    embree_method method = result->method;
    lua_pushfstring(L, "%d wide, %s%s", method.width, method.native ? "native" : "callbacks",
                    method.coherent ? ", coherent" : "");
    lua_setfield(L, -2, "embree_method");
}

/* Takes a world, and a table with `isa` and the rest of a comparison_def. Gives a result for each kind of
 * ray, and the seconds of Embree's refit. */
static int l_compare_rays(lua_State *L) {
    luar_world *world = luar_check_world(L, 1);
    luar_effort effort = luar_check_effort(L, 2);
    comparison_def def = {.world = world,
                          .eye = vector_field(L, "eye"),
                          .target = vector_field(L, "target"),
                          .lamp = vector_field(L, "lamp"),
                          .fov = number_field(L, "fov"),
                          .tiles = (int)number_field(L, "tiles"),
                          .rounds = (int)number_field(L, "rounds")};
    if (lua_getfield(L, 2, "rest") != LUA_TNIL)
        def.rest = mesh_of(luar_check_shape(L, -1, "compare_rays", "rest"));
    luar_ready_world(L, 1, def.target, vec3_length(vec3_sub(def.target, def.eye)), effort);
    comparison_result results[RAY_KINDS];
    double refitting = compare_rays_builds[effort.isa](&def, results);
    for (int kind = 0; kind < RAY_KINDS; kind++) push_result(L, &results[kind]);
    lua_pushnumber(L, refitting);
    return RAY_KINDS + 1;
}

__attribute__((visibility("default"))) int luaopen_compare_rays(lua_State *L) {
    lua_pushcfunction(L, l_compare_rays);
    return 1;
}
