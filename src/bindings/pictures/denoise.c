#include "render/film/denoise.h"
#include "bindings/pictures/image.h"
#include "bindings/system.h"
#include "bindings/watchdog.h"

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

void luar_bind_denoise(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"check_denoiser", l_check_denoiser}, {"denoise", l_denoise}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
