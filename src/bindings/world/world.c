/* Lua counts slots from 1. A world's user values are the table of its slots' anchors, one of the lines
 * that filled them, and its scene, if it has one. */
#include "bindings/world/world.h"

#include "bindings/functions/program.h"
#include "bindings/shapes/origins.h"
#include "bindings/system.h"
#include "bindings/world/rays.h"
#include "bindings/world/slots.h"
#include "geometry/simple_shape.h"

#define WORLD "luar.world"

enum { MAX_SLOTS = 1 << 30 };
enum { ANCHORS = 1, LINES, SCENE }; /* the user values */

typedef struct world_owner {
    luar_slots slots;
    bool locked;
} world_owner;

static luar_slots *check_slots(lua_State *L, int index) {
    world_owner *owner = luaL_checkudata(L, index, WORLD);
    if (!owner->slots.world) luar_raise(L, "the scene has been collected");
    if (owner->locked) luar_raise(L, "a scene cannot be used while it is being rendered");
    return &owner->slots;
}

luar_world *luar_check_world(lua_State *L, int index) { return check_slots(L, index)->world; }

void luar_lock_world(lua_State *L, int index, bool locked) {
    ((world_owner *)lua_touserdata(L, index))->locked = locked;
}

static void ready_fields(lua_State *L, int index, const luar_world *world) {
    size_t count = 0;
    luar_program *const *programs = luar_world_fields(world, &count);
    if (count == 0) return;
    int top = lua_gettop(L);
    if (lua_getiuservalue(L, index, SCENE) == LUA_TTABLE) lua_getfield(L, -1, "time");
    luar_set_field_time(L, lua_tonumber(L, -1));
    lua_settop(L, top);
    luar_refresh_programs(L, programs, count);
}

/* Some faults of a shape show only when its faces are worked out, long after its line has run. */
_Noreturn static void raise_unprepared(lua_State *L, int index, const luar_error *error) {
    lua_Integer slot = (lua_Integer)luar_world_failed_object(luar_check_world(L, index)) + 1;
    lua_getiuservalue(L, index, LINES);
    if (lua_rawgeti(L, -1, slot) == LUA_TNIL) luar_raise(L, "%s", error->message);
    luar_raise_as_is(L, lua_pushfstring(L, "%s%s", lua_tostring(L, -1), error->message));
}

luar_world *luar_ready_world(lua_State *L, int index, luar_vec3 focus, double reach, luar_effort effort) {
    luar_world *world = luar_check_world(L, index);
    luar_error error;
    if (!luar_world_prepare(world, focus, reach, effort, &error)) raise_unprepared(L, index, &error);
    ready_fields(L, index, world);
    return world;
}

void luar_ready_materials(lua_State *L, const luar_world *world) {
    size_t count = 0;
    luar_program *const *programs = luar_world_programs(world, &count);
    luar_refresh_programs(L, programs, count);
}

luar_world *luar_ready_world_for_rays(lua_State *L, int index, luar_effort effort) {
    luar_world *world = luar_check_world(L, index);
    luar_error error;
    if (!luar_world_prepare_raycast(world, effort, &error)) raise_unprepared(L, index, &error);
    ready_fields(L, index, world);
    return world;
}

/* Takes the scene whose time it follows, or nothing. */
static int l_world(lua_State *L) {
    lua_settop(L, 1);
    world_owner *owner = luar_new_object(L, WORLD, sizeof *owner, SCENE);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, SCENE);
    for (int table = ANCHORS; table <= LINES; table++) {
        lua_newtable(L);
        lua_setiuservalue(L, -2, table);
    }
    owner->slots.world = luar_world_create();
    if (!owner->slots.world) luar_raise(L, "out of memory");
    return 1;
}

static int l_destroy(lua_State *L) {
    world_owner *owner = luaL_checkudata(L, 1, WORLD);
    lua_getiuservalue(L, 1, ANCHORS);
    luar_slots_free(L, &owner->slots, lua_gettop(L));
    return 0;
}

/* Leaves the anchors on top of that many arguments. */
static luar_slots *open_slots(lua_State *L, int argument_count) {
    luar_slots *slots = check_slots(L, 1);
    lua_settop(L, argument_count);
    lua_getiuservalue(L, 1, ANCHORS);
    return slots;
}

static size_t check_slot(lua_State *L, const luar_slots *slots) {
    size_t slot = (size_t)luaL_checkinteger(L, 2) - 1;
    luaL_argcheck(L, slot < luar_world_count(slots->world), 2, "no such slot");
    return slot;
}

/* A slot keeps the line that first filled it. Finding the line takes as long as adding a sphere, so it is
 * skipped for shapes that cannot fail to build. */
static void note_line(lua_State *L, size_t slot, const luar_shape *shape) {
    if (!shape || luar_shape_is_surely_in_range(shape)) return;
    lua_getiuservalue(L, 1, LINES);
    if (lua_rawgeti(L, -1, (lua_Integer)slot + 1) != LUA_TNIL) return;
    luar_push_users_line(L);
    lua_rawseti(L, -3, (lua_Integer)slot + 1);
}

/* Takes a shape or false, and gives its slot. */
static int l_add(lua_State *L) {
    luar_slots *slots = open_slots(L, 2);
    size_t slot = luar_world_count(slots->world);
    if (slot == MAX_SLOTS) luar_raise(L, "scene:add: more than %d nodes", MAX_SLOTS);
    luar_slots_set(L, slots, 3, slot, 2);
    note_line(L, slot, lua_touserdata(L, 2));
    luar_note_original(L, 1, (lua_Integer)slot + 1, 2);
    lua_pushinteger(L, (lua_Integer)slot + 1);
    return 1;
}

/* Takes a slot, and a shape or false. */
static int l_set(lua_State *L) {
    luar_slots *slots = open_slots(L, 3);
    size_t slot = check_slot(L, slots);
    bool is_change = luar_world_get(slots->world, slot) != NULL; /* and not a move from another world */
    luar_slots_set(L, slots, 4, slot, 3);
    if (is_change) note_line(L, slot, lua_touserdata(L, 3));
    return 0;
}

static int l_get(lua_State *L) {
    const luar_slots *slots = open_slots(L, 2);
    luar_slots_push(L, slots, 3, check_slot(L, slots));
    return 1;
}

static int l_count(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)luar_world_count(luar_check_world(L, 1)));
    return 1;
}

/* Takes a focus, a reach, and the `isa` and `threads` to work with. Returns a summary of the world. */
static int l_prepare(lua_State *L) {
    luar_vec3 focus;
    luar_check(L, 2, "scene:render", "the camera's target", luar_read_vector, &focus);
    luar_effort effort = luar_check_effort(L, 4);
    const luar_world *world = luar_ready_world(L, 1, focus, luaL_checknumber(L, 3), effort);
    lua_newtable(L);
    luar_set_boolean(L, "has_emitters", luar_world_has_emitters(world));
    luar_set_boolean(L, "has_mirrors", luar_world_has_mirrors(world));
    luar_box bounds = luar_world_finite_bounds(world);
    if (box_is_empty(bounds)) return 1;
    luar_set_vector(L, "min", bounds.min);
    luar_set_vector(L, "max", bounds.max);
    return 1;
}

static int l_pin(lua_State *L) {
    luar_world_pin(luar_check_world(L, 1));
    return 0;
}

void luar_bind_world(lua_State *L) {
    static const luaL_Reg methods[] = {{"add", l_add},
                                       {"count", l_count},
                                       {"set", l_set},
                                       {"get", l_get},
                                       {"raycast", luar_l_raycast},
                                       {"raycast_many", luar_l_raycast_many},
                                       {"prepare", l_prepare},
                                       {"pin", l_pin},
                                       {NULL, NULL}};
    luar_define_class(L, WORLD, methods, (const luaL_Reg[]){{"__gc", l_destroy}, {NULL, NULL}});
    luar_set_function(L, "world", l_world);
}
