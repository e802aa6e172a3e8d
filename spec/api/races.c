/* Two contexts draw the same scenes at once, each on several threads, and must get the pixels that one gets
 * alone. Then a render is cancelled from another thread. `make races` runs this under ThreadSanitizer.
 * Usage: races SCENE... */
#include "many_rays.h"
#include "particles.h"

#include <luar.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 96, HEIGHT = 64, FLOATS = WIDTH * HEIGHT * 4, SAMPLES_TO_TRAIN = 24 };
enum { PARTICLES = 70000 }; /* enough for a refit to take several threads */

/* More threads than this machine may have cores. */
static const char SCENE[] = "local scene = require('luar').load_scene('%s')\n"
                            "scene.options.threads = 3\n"
                            "return scene";

typedef struct job {
    const char *path;
    size_t memory;
    float rgba[FLOATS], particles[3 * PARTICLES];
} job;

static void check(bool ok, const char *message) {
    if (ok) return;
    (void)fprintf(stderr, "races: %s\n", message);
    exit(EXIT_FAILURE);
}

static luar_context *open_scene(job *j) {
    char source[sizeof SCENE + 512];
    (void)snprintf(source, sizeof source, SCENE, j->path);
    luar_error error;
    bool trusted = strstr(source, "functions.lua") != NULL; /* it draws a canvas with luar.core */
    luar_context *context = luar_open(&(luar_settings){.memory = j->memory, .trusted = trusted}, &error);
    check(context && feed_particles(context, j->particles, PARTICLES, 1, &error) &&
              luar_load_string(context, source, NULL, &error),
          error.message);
    return context;
}

static void *draw(void *argument) {
    job *j = argument;
    luar_context *context = open_scene(j);
    luar_error error;
    luar_ray_hit hit;
    int samples = strstr(j->path, "room.lua") ? SAMPLES_TO_TRAIN : 2;
    luar_render_def def = {.width = WIDTH, .height = HEIGHT, .samples = samples};
    check(feed_particles(context, j->particles, PARTICLES, 2, &error) && luar_step(context, 0.1, &error) &&
              luar_render(context, &def, j->rgba, &error) &&
              luar_raycast_pixel(context, WIDTH / 2.0, HEIGHT / 2.0, &hit, &error) &&
              cast_two_waves(context, &error),
          error.message);
    luar_close(context);
    return NULL;
}

static void draw_twice_at_once(const char *path) {
    static job alone, first, second;
    alone.path = first.path = second.path = path;
    second.memory = (size_t)1 << 30;
    pthread_t thread;
    check(pthread_create(&thread, NULL, draw, &first) == 0, "cannot start a thread");
    draw(&second);
    pthread_join(thread, NULL);
    draw(&alone);
    for (int i = 0; i < FLOATS; i++)
        check(first.rgba[i] == alone.rgba[i] && second.rgba[i] == alone.rgba[i], "the pictures differ");
}

typedef struct canceller {
    luar_context *context;
    atomic_bool begun;
} canceller;

static bool note_progress(void *user, double done) {
    (void)done;
    atomic_store_explicit(&((canceller *)user)->begun, true, memory_order_relaxed);
    return true;
}

static void *cancel_once_begun(void *argument) {
    canceller *c = argument;
    while (!atomic_load_explicit(&c->begun, memory_order_relaxed)) sched_yield();
    luar_cancel(c->context);
    return NULL;
}

static void cancel_from_another_thread(const char *path) {
    static job j;
    j.path = path;
    canceller c = {.context = open_scene(&j)};
    luar_render_def def = {
        .width = WIDTH, .height = HEIGHT, .samples = 1 << 20, .progress = note_progress, .user = &c};
    pthread_t thread;
    luar_error error;
    check(pthread_create(&thread, NULL, cancel_once_begun, &c) == 0, "cannot start a thread");
    check(!luar_render(c.context, &def, j.rgba, &error), "the render was not cancelled");
    check(strcmp(error.message, "cancelled") == 0, error.message);
    pthread_join(thread, NULL);
    luar_close(c.context);
}

int main(int count, char **paths) {
    check(count > 1, "name some scenes");
    for (int i = 1; i < count; i++) draw_twice_at_once(paths[i]);
    cancel_from_another_thread(paths[1]);
    return 0;
}
