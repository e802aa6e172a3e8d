/* The C half of embedding.lua. Prints the least processor time that each piece of work took, in seconds.
 * Usage: embedding SCENE */
#include <luar.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 7, RAYS = 20000, SMALL = 32, SMALL_RENDERS = 100, LARGE = 640 };

static luar_context *context;
static luar_error error;

static void check(bool ok) {
    if (ok) return;
    (void)fprintf(stderr, "%s\n", error.message);
    exit(EXIT_FAILURE);
}

static void render(int side) {
    static float rgba[LARGE * LARGE * 4];
    luar_render_def def = {.width = side, .height = side, .mode = "whitted", .samples = 1};
    check(luar_render(context, &def, rgba, &error));
}

static void render_small(void) {
    for (int i = 0; i < SMALL_RENDERS; i++) render(SMALL);
}

static void render_large(void) { render(LARGE); }

static void cast_rays(void) {
    luar_ray_hit hit;
    for (int i = 1; i <= RAYS; i++)
        check(
            luar_raycast(context, (luar_xyz){0, 6, 9}, (luar_xyz){8.0 * i / RAYS - 4, -6, -9}, &hit, &error));
}

static void run_script(void) { check(luar_call(context, "work", NULL, 0, NULL, &error)); }

static void open_and_close(void) { luar_close(luar_open(NULL, NULL)); }

static void report(void (*work)(void)) {
    double least = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        clock_t start = clock();
        work();
        least = fmin(least, (double)(clock() - start) / CLOCKS_PER_SEC);
    }
    printf("%g\n", least);
}

int main(int count, char **words) {
    for (int unwatched = 0; unwatched <= 1 && count == 2; unwatched++) {
        context = luar_open(&(luar_settings){.threads = 1, .unwatched_scripts = unwatched}, &error);
        check(context && luar_load_file(context, words[1], &error));
        report(render_small);
        report(render_large);
        report(cast_rays);
        report(run_script);
        luar_close(context);
    }
    report(open_and_close);
    return 0;
}
