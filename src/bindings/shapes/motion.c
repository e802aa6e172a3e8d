/* What luar.animation.motion needs to put shapes and lights between two of their poses. */
#include "geometry/motion.h"
#include "bindings/shading/light.h"
#include "bindings/shapes/shape.h"
#include "bindings/shapes/transform.h"

static luar_affine pose_of_area(const luar_light *light) {
    return luar_affine_frame(light->edges[0], light->edges[1], light->direction, light->position);
}

static luar_affine motion_of_light(const luar_light *from, const luar_light *to) {
    if (from->kind == LUAR_LIGHT_AREA) return luar_motion_of_poses(pose_of_area(from), pose_of_area(to));
    return luar_motion_of_arrow(from->position, from->direction, to->position, to->direction);
}

/* Takes two shapes or lights. Returns the transform from the first to the second, or nothing. */
static int l_between(lua_State *L) {
    const luar_shape *from = luaL_testudata(L, 1, LUAR_SHAPE_CLASS),
                     *to = luaL_testudata(L, 2, LUAR_SHAPE_CLASS);
    const luar_light *a = luaL_testudata(L, 1, LUAR_LIGHT_CLASS), *b = luaL_testudata(L, 2, LUAR_LIGHT_CLASS);
    luar_affine motion;
    if (a && b && a->kind == b->kind)
        motion = motion_of_light(a, b);
    else if (!from || !to || !luar_motion_between(from, to, &motion))
        return 0;
    bool is_sound = luar_affine_is_finite(&motion) && luar_affine_determinant(&motion) > 0;
    return is_sound ? luar_push_transform(L, motion) : 0;
}

/* Takes a transform and how often to halve it. Returns nothing if it cannot be. */
static int l_root(lua_State *L) {
    luar_affine motion = luar_check_transform(L, 1);
    for (lua_Integer left = luaL_checkinteger(L, 2); left > 0; left--)
        if (!luar_motion_halve(&motion)) return 0;
    return luar_push_transform(L, motion);
}

static int l_power(lua_State *L) {
    return luar_push_transform(
        L, luar_motion_repeat(luar_check_transform(L, 1), (unsigned)luaL_checkinteger(L, 2)));
}

void luar_bind_motion(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"motion_between", l_between}, {"motion_root", l_root}, {"motion_power", l_power}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
