/* Images as functions use them: read from files, sampled and filtered. */
#include "bindings/functions/program.h"
#include "bindings/pictures/image.h"
#include "bindings/system.h"
#include "render/film/image_filter.h"
#include "tape/code.h"

#include <errno.h>

/* Takes a file's bytes, whether they are linear, and how u and v wrap. Gives an image, or nil and why not. */
static int l_decode_image(lua_State *L) {
    static const char *const wraps[] = {[LUAR_WRAP_REPEAT] = "repeat", [LUAR_WRAP_CLAMP] = "clamp", NULL};
    size_t size = 0;
    const char *file = luaL_checklstring(L, 1, &size);
    bool linear = lua_toboolean(L, 2);
    luar_texture texture = {.wrap_u = luaL_checkoption(L, 3, "repeat", wraps),
                            .wrap_v = luaL_checkoption(L, 4, "repeat", wraps)};
    luar_image_owner *owner = luar_new_image_owner(L);
    owner->texture = texture;
    luar_error error;
    errno = 0; /* a damaged texture may be left out, but running out of memory must raise */
    if (!luar_decode_image(&owner->decoded, file, size, linear, &error)) {
        if (errno == ENOMEM) luar_raise(L, "out of memory for an image");
        return luar_push_failure(L, &error);
    }
    return 1;
}

static int l_sample(lua_State *L) {
    const luar_texture *texture = luar_check_texture(L, 1);
    float place[3] = {LUAR_MASK_TRUE, (float)luaL_checknumber(L, 2), (float)luaL_checknumber(L, 3)}, rgba[4];
    luar_operate(LUAR_OP_sample, texture, place, rgba);
    luar_push_vec3(L, vec3(rgba[0], rgba[1], rgba[2]));
    lua_pushnumber(L, rgba[3]);
    return 2;
}

static int l_filter(lua_State *L) {
    const luar_image *from = luar_check_image(L, 1);
    if (!lua_isfunction(L, 2)) luar_raise_wrong_value(L, "image:filter", "the argument", "a function", 2);
    luar_push_new_program(L, 2, "filter");
    const luar_program *program = luar_fresh_program(L, -1);
    luar_effort effort = luar_default_effort(L);
    luar_image *to = luar_new_image(L, from->width, from->height);
    luar_error error;
    if (luar_filter_image(program->tape, from, to, effort, &error)) return 1;
    luar_raise_as_is(L, error.message);
}

void luar_bind_texture(lua_State *L) {
    luar_set_function(L, "decode_image", l_decode_image);
    lua_getfield(L, -1, "image_methods");
    luaL_setfuncs(L, (const luaL_Reg[]){{"sample", l_sample}, {"filter", l_filter}, {NULL, NULL}}, 0);
    lua_pop(L, 1);
}
