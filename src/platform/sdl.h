/* SDL2, loaded when a window or a speaker is first opened, so that nothing else needs it or waits for it. */
#ifndef LUAR_SDL_H
#define LUAR_SDL_H
#include "formats/shared_library.h"

#define SDL_DISABLE_IMMINTRIN_H
#define SDL_MAIN_HANDLED
#include <SDL2/SDL.h>

#define LUAR_SDL_FUNCTIONS(EACH)                                                                             \
    EACH(SDL_InitSubSystem)                                                                                  \
    EACH(SDL_QuitSubSystem)                                                                                  \
    EACH(SDL_GetError)                                                                                       \
    EACH(SDL_SetHint)                                                                                        \
    EACH(SDL_GetCurrentVideoDriver)                                                                          \
    EACH(SDL_GetDisplayDPI)                                                                                  \
    EACH(SDL_GetDisplayUsableBounds)                                                                         \
    EACH(SDL_CreateWindow)                                                                                   \
    EACH(SDL_DestroyWindow)                                                                                  \
    EACH(SDL_GetWindowSize)                                                                                  \
    EACH(SDL_GetWindowSurface)                                                                               \
    EACH(SDL_UpdateWindowSurface)                                                                            \
    EACH(SDL_ConvertPixels)                                                                                  \
    EACH(SDL_SetWindowTitle)                                                                                 \
    EACH(SDL_SetClipboardText)                                                                               \
    EACH(SDL_SetWindowFullscreen)                                                                            \
    EACH(SDL_SetRelativeMouseMode)                                                                           \
    EACH(SDL_PollEvent)                                                                                      \
    EACH(SDL_Delay)                                                                                          \
    EACH(SDL_GetModState)                                                                                    \
    EACH(SDL_GetKeyName)                                                                                     \
    EACH(SDL_GetScancodeName)                                                                                \
    EACH(SDL_OpenAudioDevice)                                                                                \
    EACH(SDL_PauseAudioDevice)                                                                               \
    EACH(SDL_CloseAudioDevice)                                                                               \
    EACH(SDL_LockAudioDevice)                                                                                \
    EACH(SDL_UnlockAudioDevice)                                                                              \
    EACH(SDL_RWFromFile)                                                                                     \
    EACH(SDL_LoadWAV_RW)                                                                                     \
    EACH(SDL_FreeWAV)                                                                                        \
    EACH(SDL_NewAudioStream)                                                                                 \
    EACH(SDL_AudioStreamPut)                                                                                 \
    EACH(SDL_AudioStreamAvailable)                                                                           \
    EACH(SDL_AudioStreamGet)                                                                                 \
    EACH(SDL_FreeAudioStream)

#define LUAR_SDL_MEMBER(function) LUAR_IMPORTED(function);
typedef struct luar_sdl {
    LUAR_SDL_FUNCTIONS(LUAR_SDL_MEMBER)
} luar_sdl;

bool luar_sdl_load(luar_sdl *sdl, luar_error *error);
#endif
