/* The part of particle water that is written in C. luar.fluid has checked what scripts passed. */
#include "shapes/fluid/fluid.h"

#include "bindings/shapes/shape.h"
#include "bindings/system.h"

#define FLUID "luar.fluid"

static luar_fluid *check_open(lua_State *L) {
    luar_fluid *fluid = luaL_checkudata(L, 1, FLUID);
    luar_error error;
    if (!luar_fluid_is_open(fluid, &error)) luar_raise(L, "%s", error.message);
    return fluid;
}

static luar_fluid *to_change(lua_State *L) {
    luar_check_not_rendering(L, "water");
    return check_open(L);
}

static luar_vec3 get_vector(lua_State *L, int index, const char *name) {
    luar_vec3 value = vec3_all(0);
    luar_get_field(L, index, FLUID, name, luar_read_vector, &value);
    return value;
}

static int l_fluid(lua_State *L) {
    luar_fluid_def def = {.trough = {get_vector(L, 1, "min"), get_vector(L, 1, "max")},
                          .spacing = luar_get_number(L, 1, "spacing"),
                          .gravity = luar_get_number(L, 1, "gravity"),
                          .drag = luar_get_number(L, 1, "drag"),
                          .reach = luar_get_number(L, 1, "reach"),
                          .layers = (int)luar_get_integer(L, 1, "layers", 1, 1, LUAR_FLUID_MAX_LAYERS),
                          .steam = {luar_get_number(L, 1, "heat"), luar_get_number(L, 1, "wisp_size"),
                                    get_vector(L, 1, "steam_color")}};
    luar_fluid *fluid = luar_new_object(L, FLUID, sizeof *fluid, 0);
    luar_error error;
    if (!luar_fluid_open(fluid, &def, &error)) luar_raise(L, "luar.fluid: %s", error.message);
    return 1;
}

static luar_obstacle_def get_obstacle(lua_State *L) {
    luar_obstacle_def def = {get_vector(L, 2, "center"), get_vector(L, 2, "half"),
                             .axes = {get_vector(L, 2, "x"), get_vector(L, 2, "y")},
                             .radius = luar_get_number(L, 2, "radius")};
    def.axes[2] = vec3_cross(def.axes[0], def.axes[1]);
    return def;
}

static int l_add_obstacle(lua_State *L) {
    luar_obstacle_def def = get_obstacle(L);
    luar_error error;
    if (!luar_fluid_add_obstacle(to_change(L), &def, &error)) luar_raise(L, "%s", error.message);
    return 0;
}

static int l_add_body(lua_State *L) {
    luar_obstacle_def def = get_obstacle(L);
    def.goal = get_vector(L, 2, "goal");
    luar_error error;
    if (!luar_fluid_add_body(to_change(L), &def, luaL_checknumber(L, 3), &error))
        luar_raise(L, "%s", error.message);
    return 0;
}

static int l_add_spout(lua_State *L) {
    luar_spout_def def = {get_vector(L, 2, "position"), get_vector(L, 2, "velocity"),
                          luar_get_number(L, 2, "flow")};
    luar_error error;
    if (!luar_fluid_add_spout(to_change(L), &def, &error)) luar_raise(L, "%s", error.message);
    return 0;
}

static int l_clear(lua_State *L) {
    luar_fluid_clear(to_change(L));
    return 0;
}

static int l_step(lua_State *L) {
    luar_effort effort = luar_check_effort(L, 3);
    luar_error error;
    if (!luar_fluid_step(to_change(L), luaL_checknumber(L, 2), effort, &error))
        luar_raise(L, "fluid:step: %s", error.message);
    return 0;
}

static int l_height(lua_State *L) {
    luar_fluid *fluid = check_open(L);
    luar_error error;
    if (!luar_fluid_prepare(fluid, luar_default_effort(L), &error)) luar_raise(L, "%s", error.message);
    lua_pushnumber(L, luar_fluid_height(fluid, luaL_checknumber(L, 2), luaL_checknumber(L, 3)));
    return 1;
}

static int l_count(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)check_open(L)->particles.count);
    return 1;
}

static int l_particle(lua_State *L) {
    const luar_fluid *fluid = check_open(L);
    const luar_particles *particles = &fluid->particles;
    size_t i = (size_t)luaL_checkinteger(L, 2) - 1;
    if (i >= particles->count) return 0;
    float *const *p = particles->next_position, *const *v = particles->next_velocity;
    luar_push_vec3(L, vec3_along(fluid->corner, vec3(p[0][i], p[1][i], p[2][i]), fluid->def.spacing));
    luar_push_vec3(L, vec3_scale(vec3(v[0][i], v[1][i], v[2][i]), fluid->def.spacing));
    lua_pushnumber(L, particles->density[i]);
    return 3;
}

static int l_tick_seconds(lua_State *L) {
    lua_pushnumber(L, check_open(L)->longest_tick);
    return 1;
}

static int l_shape(lua_State *L) {
    luar_fluid *fluid = check_open(L);
    luar_fluid_shape shape = {{.kind = LUAR_SHAPE_FLUID}, luar_fluid_bounds(fluid), fluid};
    return luar_push_simulated_shape(L, "fluid:shape", &shape.shape, sizeof shape);
}

static int l_free(lua_State *L) {
    luar_fluid_close(luaL_checkudata(L, 1, FLUID));
    return 0;
}

static int l_close(lua_State *L) {
    luar_check_not_rendering(L, "water");
    return l_free(L);
}

void luar_bind_fluid(lua_State *L) {
    static const luaL_Reg methods[] = {{"add_obstacle", l_add_obstacle},
                                       {"add_body", l_add_body},
                                       {"add_spout", l_add_spout},
                                       {"clear", l_clear},
                                       {"step", l_step},
                                       {"height", l_height},
                                       {"count", l_count},
                                       {"particle", l_particle},
                                       {"tick_seconds", l_tick_seconds},
                                       {"shape", l_shape},
                                       {"close", l_close},
                                       {NULL, NULL}};
    luar_define_class(L, FLUID, methods, (const luaL_Reg[]){{"__gc", l_free}, {NULL, NULL}});
    luar_set_function(L, "fluid", l_fluid);
}
