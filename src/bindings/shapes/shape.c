/* Groups, and what can be done to any shape. */
#include "bindings/shapes/shape.h"

#include "bindings/shapes/distance.h"
#include "bindings/shapes/measure.h"
#include "bindings/shapes/origins.h"
#include "bindings/shapes/transform.h"
#include "geometry/simple_shape.h"

#include <string.h>

const luar_shape *luar_check_shape(lua_State *L, int index, const char *what, const char *name) {
    const luar_shape *shape = luaL_testudata(L, index, LUAR_SHAPE_CLASS);
    if (!shape) luar_raise_wrong_value(L, what, name, "a shape", index);
    return shape;
}

void *luar_new_shape(lua_State *L, size_t size, int anchor_count) {
    void *shape = luar_new_object(L, LUAR_SHAPE_CLASS, size, anchor_count);
    luar_note_origin(L);
    return shape;
}

int luar_push_copy(lua_State *L, const luar_shape *shape, size_t size) {
    luar_shape *copy = memcpy(luar_new_shape(L, size, LUAR_ANCHOR_MATERIAL), shape, size);
    copy->material = lua_touserdata(L, -2);
    lua_pushvalue(L, -2);
    lua_setiuservalue(L, -2, LUAR_ANCHOR_MATERIAL);
    return 1;
}

int luar_push_simulated_shape(lua_State *L, const char *what, const luar_shape *shape, size_t size) {
    memcpy(luar_new_shape(L, size, LUAR_ANCHOR_CONTENTS), shape, size);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, LUAR_ANCHOR_CONTENTS);
    return luar_finish_shape(L, what);
}

const luar_material *luar_take_material(lua_State *L) {
    lua_getfield(L, 1, "material");
    const luar_material *material = luaL_testudata(L, -1, LUAR_MATERIAL_CLASS);
    lua_setiuservalue(L, -2, LUAR_ANCHOR_MATERIAL);
    return material;
}

int luar_finish_shape(lua_State *L, const char *what) {
    luar_error error;
    if (!luar_shape_finish(lua_touserdata(L, -1), &error)) luar_raise(L, "%s: %s", what, error.message);
    return 1;
}

const luar_shape *luar_check_own_shape(lua_State *L, const char *method) {
    const luar_shape *shape = luaL_testudata(L, 1, LUAR_SHAPE_CLASS);
    if (!shape) luar_raise(L, "shape:%s: call it with a colon, not a dot", method);
    return shape;
}

/* The wrapper on top of the stack holds the shape at index 1, or else what that one wraps. */
static int anchor_inner(lua_State *L, const luar_wrapper *wrapper) {
    if (wrapper->inner == lua_touserdata(L, 1))
        lua_pushvalue(L, 1);
    else
        lua_getiuservalue(L, 1, LUAR_ANCHOR_CONTENTS);
    lua_setiuservalue(L, -2, LUAR_ANCHOR_CONTENTS);
    return 1;
}

static int push_moved(lua_State *L, const char *method, luar_affine (*check_motion)(lua_State *, int)) {
    const luar_shape *shape = luar_check_own_shape(L, method);
    luar_affine motion = check_motion(L, 2);
    luar_simple_shape moved;
    if (!luar_material_is_mapped(shape->material) && luar_simple_move(&moved, shape, &motion)) {
        lua_getiuservalue(L, 1, LUAR_ANCHOR_MATERIAL);
        return luar_push_copy(L, &moved.shape, luar_simple_size(shape));
    }
    luar_wrapper *wrapper = luar_new_shape(L, sizeof *wrapper, LUAR_ANCHOR_CONTENTS);
    luar_error error;
    if (!luar_shape_move(wrapper, shape, &motion, &error)) luar_raise(L, "%s: %s", method, error.message);
    return anchor_inner(L, wrapper);
}

static int l_translate(lua_State *L) { return push_moved(L, "translate", luar_check_translation); }
static int l_rotate(lua_State *L) { return push_moved(L, "rotate", luar_check_rotation); }
static int l_scale(lua_State *L) { return push_moved(L, "scale", luar_check_scaling); }
static int l_transform(lua_State *L) {
    luar_check_no_more(L, 2, "transform", "the transform");
    return push_moved(L, "transform", luar_check_transform);
}

static int l_with(lua_State *L) {
    const luar_shape *shape = luar_check_own_shape(L, "with");
    const luar_material *material = NULL;
    luar_check(L, 2, "with", "the argument", luar_read_material, &material);
    luar_check_no_more(L, 2, "with", "the material");
    lua_settop(L, 2);
    if (luar_simple_size(shape) > 0) return luar_push_copy(L, shape, luar_simple_size(shape));
    luar_wrapper *wrapper = luar_new_shape(L, sizeof *wrapper, LUAR_ANCHOR_CONTENTS);
    luar_error error;
    if (!luar_shape_paint(wrapper, shape, material, &error)) luar_raise(L, "with: %s", error.message);
    lua_pushvalue(L, 2);
    lua_setiuservalue(L, -2, LUAR_ANCHOR_MATERIAL);
    return anchor_inner(L, wrapper);
}

static const char *read_shown(lua_State *L, int index, void *out) {
    bool shown = false;
    const char *wanted = luar_read_boolean(L, index, &shown);
    *(int *)out = shown;
    return wanted;
}

/* Takes the table of fields, and where to put what they say. */
static int read_visibility(lua_State *L) {
    static const luar_ray_kind KINDS[] = {LUAR_CAMERA_RAYS, LUAR_SHADOW_RAYS, LUAR_REFLECTED_RAYS};
    luar_ray_visibility *visibility = lua_touserdata(L, 2);
    int shown[] = {-1, -1, -1};
    lua_settop(L, 1);
    luar_read_fields(L, "visibility",
                     (const luar_field_rule[]){{"camera", read_shown, &shown[0], false},
                                               {"shadow", read_shown, &shown[1], false},
                                               {"reflection", read_shown, &shown[2], false},
                                               {0}});
    for (size_t i = 0; i < sizeof KINDS / sizeof *KINDS; i++) {
        visibility->decided |= shown[i] >= 0 ? KINDS[i] : 0;
        visibility->hidden |= shown[i] == 0 ? KINDS[i] : 0;
    }
    return 0;
}

static int l_visibility(lua_State *L) {
    const luar_shape *shape = luar_check_own_shape(L, "visibility");
    if (!lua_istable(L, 2)) luar_raise_wrong_value(L, "visibility", "its argument", "a table", 2);
    luar_check_no_more(L, 2, "visibility", "the table");
    luar_ray_visibility visibility = {0};
    lua_pushcfunction(L, read_visibility);
    lua_insert(L, 2);
    lua_pushlightuserdata(L, &visibility);
    lua_call(L, 2, 0);
    luar_visibility_shape *made = luar_new_shape(L, sizeof *made, LUAR_ANCHOR_CONTENTS);
    luar_error error;
    if (!luar_shape_set_visibility(made, shape, visibility, &error))
        luar_raise(L, "visibility: %s", error.message);
    return anchor_inner(L, &made->wrapper);
}

/* Pushes a compound of the items of the list at index 1 if it is a group, and else of the arguments. */
static luar_compound *push_compound(lua_State *L, const char *what, luar_shape_kind kind, size_t count) {
    if (count > LUAR_SHAPE_MAX_FACES) luar_raise(L, "%s: more than %d members", what, LUAR_SHAPE_MAX_FACES);
    luar_compound *compound = luar_new_shape(L, luar_compound_size(count), LUAR_ANCHOR_CONTENTS);
    compound->shape.kind = kind;
    compound->count = count;
    lua_createtable(L, (int)count, 0);
    for (int i = 1; i <= (int)count; i++) {
        if (kind == LUAR_SHAPE_GROUP)
            lua_rawgeti(L, 1, i);
        else
            lua_pushvalue(L, i);
        compound->members[i - 1] = luaL_testudata(L, -1, LUAR_SHAPE_CLASS);
        if (!compound->members[i - 1])
            luar_raise_wrong_value(L, what, lua_pushfstring(L, "member %d", i), "a shape", -2);
        lua_rawseti(L, -2, i);
    }
    lua_setiuservalue(L, -2, LUAR_ANCHOR_CONTENTS);
    return compound;
}

static int push_operation(lua_State *L, const char *what, luar_shape_kind kind, int operand_count) {
    push_compound(L, what, kind, (size_t)operand_count);
    return luar_finish_shape(L, what);
}

static int l_union(lua_State *L) { return push_operation(L, "a | b", LUAR_SHAPE_UNION, 2); }
static int l_intersection(lua_State *L) { return push_operation(L, "a & b", LUAR_SHAPE_INTERSECTION, 2); }
static int l_difference(lua_State *L) { return push_operation(L, "a - b", LUAR_SHAPE_DIFFERENCE, 2); }
static int l_complement(lua_State *L) { return push_operation(L, "~a", LUAR_SHAPE_COMPLEMENT, 1); }

static int l_arithmetic(lua_State *L) {
    luar_raise(L, "shapes join with |, &, - and ~, and move with :translate and :scale");
}

static int l_clip(lua_State *L) {
    luar_check_own_shape(L, "clip");
    return push_operation(L, "clip", LUAR_SHAPE_CLIPPED, lua_gettop(L));
}

static const char *read_name(lua_State *L, int index, void *out) {
    *(bool *)out = true;
    return lua_type(L, index) == LUA_TSTRING ? NULL : "a string";
}

static int l_group(lua_State *L) {
    bool has_name = false;
    size_t count = luar_read_list_and_fields(
        L, "luar.group",
        (const luar_field_rule[]){LUAR_MATERIAL_RULE, {"name", read_name, &has_name, false}, {0}});
    luar_compound *group = push_compound(L, "luar.group", LUAR_SHAPE_GROUP, count);
    group->shape.material = luar_take_material(L);
    if (has_name) { /* it is kept beside the members */
        lua_getiuservalue(L, -1, LUAR_ANCHOR_CONTENTS);
        lua_getfield(L, 1, "name");
        lua_setfield(L, -2, "name");
        lua_pop(L, 1);
    }
    return luar_finish_shape(L, "luar.group");
}

static int l_triangle_count(lua_State *L) {
    uint64_t count = 0;
    luar_error error;
    if (!luar_shape_count_triangles(luar_check_own_shape(L, "triangle_count"), &count, &error))
        luar_raise(L, "%s", error.message);
    lua_pushinteger(L, (lua_Integer)count);
    return 1;
}

static int l_face_count(lua_State *L) {
    lua_pushinteger(L, luar_check_own_shape(L, "face_count")->face_count);
    return 1;
}

void luar_bind_shape(lua_State *L) {
    static const luaL_Reg methods[] = {{"translate", l_translate},
                                       {"rotate", l_rotate},
                                       {"scale", l_scale},
                                       {"transform", l_transform},
                                       {"with", l_with},
                                       {"visibility", l_visibility},
                                       {"clip", l_clip},
                                       {"bounds", luar_measure_bounds},
                                       {"contains", luar_measure_contains},
                                       {"distance", luar_measure_distance},
                                       {"triangle_count", l_triangle_count},
                                       {NULL, NULL}};
    static const luaL_Reg metamethods[] = {{"__bor", l_union},      {"__band", l_intersection},
                                           {"__sub", l_difference}, {"__bnot", l_complement},
                                           {"__add", l_arithmetic}, {"__mul", l_arithmetic},
                                           {"__unm", l_arithmetic}, {NULL, NULL}};
    luar_define_class(L, LUAR_SHAPE_CLASS, methods, metamethods);
    luaL_getmetatable(L, LUAR_SHAPE_CLASS);
    lua_getfield(L, -1, "__index");
    lua_setfield(L, -3, "shape_methods"); /* for those that are written in Lua */
    lua_pop(L, 1);
    luar_set_function(L, "group", l_group);
    luar_set_function(L, "face_count", l_face_count);
}
