#include "bindings/shapes/transform.h"

#define TRANSFORM "luar.transform"

luar_affine luar_check_translation(lua_State *L, int index) {
    return luar_affine_translation(luar_check_xyz(L, index, "translate", "the offset", luar_read_vector));
}

luar_affine luar_check_rotation(lua_State *L, int index) {
    double degrees = 0;
    luar_check(L, index, "rotate", "the angle", luar_read_number, &degrees);
    if (!lua_istable(L, index + 1) && lua_isnoneornil(L, index + 3))
        luar_raise(L,
                   "rotate: the axis must be a vector that follows one angle, as in rotate(90, {0, 1, 0})");
    luar_vec3 axis = luar_check_xyz(L, index + 1, "rotate", "the axis", luar_read_direction);
    if (vec3_length(axis) == 0) luar_raise(L, "rotate: the axis must not be zero");
    return luar_affine_rotation(degrees, axis);
}

luar_affine luar_check_scaling(lua_State *L, int index) {
    luar_vec3 factors = luar_check_xyz(L, index, "scale", "the factor", luar_read_extent);
    if (factors.x == 0 || factors.y == 0 || factors.z == 0) luar_raise(L, "scale: a factor must not be zero");
    return luar_affine_scaling(factors);
}

luar_affine luar_check_transform(lua_State *L, int index) {
    const luar_affine *transform = luaL_testudata(L, index, TRANSFORM);
    if (!transform) luar_raise_wrong_value(L, "transform", "the argument", "a " TRANSFORM, index);
    return *transform;
}

int luar_push_transform(lua_State *L, luar_affine transform) {
    luar_affine inverse = luar_affine_inverse(&transform);
    if (!luar_affine_is_finite(&transform) || !luar_affine_is_finite(&inverse))
        luar_raise(L, TRANSFORM ": the matrix must be finite and have an inverse");
    *(luar_affine *)luar_new_object(L, TRANSFORM, sizeof transform, 0) = transform;
    return 1;
}

static int l_identity(lua_State *L) { return luar_push_transform(L, affine_identity()); }
static int l_translate(lua_State *L) { return luar_push_transform(L, luar_check_translation(L, 1)); }
static int l_rotate(lua_State *L) { return luar_push_transform(L, luar_check_rotation(L, 1)); }
static int l_scale(lua_State *L) { return luar_push_transform(L, luar_check_scaling(L, 1)); }

static int l_frame(lua_State *L) {
    luar_vec3 x = vec3(1, 0, 0), y = vec3(0, 1, 0), z = vec3(0, 0, 1), origin = vec3_all(0);
    luar_read_fields(L, TRANSFORM ".frame",
                     (const luar_field_rule[]){{"x", luar_read_direction, &x, false},
                                               {"y", luar_read_direction, &y, false},
                                               {"z", luar_read_direction, &z, false},
                                               {"origin", luar_read_vector, &origin, false},
                                               {0}});
    return luar_push_transform(L, luar_affine_frame(x, y, z, origin));
}

static int l_inverse(lua_State *L) {
    luar_affine transform = luar_check_transform(L, 1);
    return luar_push_transform(L, luar_affine_inverse(&transform));
}

static int l_direction(lua_State *L) {
    luar_affine transform = luar_check_transform(L, 1);
    luar_vec3 direction = luar_check_xyz(L, 2, "transform:direction", "the argument", luar_read_vector);
    luar_push_vec3(L, affine_direction(&transform, direction));
    return 1;
}

static int l_multiply(lua_State *L) {
    const luar_affine *second = luaL_testudata(L, 1, TRANSFORM), *first = luaL_testudata(L, 2, TRANSFORM);
    if (!second) luar_raise_wrong_value(L, "a * transform", "a", "a transform", 1);
    if (first) return luar_push_transform(L, luar_affine_multiply(second, first));
    luar_vec3 point;
    if (luar_read_vector(L, 2, &point))
        luar_raise_wrong_value(L, "transform * b", "b", "a transform or a finite vector", 2);
    luar_push_vec3(L, affine_point(second, point));
    return 1;
}

void luar_bind_transform(lua_State *L) {
    static const luaL_Reg methods[] = {{"inverse", l_inverse}, {"direction", l_direction}, {NULL, NULL}};
    static const luaL_Reg metamethods[] = {{"__mul", l_multiply}, {NULL, NULL}};
    static const luaL_Reg functions[] = {{"identity", l_identity}, {"translate", l_translate},
                                         {"rotate", l_rotate},     {"scale", l_scale},
                                         {"frame", l_frame},       {NULL, NULL}};
    luar_define_class(L, TRANSFORM, methods, metamethods);
    luaL_newlib(L, functions);
    lua_setfield(L, -2, "transform");
}
