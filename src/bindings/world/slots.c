#include "bindings/world/slots.h"

#include "bindings/shapes/shape.h"
#include "geometry/simple_shape.h"

#include <string.h>

/* A copy is a simple shape, or a moved one with the simple shape straight after it. */
typedef struct moved_copy {
    luar_wrapper wrapper;
    luar_simple_shape inner;
} moved_copy;

static bool is_moved(const luar_shape *shape) { return shape->kind == LUAR_SHAPE_MOVED; }

static const luar_shape *unmoved(const luar_shape *shape) {
    return is_moved(shape) ? ((const luar_wrapper *)shape)->inner : shape;
}

static bool is_copied(const luar_shape *shape) { return shape && luar_simple_size(unmoved(shape)) > 0; }

static size_t wrapper_size(const luar_shape *shape) {
    return is_moved(shape) ? offsetof(moved_copy, inner) : 0;
}

static const luar_shape *make_copy(lua_State *L, luar_slots *slots, int anchors, int index) {
    const luar_shape *shape = lua_touserdata(L, index);
    if (is_moved(shape)) lua_getiuservalue(L, index, LUAR_ANCHOR_CONTENTS);
    lua_getiuservalue(L, is_moved(shape) ? -1 : index, LUAR_ANCHOR_MATERIAL);
    const luar_material *material = luar_palette_take(L, &slots->palette, anchors, lua_gettop(L));
    size_t start = wrapper_size(shape), size = luar_simple_size(unmoved(shape));
    char *copy = luar_take_block(L, start + size);
    if (!copy) {
        luar_palette_release(L, &slots->palette, anchors, material);
        luar_raise(L, "out of memory");
    }
    memcpy(copy, shape, start);
    luar_shape *simple = memcpy(copy + start, unmoved(shape), size);
    simple->material = material;
    if (is_moved(shape)) ((luar_wrapper *)copy)->inner = simple;
    return (const luar_shape *)copy;
}

static void drop_copy(lua_State *L, luar_slots *slots, int anchors, const luar_shape *shape) {
    if (!is_copied(shape)) return;
    luar_palette_release(L, &slots->palette, anchors, unmoved(shape)->material);
    luar_return_block(L, shape, wrapper_size(shape) + luar_simple_size(unmoved(shape)));
}

/* Makes room for an anchor. That can raise, so it has to come before the world points to the shape. */
static void reserve_anchor(lua_State *L, int anchors, lua_Integer key) {
    if (lua_rawgeti(L, anchors, key) == LUA_TNIL) {
        lua_pushboolean(L, false);
        lua_rawseti(L, anchors, key);
    }
    lua_pop(L, 1);
}

void luar_slots_set(lua_State *L, luar_slots *slots, int anchors, size_t slot, int index) {
    const luar_shape *shape = lua_toboolean(L, index) ? luaL_checkudata(L, index, LUAR_SHAPE_CLASS) : NULL;
    const luar_shape *old = luar_world_get(slots->world, slot);
    bool anchored = shape && !is_copied(shape), was_anchored = old && !is_copied(old);
    if (anchored) reserve_anchor(L, anchors, (lua_Integer)slot + 1);
    if (is_copied(shape)) shape = make_copy(L, slots, anchors, index);
    luar_error error;
    bool ok = luar_world_set(slots->world, (uint32_t)slot, shape, &error);
    drop_copy(L, slots, anchors, ok ? old : shape);
    if (!ok) luar_raise(L, "%s", error.message);
    if (!anchored && !was_anchored) return;
    if (anchored)
        lua_pushvalue(L, index);
    else
        lua_pushnil(L);
    lua_rawseti(L, anchors, (lua_Integer)slot + 1);
}

void luar_slots_push(lua_State *L, const luar_slots *slots, int anchors, size_t slot) {
    const luar_shape *shape = luar_world_get(slots->world, slot);
    if (!is_copied(shape)) {
        if (lua_rawgeti(L, anchors, (lua_Integer)slot + 1) == LUA_TNIL) lua_pushboolean(L, false);
        return;
    }
    /* Allocating can run a finalizer that changes the slot, so the bytes are taken first. */
    moved_copy copy = {0};
    size_t size = luar_simple_size(unmoved(shape));
    memcpy(&copy.wrapper, shape, wrapper_size(shape));
    memcpy(&copy.inner, unmoved(shape), size);
    luar_palette_push(L, anchors, copy.inner.shape.material);
    luar_push_copy(L, &copy.inner.shape, size);
    if (!copy.wrapper.inner) return;
    copy.wrapper.inner = lua_touserdata(L, -1);
    *(luar_wrapper *)luar_new_shape(L, sizeof copy.wrapper, LUAR_ANCHOR_CONTENTS) = copy.wrapper;
    lua_pushvalue(L, -2);
    lua_setiuservalue(L, -2, LUAR_ANCHOR_CONTENTS);
}

void luar_slots_free(lua_State *L, luar_slots *slots, int anchors) {
    if (!slots->world) return;
    luar_palette_forget(L, &slots->palette);
    for (size_t i = 0, count = luar_world_count(slots->world); i < count; i++)
        drop_copy(L, slots, anchors, luar_world_get(slots->world, i));
    luar_world_destroy(slots->world);
    slots->world = NULL;
}
