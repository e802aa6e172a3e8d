/* The part of a pool that is written in C. luar.water has checked what scripts passed. */
#include "shapes/water/water.h"

#include "bindings/data/rows.h"
#include "bindings/shapes/shape.h"
#include "bindings/system.h"

#define WATER "luar.water"

static luar_water *check_open(lua_State *L) {
    luar_water *water = luaL_checkudata(L, 1, WATER);
    luar_error error;
    if (!luar_water_is_open(water, &error)) luar_raise(L, "%s", error.message);
    return water;
}

static luar_water *to_change(lua_State *L, luar_water *water) {
    luar_check_not_rendering(L, "water");
    return water;
}

static int l_water(lua_State *L) {
    luar_new_object(L, WATER, sizeof(luar_water), 0);
    return 1;
}

static int l_configure(lua_State *L) {
    luar_water *water = to_change(L, luaL_checkudata(L, 1, WATER));
    luar_water_def def = {
        .size = (int)luar_get_integer(L, 2, "size", 0, LUAR_WATER_MIN_SIZE, LUAR_WATER_MAX_SIZE),
        .extent = luar_get_number(L, 2, "extent"),
        .speed = luar_get_number(L, 2, "speed"),
        .damping = luar_get_number(L, 2, "damping"),
        .relaxation = luar_get_number(L, 2, "relaxation"),
        .swell = luar_get_number(L, 2, "swell"),
        .wavelength = luar_get_number(L, 2, "wavelength"),
        .depth = luar_get_number(L, 2, "depth")};
    lua_getfield(L, 2, "caustics");
    if (!lua_toboolean(L, -1)) def.depth = 0;
    luar_count_memory(L, (size_t)def.size * (size_t)def.size * sizeof(float[12]));
    luar_error error;
    if (!luar_water_configure(water, &def, &error)) luar_raise(L, "luar.water: %s", error.message);
    return 0;
}

static int l_displace(lua_State *L) {
    luar_water *water = to_change(L, check_open(L));
    luaL_checktype(L, 2, LUA_TTABLE);
    luar_rows heights = luar_open_numbers(L, 2, WATER, "heights", luar_read_number);
    int size = water->def.size, count = size * size;
    if (heights.count != (size_t)count)
        luar_raise(L, WATER ": heights must hold size × size = %d numbers, got %I", count,
                   (lua_Integer)heights.count);
    for (int i = 0; i < count; i++) {
        double height = luar_read_row(L, &heights, (size_t)i).x;
        if (fabs(height) > water->def.extent)
            luar_reject_number(L, &heights, (size_t)i, "a number no larger in size than extent");
        luar_water_displace(water, i % size, i / size, height);
    }
    return 0;
}

static int l_splash(lua_State *L) {
    luar_water_splash(to_change(L, check_open(L)), luaL_checknumber(L, 2), luaL_checknumber(L, 3),
                      luaL_checknumber(L, 4), luaL_checknumber(L, 5));
    return 0;
}

static int l_step(lua_State *L) {
    double seconds = 0;
    luar_check(L, 2, "pool:step", "dt", luar_read_nonnegative, &seconds);
    luar_isa isa = luar_default_effort(L).isa;
    luar_error error;
    if (!luar_water_step(to_change(L, check_open(L)), seconds, isa, &error))
        luar_raise(L, "pool:step: %s", error.message);
    return 0;
}

static int l_at(lua_State *L) {
    luar_water_point point = luar_water_at(check_open(L), luaL_checknumber(L, 2), luaL_checknumber(L, 3));
    lua_pushnumber(L, point.height);
    lua_pushnumber(L, point.by_x);
    lua_pushnumber(L, point.by_z);
    return 3;
}

static int l_mean_height(lua_State *L) {
    lua_pushnumber(L, luar_water_mean_height(check_open(L)));
    return 1;
}

static int l_tick_seconds(lua_State *L) {
    lua_pushnumber(L, 1 / check_open(L)->ticks_a_second);
    return 1;
}

static int l_shape(lua_State *L) {
    luar_water *water = check_open(L);
    luar_box below = {vec3_all(-INFINITY), vec3(INFINITY, water_ceiling(water), INFINITY)};
    luar_water_shape shape = {{.kind = LUAR_SHAPE_WATER}, below, water};
    return luar_push_simulated_shape(L, "pool:shape", &shape.shape, sizeof shape);
}

static int l_close(lua_State *L) {
    luar_water_close(to_change(L, luaL_checkudata(L, 1, WATER)));
    return 0;
}

static int l_free(lua_State *L) {
    luar_water_close(luaL_checkudata(L, 1, WATER));
    return 0;
}

void luar_bind_water(lua_State *L) {
    static const luaL_Reg methods[] = {{"configure", l_configure},
                                       {"displace", l_displace},
                                       {"splash", l_splash},
                                       {"step", l_step},
                                       {"at", l_at},
                                       {"mean_height", l_mean_height},
                                       {"tick_seconds", l_tick_seconds},
                                       {"shape", l_shape},
                                       {"close", l_close},
                                       {NULL, NULL}};
    luar_define_class(L, WATER, methods, (const luaL_Reg[]){{"__gc", l_free}, {NULL, NULL}});
    luar_set_function(L, "water", l_water);
}
