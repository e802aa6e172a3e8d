#include "case.h"

#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { LIMIT = 48 << 20 };

CASE(limits_the_heap_and_the_renderer_together) {
    reopen((luar_settings){.memory = LIMIT, .threads = 1});
    luar_render_def def = {.width = 1024, .height = 1536, .mode = "flat", .samples = 1}; /* 24 MiB */
    CHECK(load("") && luar_render(context, &def, NULL, &error));
    CHECK(luar_memory_used(context) > 24 << 20);
    const char *hoard = "hoard = {} for i = 1, 28 do hoard[i] = ('x'):rep(1 << 20) end";
    FAILS(load(hoard), "script:1: out of memory (the limit is 48 MiB)");
    reopen((luar_settings){.memory = LIMIT, .threads = 1});
    CHECK(load(hoard));
    FAILS(luar_render(context, &def, NULL, &error), "the limit is");
    CHECK(load("hoard = nil") && luar_render(context, &def, NULL, &error));
    FAILS(luar_open(&(luar_settings){.memory = 1000}, &error), "the limit is 1000");
}

CASE(recovers_from_a_script_that_fills_memory) {
    reopen((luar_settings){.memory = 16 << 20, .threads = 1});
    FAILS(load("local list while true do list = { list } end"), "memory");
    CHECK(luar_memory_used(context) < 2 << 20);
    CHECK(load("") && luar_render(context, &(luar_render_def){.width = 8, .height = 8}, NULL, &error));
}

CASE(does_not_hold_garbage_against_the_limit) {
    reopen((luar_settings){.memory = 24 << 20, .threads = 1});
    CHECK(load("for i = 1, 30 do scene:render{ size = {512, 512}, mode = 'flat', samples = 1 } end"));
    for (int i = 0; i < 30; i++) {
        luar_render_def def = {.width = 512 + i, .height = 512, .mode = "flat", .samples = 1};
        CHECK(load("luar.water{ size = 128 }") && luar_render(context, &def, NULL, &error));
    }
}

typedef struct census {
    int threads, looks;
    size_t bytes;
} census;

static int thread_count(void) {
    char line[256];
    int count = 0;
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status))
        if (strncmp(line, "Threads:", 8) == 0) count = (int)strtol(line + 8, NULL, 10);
    CHECK(status && fclose(status) == 0);
    return count;
}

static bool take_census(void *user, double done) {
    (void)done;
    census *most = user;
    if (thread_count() > most->threads) most->threads = thread_count();
    if (luar_memory_used(context) > most->bytes) most->bytes = luar_memory_used(context);
    return ++most->looks < 20;
}

static census render_with(int threads) {
    reopen((luar_settings){.threads = threads});
    census most = {0};
    /* It outlasts the census on any machine. */
    luar_render_def def = {
        .width = 512, .height = 512, .samples = 65536, .progress = take_census, .user = &most};
    CHECK(load("scene.options.threads = 8 scene.sky = 1 scene:add(luar.sphere())"));
    CHECK(!luar_render(context, &def, NULL, &error) && most.looks >= 20);
    return most;
}

CASE(limits_threads_whatever_the_scene_asks_and_counts_their_memory) {
    census one = render_with(1), three = render_with(3);
    CHECK(one.threads == 1 && three.threads > 1 && three.threads <= 3 + 2); /* two may be just ending */
    CHECK(three.bytes > one.bytes + (256 << 10));
}

static void *cancel(void *unused) {
    luar_cancel(context);
    return unused;
}

static bool start_canceller(void *thread, const luar_value *arguments, int count, luar_value *result,
                            luar_error *why) {
    (void)arguments, (void)count, (void)result, (void)why;
    return pthread_create(thread, NULL, cancel, NULL) == 0;
}

CASE(cancels_an_endless_script_from_another_thread) {
    static const char *const scripts[] = {
        "start() while true do end",
        "start() while true do pcall(function() while true do end end) end",
        "start() while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
    };
    pthread_t thread;
    CHECK(luar_register(context, "start", start_canceller, &thread, &error));
    for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++) {
        FAILS(load(scripts[i]), "script:1: cancelled");
        pthread_join(thread, NULL);
    }
}

static void *cancel_later(void *unused) {
    nanosleep(&(struct timespec){.tv_nsec = 200000000}, NULL);
    return cancel(unused);
}

/* Each call would take hours. */
CASE(cancels_a_slow_compiled_function) {
    CHECK(
        load("local function slow(p) local s = 0 for _ = 1, 99 do for _ = 1, 99999 + math.floor(p.x * 0) do "
             "s = luar.noise.fbm(p + s, 32) end end return 0.001 + s * 0 end "
             "local image = scene:render{ size = { 256, 256 }, samples = 1 } "
             "function filter() image:filter(slow) end "
             "scene:add(luar.sdf{ distance = slow, bounds = { -1, 1 } })"));
    for (int i = 0; i < 3; i++) {
        pthread_t thread;
        luar_ray_hit hit;
        CHECK(pthread_create(&thread, NULL, cancel_later, NULL) == 0);
        if (i == 0)
            FAILS(luar_raycast(context, (luar_xyz){0, 0, 5}, (luar_xyz){0, 0, -1}, &hit, &error),
                  "cancelled");
        if (i == 1)
            FAILS(luar_render(context, &(luar_render_def){.width = 256, .height = 256}, NULL, &error),
                  "cancelled");
        if (i == 2) FAILS(luar_call(context, "filter", NULL, 0, NULL, &error), "cancelled");
        pthread_join(thread, NULL);
        CHECK(luar_step(context, 1, &error));
    }
}

static void *cancel_soon(void *unused) {
    nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    return cancel(unused);
}

static bool start_late_canceller(void *thread, const luar_value *arguments, int count, luar_value *result,
                                 luar_error *why) {
    (void)arguments, (void)count, (void)result, (void)why;
    return pthread_create(thread, NULL, cancel_soon, NULL) == 0;
}

/* spec/host/stopping_spec.lua runs this on each of its scenes. */
CASE(cancels_the_scene_in_a_lua) {
    if (access("a.lua", F_OK) != 0) write_file("a.lua", "start() while true do end");
    pthread_t thread;
    CHECK(luar_register(context, "start", start_late_canceller, &thread, &error));
    FAILS(luar_load_file(context, "a.lua", &error), "a.lua:1: cancelled");
    pthread_join(thread, NULL);
    CHECK(load("scene.sky = function(direction) return direction.y end"));
    CHECK(luar_render(context, &(luar_render_def){.width = 4, .height = 4}, NULL, &error));
}

CASE(closes_in_spite_of_an_endless_finalizer) {
    CHECK(load("kept = setmetatable({}, { __gc = function() while true do end end })"));
}

CASE(frees_what_a_scene_replaces_as_it_goes) {
    static const char *const makers[] = {
        "luar.spheres{ centers = numbers, radius = 0.01 }", "luar.mesh{ positions = numbers }",
        "luar.water{ size = 256 }:shape()", "luar.decode_image(picture) and luar.sphere()",
        ("(function() local other = luar.scene() other:add(luar.spheres{ centers = numbers }) "
         "other:raycast({0, 0, 9}, {0, 0, -1}) return luar.sphere() end)()")};
    for (size_t i = 0; i < sizeof makers / sizeof *makers; i++) {
        char script[1024];
        (void)snprintf(script, sizeof script,
                       "local numbers, picture, node = {}, 'P6 999 999 255 ' .. ('abc'):rep(999 * 999) "
                       "for i = 1, 90000 do numbers[i] = i // 9 + math.random() end "
                       "function scene.update() if node then node:remove() end node = scene:add(%s) end",
                       makers[i]);
        reopen((luar_settings){.threads = 1});
        CHECK(load(script));
        size_t first = 0;
        for (int frame = 0; frame < 30; frame++) {
            luar_ray_hit hit;
            CHECK(luar_step(context, 0.1, &error));
            CHECK(luar_raycast(context, (luar_xyz){0, 0, 5}, (luar_xyz){0, 0, -1}, &hit, &error));
            if (frame == 0) first = luar_memory_used(context);
            /* The scene and its replacement, half as much garbage again, and 16 MiB of slack. */
            CHECK(luar_memory_used(context) < 3 * first + (16 << 20));
        }
    }
}

CASE(cancels_the_next_call_when_none_is_under_way) {
    CHECK(load(""));
    luar_cancel(context);
    FAILS(luar_step(context, 1, &error), "cancelled");
    CHECK(luar_step(context, 1, &error));
}

CASE(keeps_scripts_from_taking_over_the_process) {
    FAILS(load("os.exit(3)"), "script:1: os.exit");
    FAILS(load("require('os').exit(3, true)"), "os.exit");
    FAILS(load("os.setlocale('C.UTF-8')"), "os.setlocale");
    FAILS(load("luar.app{ scene = scene }:run()"), "luar.app");
    CHECK(
        load("assert(os.setlocale() == 'C') late = setmetatable({}, { __gc = function() os.exit(3) end })"));
}

CASE(leaves_signals_and_the_locale_alone) {
    struct sigaction before[32] = {0}, after = {0};
    for (int i = 1; i < 32; i++) sigaction(i, NULL, &before[i]);
    reopen((luar_settings){0});
    CHECK(load("scene:add(luar.sphere())"));
    CHECK(luar_render(context, &(luar_render_def){.width = 64, .height = 64}, NULL, &error));
    reopen((luar_settings){0});
    for (int i = 1; i < 32; i++)
        CHECK(sigaction(i, NULL, &after) == 0 && after.sa_handler == before[i].sa_handler);
    CHECK(strcmp(setlocale(LC_ALL, NULL), "C") == 0);
}
