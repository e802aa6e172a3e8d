/* Shows a live scene in a texture of its own window. Drag to orbit, click to measure, and press Space to
 * pause, which lets the picture refine.
 *
 *     cc live.c $(pkg-config --cflags --libs luar sdl2) -lm -o live
 *     ./live SCENE */
#include <SDL2/SDL.h>
#include <luar.h>
#include <math.h>
#include <stdio.h>

enum { WIDTH = 640, HEIGHT = 360, ENOUGH_SAMPLES = 256 };

typedef struct viewer {
    luar_context *context;
    luar_error error;
    luar_view view;
    bool paused, closed;
} viewer;

static bool orbit(viewer *v, double radians) {
    double x = v->view.eye.x - v->view.target.x, z = v->view.eye.z - v->view.target.z;
    v->view.eye.x = v->view.target.x + x * cos(radians) - z * sin(radians);
    v->view.eye.z = v->view.target.z + x * sin(radians) + z * cos(radians);
    return luar_set_camera(v->context, &v->view, &v->error);
}

static bool measure(viewer *v, int x, int y) {
    luar_ray_hit hit;
    if (!luar_raycast_pixel(v->context, x + 0.5, y + 0.5, &hit, &v->error)) return false;
    if (hit.found) printf("object %d is %.2f away\n", hit.object, hit.distance);
    return true;
}

static bool handle(viewer *v, const SDL_Event *event) {
    if (event->type == SDL_QUIT) v->closed = true;
    if (event->type == SDL_KEYDOWN && event->key.keysym.sym == SDLK_SPACE) v->paused = !v->paused;
    if (event->type == SDL_MOUSEMOTION && event->motion.state) return orbit(v, 0.01 * event->motion.xrel);
    if (event->type == SDL_MOUSEBUTTONDOWN) return measure(v, event->button.x, event->button.y);
    return true;
}

static bool draw(viewer *v, SDL_Texture *texture, double seconds) {
    if (!v->paused && !luar_step(v->context, fmin(seconds, 0.1), &v->error)) return false;
    if (luar_refined_samples(v->context) >= ENOUGH_SAMPLES) return SDL_Delay(10), true;
    luar_render_def def = {
        .width = WIDTH, .height = HEIGHT, .mode = v->paused ? NULL : "whitted", .refine = true};
    if (!luar_render(v->context, &def, NULL, &v->error)) return false;
    void *pixels = NULL;
    int pitch = 0;
    SDL_LockTexture(texture, NULL, &pixels, &pitch);
    bool ok = luar_read_srgb(v->context, pixels, (size_t)pitch, &v->error);
    SDL_UnlockTexture(texture);
    return ok;
}

static bool show(viewer *v) {
    SDL_Window *window = NULL;
    SDL_Renderer *renderer = NULL;
    if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
        SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &window, &renderer) != 0)
        return SDL_strlcpy(v->error.message, SDL_GetError(), sizeof v->error.message), false;
    SDL_SetWindowTitle(window, "luar");
    SDL_Texture *texture =
        SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STREAMING, WIDTH, HEIGHT);
    bool ok = true;
    for (Uint64 before = SDL_GetTicks64(); ok && !v->closed;) {
        Uint64 now = SDL_GetTicks64();
        ok = draw(v, texture, (double)(now - before) / 1000);
        before = now;
        SDL_RenderCopy(renderer, texture, NULL, NULL);
        SDL_RenderPresent(renderer);
        for (SDL_Event event; ok && SDL_PollEvent(&event);) ok = handle(v, &event);
    }
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
    return ok;
}

int main(int count, char **words) {
    if (count != 2) return fputs("usage: live SCENE\n", stderr), 2;
    viewer v = {0};
    v.context = luar_open(NULL, &v.error);
    bool ok = v.context && luar_load_file(v.context, words[1], &v.error) &&
              luar_get_camera(v.context, (double)WIDTH / HEIGHT, &v.view, &v.error) && show(&v);
    if (!ok) (void)fprintf(stderr, "%s\n", v.error.message);
    luar_close(v.context);
    SDL_Quit();
    return ok ? 0 : 1;
}
