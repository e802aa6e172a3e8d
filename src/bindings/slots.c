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

static void add_empty_slot(lua_State *L, luar_slots *slots, int anchors) {
    lua_pushboolean(L, false);
    lua_rawseti(L, anchors, (lua_Integer)slots->copies.count + 1);
    if (!LUAR_PUSH(slots->copies, NULL)) luar_raise(L, "out of memory");
}

void luar_slots_set(lua_State *L, luar_slots *slots, int anchors, luar_world *world, size_t slot, int index) {
    const luar_shape *shape = lua_toboolean(L, index) ? luaL_checkudata(L, index, LUAR_SHAPE_CLASS) : NULL;
    if (slot == slots->copies.count) add_empty_slot(L, slots, anchors);

    size_t size = shape ? copy_size(shape) : 0;
    luar_shape *copy = size > 0 ? resize(L, NULL, 0, size) : NULL;
    if (size > 0 && !copy) luar_raise(L, "out of memory");
    if (copy) shape = memcpy(copy, shape, size);
    luar_error error;
    if (!luar_world_set(world, (uint32_t)slot, shape, &error)) {
        free_copy(L, copy);
        luar_raise(L, "%s", error.message);
    }
    free_copy(L, slots->copies.items[slot]);
    slots->copies.items[slot] = copy;

    /* The list has an entry here already and never gets a nil, so this cannot raise. */
    if (copy && copy->material)
        lua_getiuservalue(L, index, LUAR_ANCHOR_MATERIAL);
    else if (copy || !shape)
        lua_pushboolean(L, false);
    else
        lua_pushvalue(L, index);
    lua_rawseti(L, anchors, (lua_Integer)slot + 1);
}

void luar_slots_push(lua_State *L, const luar_slots *slots, int anchors, size_t slot) {
    luar_shape *copy = slots->copies.items[slot];
    lua_rawgeti(L, anchors, (lua_Integer)slot + 1);
    if (!copy) return;
    size_t size = copy_size(copy);
    /* Allocating can run a finalizer that changes the slot, so the bytes are taken first. */
    const char *bytes = lua_pushlstring(L, (const char *)copy, size);
    memcpy(luar_new_shape(L, size, LUAR_ANCHOR_MATERIAL), bytes, size);
    lua_insert(L, -3);
    lua_pop(L, 1);
    lua_setiuservalue(L, -2, LUAR_ANCHOR_MATERIAL);
}

void luar_slots_free(lua_State *L, luar_slots *slots) {
    for (size_t i = 0; i < slots->copies.count; i++) free_copy(L, slots->copies.items[i]);
    luar_free(slots->copies.items);
    *slots = (luar_slots){0};
}
