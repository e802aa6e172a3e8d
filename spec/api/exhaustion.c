/* Fails each allocation in turn, while a context opens, and while each scene is loaded, stepped, drawn and
 * saved. The call must fail for want of memory, or else do without. Trying again must give the picture that
 * an undisturbed run does, and closing must leave no block and no open file behind.
 * Usage: exhaustion LUA_STRIDE OUTPUT SCENE... */
#include "failing_heap.h"

#include "many_rays.h"
#include "particles.h"

#include <luar.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SIDE = 8, FLOATS = SIDE * SIDE * 4, SAMPLES_TO_TRAIN = 2048, LUA_FAILURES_TO_A_RETRY = 61 };
enum { PARTICLES = 150 };
typedef enum stage { OPEN, LOAD, STEP, RENDER, RAYCAST, SHOW, SAVE, CALL, STAGE_COUNT } stage;

typedef struct run {
    const char *scene, *output;
    bool opening_counts;
    luar_context *context;
    float rgba[FLOATS];
    luar_error error;
} run;

static void require(const run *r, stage at, bool holds, const char *fault) {
    static const char *const names[] = {"open", "load", "step", "render", "raycast",
                                        "show", "save", "call", "close"};
    if (holds) return;
    (void)fprintf(stderr, "%s, %s: %s\n", r->scene, names[at], fault);
    _exit(EXIT_FAILURE);
}

static bool echo(void *user, const luar_value *arguments, int count, luar_value *result, luar_error *error) {
    (void)user, (void)error;
    *result = arguments[count - 1];
    return true;
}

static bool perform(run *r, stage at) {
    /* With a limit, Lua has no pool, and each of its blocks comes from realloc. */
    luar_settings settings = {.memory = (size_t)1 << 30, .threads = 1};
    settings.trusted = strstr(r->scene, "functions.lua") != NULL; /* it draws a canvas with luar.core */
    int samples = strstr(r->scene, "room.lua") ? SAMPLES_TO_TRAIN : 1;
    luar_render_def def = {.width = SIDE, .height = SIDE, .samples = samples};
    static const luar_value words[] = {{.type = LUAR_XYZ}, {.type = LUAR_TEXT, .text = "hello"}};
    uint8_t bytes[FLOATS];
    float particles[3 * PARTICLES];
    luar_ray_hit hit;
    switch (at) {
    case OPEN: return (r->context = luar_open(&settings, &r->error)) != NULL;
    case LOAD:
        return feed_particles(r->context, particles, PARTICLES, 1, &r->error) &&
               luar_load_file(r->context, r->scene, &r->error);
    case STEP:
        return feed_particles(r->context, particles, PARTICLES, 2, &r->error) &&
               luar_step(r->context, 0.05, &r->error);
    case RENDER:
        return luar_render_passes(r->context, &def, r->rgba, &(luar_pass_buffer){"element", NULL}, 1,
                                  &r->error);
    case RAYCAST:
        return luar_raycast_pixel(r->context, SIDE / 2.0, SIDE / 2.0, &hit, &r->error) &&
               cast_two_waves(r->context, &r->error);
    case SHOW: return luar_read_srgb(r->context, bytes, sizeof bytes / SIDE, &r->error);
    case SAVE: return luar_save(r->context, r->output, &r->error);
    default:
        return luar_register(r->context, "echo", echo, NULL, &r->error) &&
               luar_call(r->context, "echo", words, 2, NULL, &r->error);
    }
}

static void close_and_count(run *r, int descriptors) {
    luar_close(r->context);
    r->context = NULL;
    require(r, STAGE_COUNT, heap.live_blocks == 0, "memory has leaked");
    require(r, STAGE_COUNT, open_descriptors() == descriptors, "a file is left open");
}

/* In a child, once the stage in which it was refused has ended. A step that fails has moved some things and
 * not others, so the scene is loaded afresh; but what is left must still be safe to draw. */
static void recover(run *r, stage at, bool ok, const run *undisturbed) {
    if (!ok) require(r, at, strstr(r->error.message, "memory"), r->error.message);
    bool retries = heap.refused_core ? !heap.keeps_refusing : heap.tried % LUA_FAILURES_TO_A_RETRY == 0;
    if (!ok && !retries) return;
    heap.keeps_refusing = false;
    if (!ok && at == STEP) require(r, at, perform(r, STEP) && perform(r, RENDER), r->error.message);
    stage last = at > RENDER ? at : RENDER;
    for (stage next = ok ? at + 1 : at == STEP ? LOAD : at; next <= last; next++)
        require(r, next, perform(r, next), r->error.message);
    for (int i = 0; i < FLOATS; i++)
        require(r, at, r->rgba[i] == undisturbed->rgba[i],
                ok ? "no error, but another picture" : "trying again gives another picture");
}

/* Nothing is refused when there is no undisturbed run yet to compare with. */
static void go_through(run *r, const run *undisturbed) {
    int descriptors = open_descriptors();
    heap.core_count = heap.lua_count = 0;
    for (stage at = OPEN; at < STAGE_COUNT && !heap.is_child; at++) {
        heap.armed = undisturbed && (at > OPEN || r->opening_counts);
        bool ok = perform(r, at);
        heap.armed = false;
        if (heap.is_child)
            recover(r, at, ok, undisturbed);
        else
            require(r, at, ok, r->error.message);
    }
    close_and_count(r, descriptors);
    if (heap.is_child) _exit(0);
}

static void exhaust(run *r) {
    run undisturbed = *r;
    go_through(&undisturbed, NULL);
    heap.put_off_count = 0;
    go_through(r, &undisturbed);
    for (long i = 0; i < heap.put_off_count; i++) {
        pid_t child = fork();
        if (child == 0) {
            heap.sole_refusal = heap.put_off[i];
            go_through(r, &undisturbed);
            require(r, STAGE_COUNT, false, "the allocation was not reached again");
        }
        heap.faults += !child_succeeds(child);
    }
    (void)printf("%s: refused %ld of Lua's %ld allocations, and the core's %ld\n", r->scene,
                 heap.lua_count / heap.lua_stride, heap.lua_count, heap.core_count);
    (void)fflush(stdout);
}

int main(int count, char **words) {
    heap.lua_stride = count > 3 ? strtol(words[1], NULL, 10) : 0;
    if (heap.lua_stride < 1) return fputs("usage: exhaustion LUA_STRIDE OUTPUT SCENE...\n", stderr), 2;
    close_inherited_descriptors();
    for (int i = 3; i < count; i++)
        exhaust(&(run){.scene = words[i], .output = words[2], .opening_counts = i == 3});
    return heap.faults == 0 && heap.tried > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
