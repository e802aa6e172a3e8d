#include "bindings/pictures/viewport.h"

#include "bindings/values.h"

#define WHAT "scene:render"

void luar_read_viewport(lua_State *L, int index, luar_camera *camera) {
    luar_get_field(L, index, WHAT, "eye", luar_read_vector, &camera->eye);
    luar_get_field(L, index, WHAT, "corner", luar_read_vector, &camera->corner);
    luar_get_field(L, index, WHAT, "across", luar_read_vector, &camera->across);
    luar_get_field(L, index, WHAT, "down", luar_read_vector, &camera->down);
    luar_get_field(L, index, WHAT, "orthographic", luar_read_boolean, &camera->orthographic);
    luar_get_field(L, index, WHAT, "aperture", luar_read_nonnegative, &camera->aperture);
}

luar_jitter luar_get_jitter(lua_State *L, int index) {
    luar_vec3 given;
    if (!luar_get_field(L, index, WHAT, "jitter", luar_read_vector, &given)) return (luar_jitter){0};
    luaL_argcheck(L, fabs(given.x) <= 0.5 && fabs(given.y) <= 0.5 && given.z >= 0.01 && given.z <= 1, index,
                  "no such jitter");
    return (luar_jitter){(float)given.x, (float)given.y, (float)given.z};
}
