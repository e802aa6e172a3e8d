/* The marble of marble.lua, written by hand on the same vector layer. Prints nanoseconds a point. */
#include "../clock.h"
#include "math/noise.h"

#include <stdio.h>

enum { SIDE = 64, COUNT = SIDE * SIDE, REPEATS = 200, ROUNDS = 15 };

typedef struct planes {
    _Alignas(64) float axis[3][COUNT];
} planes;

static __attribute__((noinline)) void marble(const planes *points, planes *colors) {
    static const float dark[3] = {0.2F, 0.1F, 0.1F}, light[3] = {0.9F, 0.9F, 0.8F};
    for (int i = 0; i < COUNT; i += LANES) {
        noise_point p = {
            {vload(points->axis[0] + i), vload(points->axis[1] + i), vload(points->axis[2] + i)}};
        vfloat turbulence = {0};
#pragma GCC unroll 5
        for (int octave = 0; octave < 5; octave++) {
            float scale = (float)(1 << octave);
            turbulence +=
                noise_perlin((noise_point){{p.axis[0] * scale, p.axis[1] * scale, p.axis[2] * scale}}, NULL) /
                scale;
        }
        vfloat t = 0.5F + 0.5F * vsin(4 * p.axis[0] + 6 * turbulence);
        t = vselect(vless(t, 0.1F), 0.0F, t);
        for (int k = 0; k < 3; k++) vstore(colors->axis[k] + i, dark[k] + (light[k] - dark[k]) * t);
    }
    __asm__ volatile("" : : "r"(colors) : "memory");
}

int main(void) {
    static planes points, colors;
    for (int i = 0; i < COUNT; i++) {
        int row = i / SIDE;
        points.axis[0][i] = (float)(i % SIDE) / 8;
        points.axis[1][i] = (float)row / 8;
        points.axis[2][i] = 0.3F;
    }
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = wall_seconds();
        for (int i = 0; i < REPEATS; i++) marble(&points, &colors);
        best = fmin(best, wall_seconds() - start);
    }
    return printf("%g\n", best / REPEATS / COUNT * 1e9) < 0;
}
