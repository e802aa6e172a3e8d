/* A world's user value lists its shapes by slot, from 1, with false for an empty one. */
#include "bindings/world.h"

#include "bindings/shape.h"
#include "bindings/system.h"

#define WORLD "luar.world"

typedef struct world_owner {
    luar_world *world;
    bool locked;
} world_owner;

luar_world *luar_check_world(lua_State *L, int index) {
    const world_owner *owner = luaL_checkudata(L, index, WORLD);
    if (!owner->world) luar_raise(L, "the scene has been collected");
    if (owner->locked) luar_raise(L, "a scene cannot be used while it is being rendered");
    return owner->world;
}

void luar_lock_world(lua_State *L, int index, bool locked) {
    ((world_owner *)lua_touserdata(L, index))->locked = locked;
}

void luar_ready_world(lua_State *L, luar_world *world, luar_vec3 focus, double reach, luar_effort effort) {
    luar_error error;
    if (!luar_world_prepare(world, focus, reach, effort, &error)) luar_raise(L, "%s", error.message);
}

static int l_world(lua_State *L) {
    world_owner *owner = luar_new_object(L, WORLD, sizeof *owner, 1);
    lua_newtable(L);
    lua_setiuservalue(L, -2, 1);
    owner->world = luar_world_create();
    if (!owner->world) luar_raise(L, "out of memory");
    return 1;
}

static int l_destroy(lua_State *L) {
    world_owner *owner = luaL_checkudata(L, 1, WORLD);
    if (owner->world) luar_world_destroy(owner->world);
    owner->world = NULL;
    return 0;
}

/* Takes a slot, and a shape or false. */
static int l_set(lua_State *L) {
    luar_world *world = luar_check_world(L, 1);
    lua_Integer slot = luaL_checkinteger(L, 2);
    luaL_argcheck(L, slot >= 1 && slot <= INT32_MAX, 2, "too many shapes");
    const luar_shape *shape = lua_toboolean(L, 3) ? luaL_checkudata(L, 3, LUAR_SHAPE_CLASS) : NULL;
    lua_settop(L, 3);
    lua_getiuservalue(L, 1, 1);
    /* Growing the list can raise, so it comes before the world points to the shape. */
    if (lua_rawgeti(L, 4, slot) == LUA_TNIL) {
        lua_pushboolean(L, false);
        lua_rawseti(L, 4, slot);
    }
    luar_error error;
    if (!luar_world_set(world, (uint32_t)(slot - 1), shape, &error)) luar_raise(L, "%s", error.message);
    lua_pushvalue(L, 3);
    lua_rawseti(L, 4, slot);
    return 0;
}

static int l_get(lua_State *L) {
    luaL_checkudata(L, 1, WORLD);
    lua_Integer slot = luaL_checkinteger(L, 2);
    lua_getiuservalue(L, 1, 1);
    lua_rawgeti(L, -1, slot);
    return 1;
}

/* Gives the slot, distance, position and normal, or nothing. */
static int l_raycast(lua_State *L) {
    luar_vec3 origin, direction;
    luar_check(L, 2, "scene:raycast", "the origin", luar_read_vector, &origin);
    luar_check(L, 3, "scene:raycast", "the direction", luar_read_direction, &direction);
    luar_world *world = luar_check_world(L, 1);
    luar_effort effort = luar_default_effort(L);
    luar_ready_world(L, world, origin, INFINITY, effort);
    luar_hit hit;
    luar_error error;
    if (!luar_world_raycast(world, origin, direction, effort.isa, &hit, &error))
        luar_raise(L, "scene:raycast: %s", error.message);
    if (!hit.found) return 0;
    lua_pushinteger(L, (lua_Integer)hit.object + 1);
    lua_pushnumber(L, hit.distance);
    luar_push_vec3(L, hit.position);
    luar_push_vec3(L, hit.normal);
    return 4;
}

/* Takes a focus, a reach, and the `isa` and `threads` to work with. Gives whether anything emits, and the
 * corners of what is finite, if anything is. */
static int l_prepare(lua_State *L) {
    luar_vec3 focus;
    luar_check(L, 2, "scene:render", "the camera's target", luar_read_vector, &focus);
    luar_effort effort = luar_check_effort(L, 4);
    luar_world *world = luar_check_world(L, 1);
    luar_ready_world(L, world, focus, luaL_checknumber(L, 3), effort);
    lua_pushboolean(L, luar_world_has_emitters(world));
    luar_box bounds = luar_world_finite_bounds(world);
    if (box_is_empty(bounds)) return 1;
    luar_push_vec3(L, bounds.min);
    luar_push_vec3(L, bounds.max);
    return 3;
}

void luar_bind_world(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"set", l_set}, {"get", l_get}, {"raycast", l_raycast}, {"prepare", l_prepare}, {NULL, NULL}};
    luar_define_class(L, WORLD, methods, (const luaL_Reg[]){{"__gc", l_destroy}, {NULL, NULL}});
    lua_pushcfunction(L, l_world);
    lua_setfield(L, -2, "world");
}
