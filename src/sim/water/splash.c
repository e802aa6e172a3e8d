#include "sim/water/splash.h"

#include "math/vector.h"
#include "sim/water/grids.h"

#include <stdlib.h>

enum { MIDDLE = 52, SIZE = 2 * MIDDLE + 1, SOURCE_RADIUS = 10, TICKS = 60, RIM = 10 };
#define SPEED 0.7
#define PERIOD 32.0         /* ticks */
#define SMALLEST_RADIUS 7.0 /* cells; the grid cannot carry finer rings */

/* Drives the centre with one period of a Gaussian push. */
static void excite(luar_ripples *ripples, int tick) {
    double push = sin(2 * LUAR_PI * (tick - TICKS + 0.6 * PERIOD) / PERIOD) *
                  sin(LUAR_PI * tick / (TICKS + 0.3 * PERIOD));
    for (int row = -SOURCE_RADIUS; row <= SOURCE_RADIUS; row++)
        for (int column = -SOURCE_RADIUS; column <= SOURCE_RADIUS; column++)
            ripples->now[(MIDDLE + row) * ripples->pitch + MIDDLE + column] -=
                (float)push * expf((float)(row * row + column * column) / -18);
}

/* A splash conserves volume, so subtract a smooth mound that cancels the profile's integral. */
static void keep_volume(float *profile) {
    float mound[LUAR_SPLASH_RADIUS], volume = 0, mound_volume = 0;
    for (int i = 0; i < LUAR_SPLASH_RADIUS; i++) {
        mound[i] = 1 + (float)cos(LUAR_PI * i / LUAR_SPLASH_RADIUS);
        volume += (float)i * profile[i];
        mound_volume += (float)i * mound[i];
    }
    for (int i = 0; i < LUAR_SPLASH_RADIUS; i++) profile[i] -= mound[i] * volume / mound_volume;
}

bool luar_splash_profile_make(luar_splash_profile *splash) {
    luar_ripples ripples;
    if (!luar_ripples_create(&ripples, SIZE)) return false;
    luar_ripples_tune(&ripples, SPEED, 0, 0);
    for (int tick = 0; tick < TICKS; tick++) {
        excite(&ripples, tick);
        luar_ripples_tick(&ripples, LUAR_ISA_BASELINE);
    }
    const float *now = ripples.now + MIDDLE * (ripples.pitch + 1),
                *before = ripples.before + MIDDLE * (ripples.pitch + 1);
    float most = 0;
    for (int i = 0; i < LUAR_SPLASH_RADIUS; i++) most = fmaxf(most, fabsf(now[i] + before[i]));
    *splash = (luar_splash_profile){0};
    for (int i = 0; i < LUAR_SPLASH_RADIUS; i++) {
        /* A step at the rim, however low, would ring. */
        float fade = fminf((float)(LUAR_SPLASH_RADIUS - i) / RIM, 1),
              scale = fade * fade * (3 - 2 * fade) / most;
        splash->height[i] = scale * (now[i] + before[i]);
        splash->rise[i] = scale * 2 * (now[i] - before[i]) * (float)(LUAR_SPLASH_RADIUS / SPEED);
    }
    keep_volume(splash->height);
    keep_volume(splash->rise);
    luar_ripples_free(&ripples);
    return true;
}

/* Smoothly, since caustics show up every kink. */
static double between(const float *profile, double place) {
    int whole = (int)place;
    const double weights[4] = SPLINE_WEIGHTS(place - whole);
    return (weights[0] * profile[abs(whole - 1)] + weights[1] * profile[whole] +
            weights[2] * profile[whole + 1] + weights[3] * profile[whole + 2]) /
           6;
}

static int within(double place, int size) { return (int)fmin(fmax(ceil(place), 0), size); }

void luar_splash_add(const luar_splash_profile *splash, const luar_impact *impact, luar_ripples *ripples) {
    double radius = fmax(impact->radius, SMALLEST_RADIUS);
    int first_column = within(impact->column - radius, ripples->size),
        end_column = within(impact->column + radius, ripples->size),
        end_row = within(impact->row + radius, ripples->size);
    for (int row = within(impact->row - radius, ripples->size); row < end_row; row++) {
        for (int column = first_column; column < end_column; column++) {
            double across = column - impact->column, down = row - impact->row;
            double place = sqrt(across * across + down * down) * (LUAR_SPLASH_RADIUS / radius);
            if (place >= LUAR_SPLASH_RADIUS) continue;
            double rise = between(splash->rise, place) * impact->speed / radius;
            double height = between(splash->height, place) + impact->lead * rise;
            ripples->now[row * ripples->pitch + column] += (float)(impact->depth * height);
            ripples->before[row * ripples->pitch + column] += (float)(impact->depth * (height - rise));
        }
    }
}
