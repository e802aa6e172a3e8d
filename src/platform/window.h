/* A window that shows frames and reports input. Use it from the main thread. */
#ifndef LUAR_WINDOW_H
#define LUAR_WINDOW_H
#include "canvas/canvas.h"
#include "platform/sdl.h"

typedef struct luar_window {
    luar_sdl sdl;
    SDL_Window *handle;  /* NULL once closed */
    float desktop_scale; /* where the system measures windows in pixels, and leaves enlarging them to us */
} luar_window;

typedef struct luar_window_size {
    int width, height; /* pixels */
    float density;     /* pixels in one unit of SDL's pointer positions */
    float scale;       /* pixels in a point */
} luar_window_size;

/* The size is in points, and shrinks to fit the screen. Fails when there is no display. */
bool luar_window_open(luar_window *window, const char *title, int width, int height, luar_error *error);
void luar_window_close(luar_window *window);
bool luar_window_measure(luar_window *window, luar_window_size *size, luar_error *error);
void luar_window_present(luar_window *window, const luar_frame *frame);
bool luar_window_wait(luar_window *window, SDL_Event *event, int milliseconds); /* false if none came */
#endif
