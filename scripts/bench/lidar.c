/* Times a lidar's sweep through luar_raycast_many and through luar_raycast, on one thread.
 * Usage: lidar SCENE RAYS ORDER. ORDER is "columns", "rings" or "shuffled". Prints the nanoseconds that a ray
 * takes each way, in processor time. */
#include "luar.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { BEAMS = 128, STEPS = 2048, ROUNDS = 3, SINGLE_RAYS = BEAMS * STEPS };
static const double LOWEST = -0.39, HIGHEST = 0.39, RANGE = 120; /* radians, and metres */

static luar_error error;

static void check(bool succeeded) {
    if (succeeded) return;
    (void)fprintf(stderr, "lidar: %s\n", error.message);
    exit(1);
}

/* The scanner moves half a metre along z for each turn. */
static void sweep(luar_ray *rays, size_t count, const char *order) {
    bool by_columns = strcmp(order, "columns") == 0;
    for (size_t i = 0; i < count; i++) {
        size_t turn = i / SINGLE_RAYS, place = i % SINGLE_RAYS;
        size_t beam = by_columns ? place % BEAMS : place / STEPS,
               step = by_columns ? place / BEAMS : place % STEPS;
        double rise = LOWEST + (HIGHEST - LOWEST) * (double)beam / (BEAMS - 1),
               around = 2 * M_PI * (double)step / STEPS;
        rays[i] = (luar_ray){{0.3, 1.8, 0.5 * (double)turn},
                             {cos(rise) * cos(around), sin(rise), cos(rise) * sin(around)},
                             RANGE};
    }
    uint64_t state = 1;
    for (size_t i = strcmp(order, "shuffled") == 0 ? count - 1 : 0; i > 0; i--) {
        state = state * 6364136223846793005U + 1;
        luar_ray *other = &rays[(state >> 33) % (i + 1)], last = rays[i];
        rays[i] = *other, *other = last;
    }
}

static double nanoseconds_since(clock_t start, size_t rays) {
    return 1e9 * (double)(clock() - start) / CLOCKS_PER_SEC / (double)rays;
}

int main(int word_count, char **words) {
    if (word_count != 4) return 2;
    size_t count = strtoul(words[2], NULL, 10);
    luar_ray *rays = calloc(count, sizeof *rays);
    luar_ray_hit *hits = calloc(count, sizeof *hits);
    luar_context *context = luar_open(&(luar_settings){.threads = 1}, &error);
    check(rays && hits && context && count >= SINGLE_RAYS && luar_load_file(context, words[1], &error));
    sweep(rays, count, words[3]);
    double many = INFINITY, single = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        clock_t start = clock();
        check(luar_raycast_many(context, rays, count, hits, &error));
        many = fmin(many, nanoseconds_since(start, count));
        start = clock();
        for (size_t i = 0; i < SINGLE_RAYS; i++)
            check(luar_raycast(context, rays[i].origin, rays[i].direction, &hits[i], &error));
        single = fmin(single, nanoseconds_since(start, SINGLE_RAYS));
    }
    printf("%g %g\n", many, single);
    luar_close(context);
    free(rays);
    free(hits);
    return 0;
}
