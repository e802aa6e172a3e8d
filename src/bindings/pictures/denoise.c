#include "render/film/denoise.h"
#include "bindings/pictures/image.h"
#include "bindings/system.h"
#include "bindings/watchdog.h"
#include "render/film/fast_denoise.h"

KERNEL_BUILDS(luar_fast_denoiser, denoise_fast);

static int l_check_denoiser(lua_State *L) {
    luar_error error;
    if (!luar_can_denoise(&error)) luar_raise(L, "%s", error.message);
    return 0;
}

/* Takes a fresh picture, its albedo and normal passes, and the render's options. */
static int l_denoise(lua_State *L) {
    luar_image picture = *luar_check_image(L, 1);
    luar_error error;
    if (!luar_denoise(&picture, luar_check_image(L, 2), luar_check_image(L, 3),
                      luar_check_effort(L, 4).threads, &luar_caught_signal, &error))
        luar_raise(L, "%s", error.message);
    return 0;
}

static const luar_image *check_alike(lua_State *L, int index, const luar_image *model) {
    const luar_image *image = luar_check_image(L, index);
    luaL_argcheck(L, image->width == model->width && image->height == model->height, index,
                  "of another size");
    return image;
}

/* Takes a fresh picture, its guide and normal passes, its moments or nil, the render's options with any
 * `denoise_strength`, and a picture to write to as `bloom` does. Gives the result. */
static int l_denoise_fast(lua_State *L) {
    enum { PICTURE = 1, GUIDE, NORMAL, MOMENTS, OPTIONS, INTO };
    const luar_image *picture = luar_check_image(L, PICTURE);
    luaL_checktype(L, OPTIONS, LUA_TTABLE);
    luar_effort effort = luar_check_effort(L, OPTIONS);
    double strength = 1;
    luar_get_field(L, OPTIONS, "scene:render", "denoise_strength", luar_read_fraction, &strength);
    luar_fast_denoise_def def = {picture,
                                 check_alike(L, GUIDE, picture),
                                 check_alike(L, NORMAL, picture),
                                 lua_isnil(L, MOMENTS) ? NULL : check_alike(L, MOMENTS, picture),
                                 (float)strength,
                                 effort.threads};
    if (!denoise_fast_builds[effort.isa](&def, luar_push_result_image(L, INTO, picture)))
        luar_raise(L, "out of memory for denoising");
    return 1;
}

void luar_bind_denoise(lua_State *L) {
    static const luaL_Reg functions[] = {{"check_denoiser", l_check_denoiser},
                                         {"denoise", l_denoise},
                                         {"denoise_fast", l_denoise_fast},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
