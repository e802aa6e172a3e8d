/* A collider's user value is the block that holds its barriers. */
#include "sim/collider.h"
#include "bindings/core.h"
#include "bindings/system.h"
#include "bindings/values.h"

#define COLLIDER "luar.collider"

static void read_field(lua_State *L, const char *name, luar_reader *read, void *out) {
    lua_getfield(L, -1, name);
    luar_check(L, -1, "a block", name, read, out);
    lua_pop(L, 1);
}

/* From the block on top of the stack. */
static luar_barrier read_barrier(lua_State *L) {
    static const char *const kinds[] = {
        [LUAR_BARRIER_BOX] = "box", [LUAR_BARRIER_SPHERE] = "sphere", [LUAR_BARRIER_PLANE] = "plane", NULL};
    lua_getfield(L, -1, "shape");
    luar_barrier barrier = {.kind = luaL_checkoption(L, -1, NULL, kinds)};
    lua_pop(L, 1);
    double yaw = 0;
    read_field(L, "position", luar_read_vector, &barrier.center);
    read_field(L, "half", luar_read_vector, &barrier.half);
    read_field(L, "yaw", luar_read_number, &yaw);
    if (!luar_is_in_range(barrier.center) || !luar_is_in_range(barrier.half))
        luar_raise(L, "a block is too far away or too large");
    barrier.half = vec3_max(barrier.half, vec3_all(0));
    barrier.cosine = cos(yaw);
    barrier.sine = sin(yaw);
    if (barrier.kind != LUAR_BARRIER_PLANE) return barrier;
    read_field(L, "axis", luar_read_direction, &barrier.normal);
    barrier.normal = vec3_unit(barrier.normal);
    return barrier;
}

/* Takes a list of a level's boxes, spheres and planes. */
static int l_collider(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    size_t count = lua_rawlen(L, 1);
    luar_collider *collider = luar_new_object(L, COLLIDER, sizeof *collider, 1);
    luar_barrier *barriers = lua_newuserdatauv(L, count * sizeof *barriers, 0);
    lua_setiuservalue(L, -2, 1);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 1, (lua_Integer)i + 1);
        barriers[i] = read_barrier(L);
        lua_pop(L, 1);
    }
    luar_error error;
    if (!luar_collider_open(collider, barriers, count, luar_default_effort(L), &error))
        luar_raise(L, "%s", error.message);
    return 1;
}

static luar_character check_body(lua_State *L) {
    luar_character body = {.radius = luaL_checknumber(L, 3), .height = luaL_checknumber(L, 4)};
    luar_check(L, 2, "a body", "its position", luar_read_vector, &body.feet);
    return body;
}

/* Returns the amount, and the normal if anything was touched. */
static int push_touch(lua_State *L, luar_contact touch) {
    lua_pushnumber(L, touch.amount);
    if (vec3_magnitude(touch.normal) == 0) return 1;
    luar_push_vec3(L, touch.normal);
    return 2;
}

static int l_sweep(lua_State *L) {
    luar_vec3 move;
    luar_check(L, 5, "a body", "its move", luar_read_vector, &move);
    return push_touch(L, luar_collider_sweep(luaL_checkudata(L, 1, COLLIDER), check_body(L), move));
}

static int l_overlap(lua_State *L) {
    return push_touch(L, luar_collider_overlap(luaL_checkudata(L, 1, COLLIDER), check_body(L)));
}

static int l_close(lua_State *L) {
    luar_collider_close(luaL_checkudata(L, 1, COLLIDER));
    return 0;
}

void luar_bind_collider(lua_State *L) {
    luar_define_class(L, COLLIDER,
                      (const luaL_Reg[]){{"sweep", l_sweep}, {"overlap", l_overlap}, {NULL, NULL}},
                      (const luaL_Reg[]){{"__gc", l_close}, {NULL, NULL}});
    luar_set_function(L, "collider", l_collider);
}
