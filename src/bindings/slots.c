#include "bindings/slots.h"

#include <string.h>

/* Gives 0 for a shape that is not copied. */
static size_t copy_size(const luar_shape *shape) {
    switch (shape->kind) {
    case LUAR_SHAPE_SPHERE: return sizeof(luar_sphere);
    case LUAR_SHAPE_BOX: return sizeof(luar_cuboid);
    case LUAR_SHAPE_QUAD: return sizeof(luar_quad);
    case LUAR_SHAPE_CONE: return sizeof(luar_cone);
    case LUAR_SHAPE_TORUS: return sizeof(luar_torus);
    default: return 0;
    }
}

/* Lua's allocator suits small blocks, and the collector does not count what is asked of it directly. */
static void *resize(lua_State *L, void *block, size_t old_size, size_t size) {
    void *context = NULL;
    lua_Alloc allocate = lua_getallocf(L, &context);
    return allocate(context, block, old_size, size);
}

static void free_copy(lua_State *L, luar_shape *copy) {
    if (copy) resize(L, copy, copy_size(copy), 0);
}

/* Counts the copies that use the material on top of the stack, if it is not nil, and pops it. */
static void count_user(lua_State *L, int anchors, int change) {
    const void *address = lua_touserdata(L, -1);
    if (!address) {
        lua_pop(L, 1);
        return;
    }
    lua_pushvalue(L, -1);
    lua_rawget(L, anchors);
    lua_Integer before = lua_tointeger(L, -1), users = before + change;
    lua_pop(L, 1);
    if (before == 0 || users == 0) {
        if (users > 0)
            lua_pushvalue(L, -1);
        else
            lua_pushnil(L);
        lua_rawsetp(L, anchors, address);
    }
    if (users > 0)
        lua_pushinteger(L, users);
    else
        lua_pushnil(L);
    lua_rawset(L, anchors);
}

static luar_shape *make_copy(lua_State *L, int anchors, int index) {
    const luar_shape *shape = lua_touserdata(L, index);
    lua_getiuservalue(L, index, LUAR_ANCHOR_MATERIAL);
    count_user(L, anchors, 1);
    luar_shape *copy = resize(L, NULL, 0, copy_size(shape));
    if (!copy) luar_raise(L, "out of memory");
    return memcpy(copy, shape, copy_size(shape));
}

static void drop_copy(lua_State *L, int anchors, luar_shape *copy) {
    if (!copy) return;
    lua_rawgetp(L, anchors, copy->material);
    free_copy(L, copy);
    count_user(L, anchors, -1);
}

/* Makes room for an anchor. That can raise, so it has to come before the world points to the shape. */
static void reserve_anchor(lua_State *L, int anchors, lua_Integer key) {
    if (lua_rawgeti(L, anchors, key) == LUA_TNIL) {
        lua_pushboolean(L, false);
        lua_rawseti(L, anchors, key);
    }
    lua_pop(L, 1);
}

void luar_slots_set(lua_State *L, luar_slots *slots, int anchors, luar_world *world, size_t slot, int index) {
    const luar_shape *shape = lua_toboolean(L, index) ? luaL_checkudata(L, index, LUAR_SHAPE_CLASS) : NULL;
    bool is_new = slot == slots->copies.count, anchored = shape && copy_size(shape) == 0;
    if (is_new && !LUAR_PUSH(slots->copies, NULL)) luar_raise(L, "out of memory");
    if (anchored) reserve_anchor(L, anchors, (lua_Integer)slot + 1);
    luar_shape *copy = shape && !anchored ? make_copy(L, anchors, index) : NULL;
    luar_error error;
    if (!luar_world_set(world, (uint32_t)slot, copy ? copy : shape, &error)) {
        drop_copy(L, anchors, copy);
        luar_raise(L, "%s", error.message);
    }
    drop_copy(L, anchors, slots->copies.items[slot]);
    slots->copies.items[slot] = copy;
    if (is_new && !anchored) return;
    if (anchored)
        lua_pushvalue(L, index);
    else
        lua_pushnil(L);
    lua_rawseti(L, anchors, (lua_Integer)slot + 1);
}

void luar_slots_push(lua_State *L, const luar_slots *slots, int anchors, size_t slot) {
    const luar_shape *copy = slots->copies.items[slot];
    if (!copy) {
        if (lua_rawgeti(L, anchors, (lua_Integer)slot + 1) == LUA_TNIL) lua_pushboolean(L, false);
        return;
    }
    /* Allocating can run a finalizer that changes the slot, so the material and the bytes are taken first. */
    size_t size = copy_size(copy);
    lua_rawgetp(L, anchors, copy->material);
    const char *bytes = lua_pushlstring(L, (const char *)copy, size);
    memcpy(luar_new_shape(L, size, LUAR_ANCHOR_MATERIAL), bytes, size);
    lua_pushvalue(L, -3);
    lua_setiuservalue(L, -2, LUAR_ANCHOR_MATERIAL);
}

void luar_slots_free(lua_State *L, luar_slots *slots) {
    for (size_t i = 0; i < slots->copies.count; i++) free_copy(L, slots->copies.items[i]);
    luar_free(slots->copies.items);
    *slots = (luar_slots){0};
}
