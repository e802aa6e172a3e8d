#include "platform/window.h"

#include "os/os.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const float STANDARD_DPI = 96, MAX_SCREEN_FRACTION = 0.9F;

static bool driver_is(const luar_sdl *sdl, const char *name) {
    return strcmp(sdl->SDL_GetCurrentVideoDriver(), name) == 0;
}

static float desktop_scale(const luar_sdl *sdl) {
    const char *chosen = getenv("LUAR_SCALE");
    float dpi = 0, scale = chosen ? strtof(chosen, NULL) : 0;
    if (!(scale > 0) && driver_is(sdl, "x11") && sdl->SDL_GetDisplayDPI(0, NULL, &dpi, NULL) == 0)
        scale = floorf(2 * dpi / STANDARD_DPI + 0.25F) / 2;
    return fminf(fmaxf(scale, 1), 4);
}

static SDL_Window *create(const luar_window *window, const char *title, float width, float height) {
    const luar_sdl *sdl = &window->sdl;
    float scale = window->desktop_scale;
    SDL_Rect screen;
    if (sdl->SDL_GetDisplayUsableBounds(0, &screen) == 0)
        scale = fminf(scale, MAX_SCREEN_FRACTION * fminf(screen.w / width, screen.h / height));
    /* X takes frames from shared memory, and starts sooner without OpenGL. */
    if (driver_is(sdl, "x11")) sdl->SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    return sdl->SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, (int)(width * scale),
                                 (int)(height * scale), SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
}

bool luar_window_open(luar_window *window, const char *title, int width, int height, luar_error *error) {
    luar_sdl *sdl = &window->sdl;
    /* Without one, SDL would take over the console or draw where nobody can see. */
    if (!luar_os_has_display()) return luar_fail(error, "there is no display");
    if (!luar_sdl_load(sdl, error)) return false;
    sdl->SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    sdl->SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    sdl->SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    if (sdl->SDL_InitSubSystem(SDL_INIT_VIDEO) != 0) return luar_fail(error, "%s", sdl->SDL_GetError());
    if (driver_is(sdl, "offscreen") || driver_is(sdl, "dummy")) {
        luar_fail(error, "the display does not answer");
    } else {
        window->desktop_scale = desktop_scale(sdl);
        window->handle = create(window, title, (float)width, (float)height);
        if (!window->handle) luar_fail(error, "%s", sdl->SDL_GetError());
    }
    if (!window->handle) sdl->SDL_QuitSubSystem(SDL_INIT_VIDEO);
    return window->handle;
}

void luar_window_close(luar_window *window) {
    if (!window->handle) return;
    window->sdl.SDL_DestroyWindow(window->handle);
    window->sdl.SDL_QuitSubSystem(SDL_INIT_VIDEO);
    window->handle = NULL;
}

bool luar_window_measure(luar_window *window, luar_window_size *size, luar_error *error) {
    const SDL_Surface *surface = window->sdl.SDL_GetWindowSurface(window->handle);
    if (!surface) return luar_fail(error, "cannot draw in the window: %s", window->sdl.SDL_GetError());
    int units = 1;
    window->sdl.SDL_GetWindowSize(window->handle, &units, NULL);
    float density = (float)surface->w / (float)units;
    *size = (luar_window_size){surface->w, surface->h, density, density * window->desktop_scale};
    return true;
}

/* A frame from before a resize is cropped. */
void luar_window_present(luar_window *window, const luar_frame *frame) {
    const luar_sdl *sdl = &window->sdl;
    SDL_Surface *surface = sdl->SDL_GetWindowSurface(window->handle);
    if (!surface) return;
    sdl->SDL_ConvertPixels(SDL_min(frame->width, surface->w), SDL_min(frame->height, surface->h),
                           SDL_PIXELFORMAT_RGBA32, frame->rgba, 4 * frame->width, surface->format->format,
                           surface->pixels, surface->pitch);
    sdl->SDL_UpdateWindowSurface(window->handle);
}

/* SDL's own wait wakes itself through a second X connection. On a busy machine that message can arrive after
 * the window has gone, and Xlib then ends the process. */
bool luar_window_wait(luar_window *window, SDL_Event *event, int milliseconds) {
    enum { POLL_MILLISECONDS = 4 };
    for (; !window->sdl.SDL_PollEvent(event); milliseconds -= POLL_MILLISECONDS) {
        if (milliseconds <= 0) return false;
        window->sdl.SDL_Delay((Uint32)SDL_min(milliseconds, POLL_MILLISECONDS));
    }
    return true;
}
