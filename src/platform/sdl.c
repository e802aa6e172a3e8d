#include "platform/sdl.h"

static const luar_library SDL2 = {
    "SDL2", LUAR_PACKAGE("libsdl2-2.0-0", "sdl2"), {LUAR_SONAME("libSDL2-2.0", "0")}};

bool luar_sdl_load(luar_sdl *sdl, luar_error *error) {
#define IMPORT(function) &&LUAR_IMPORT(&SDL2, sdl, function, error)
    if (!(true LUAR_SDL_FUNCTIONS(IMPORT))) return false;
    sdl->SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    return true;
}
