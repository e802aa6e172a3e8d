/* Temporal upscaling, for luar.app.picture. */
#include "render/temporal/upscaler.h"
#include "bindings/pictures/image.h"
#include "bindings/pictures/viewport.h"
#include "bindings/screen/canvas.h"
#include "bindings/shapes/transform.h"
#include "bindings/system.h"

#include <string.h>

#define UPSCALER "luar.upscaler"

typedef struct upscaler_owner {
    luar_upscaler *upscaler;
    luar_frame *frame; /* its user value */
} upscaler_owner;

/* Takes the frame that it draws in. */
static int l_upscaler(lua_State *L) {
    luar_frame *frame = luar_check_frame(L, 1);
    upscaler_owner *owner = luar_new_object(L, UPSCALER, sizeof *owner, 1);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    *owner = (upscaler_owner){luar_upscaler_create(frame->width, frame->height), frame};
    if (!owner->upscaler)
        luar_raise(L, "out of memory for a picture of %d x %d", frame->width, frame->height);
    return 1;
}

static const upscaler_owner *check_owner(lua_State *L) {
    const upscaler_owner *owner = luaL_checkudata(L, 1, UPSCALER);
    if (!owner->upscaler) luar_raise(L, "the upscaler has been collected");
    return owner;
}

static int l_free(lua_State *L) {
    upscaler_owner *owner = luaL_checkudata(L, 1, UPSCALER);
    luar_upscaler_destroy(owner->upscaler);
    owner->upscaler = NULL;
    return 0;
}

/* Leaves their array on the stack. The list is as scene:take_motions gives it. */
static void read_motions(lua_State *L, int list, luar_temporal_frame *frame) {
    frame->motion_count = lua_istable(L, list) ? lua_rawlen(L, list) / 2 : 0;
    luar_object_motion *motions = lua_newuserdatauv(L, frame->motion_count * sizeof *motions, 0);
    for (size_t i = 0; i < frame->motion_count; i++) {
        lua_rawgeti(L, list, 2 * (lua_Integer)i + 1);
        lua_rawgeti(L, list, 2 * (lua_Integer)i + 2);
        bool is_replaced = !lua_toboolean(L, -1);
        motions[i] = (luar_object_motion){
            (int32_t)luaL_checkinteger(L, -2),
            is_replaced ? affine_identity() : luar_check_transform(L, lua_gettop(L)), is_replaced};
        lua_pop(L, 2);
    }
    frame->motions = motions;
}

/* Takes an image, the options that drew it, its viewport, and to keep the history, its hits and the motions.
 */
static int l_add(lua_State *L) {
    enum { IMAGE = 2, OPTIONS, VIEWPORT, HITS, MOTIONS };
    lua_settop(L, MOTIONS);
    const upscaler_owner *owner = check_owner(L);
    luaL_checktype(L, OPTIONS, LUA_TTABLE);
    luaL_checktype(L, VIEWPORT, LUA_TTABLE);
    luar_temporal_frame frame = {.image = luar_check_image(L, IMAGE),
                                 .hits = lua_isnil(L, HITS) ? NULL : luar_check_image(L, HITS),
                                 .jitter = luar_get_jitter(L, OPTIONS),
                                 .samples =
                                     (int)luar_get_integer(L, OPTIONS, "samples", 1, 1, LUAR_MAX_SAMPLES),
                                 .has_own_rays = lua_getfield(L, VIEWPORT, "program") != LUA_TNIL};
    const luar_image *image = frame.image, *hits = frame.hits ? frame.hits : image;
    luaL_argcheck(L, image->width <= owner->frame->width && image->height <= owner->frame->height, IMAGE,
                  "too large");
    luaL_argcheck(L, hits->width == image->width && hits->height == image->height, HITS, "of another size");
    lua_getfield(L, OPTIONS, "mode");
    frame.is_noisy = strcmp(luaL_checkstring(L, -1), "path") == 0;
    luar_read_viewport(L, VIEWPORT, &frame.camera);
    read_motions(L, MOTIONS, &frame);
    if (!luar_upscaler_add(owner->upscaler, &frame, owner->frame->rgba, luar_check_effort(L, OPTIONS)))
        luar_raise(L, "out of memory");
    return 0;
}

static int l_show(lua_State *L) {
    const upscaler_owner *owner = check_owner(L);
    luar_upscaler_show(owner->upscaler, owner->frame->rgba, luar_default_effort(L).isa);
    return 0;
}

void luar_bind_upscaler(lua_State *L) {
    luar_define_class(L, UPSCALER, (const luaL_Reg[]){{"add", l_add}, {"show", l_show}, {NULL, NULL}},
                      (const luaL_Reg[]){{"__gc", l_free}, {NULL, NULL}});
    luar_set_function(L, "upscaler", l_upscaler);
}
