#include "sim/water/swell.h"

#include "base/memory.h"
#include "math/vector.h"

#define GOLDEN_ANGLE 2.399963229728653
#define SPAN 5.0         /* the longest wave over the shortest */
#define FEWEST_CELLS 4.0 /* to a wave that the grid can show */

/* As on deep water, a wave's frequency goes with the root of its number. */
static void choose_waves(luar_wave *waves, int size, double height, double wavelength, double speed) {
    double fewest = fmin(fmax(size / wavelength, 1), size), power = 0;
    for (int i = 0; i < LUAR_SWELL_WAVES; i++) {
        double cycles = fewest * pow(SPAN, i / (LUAR_SWELL_WAVES - 1.0)), share = pow(fewest / cycles, 1.6);
        waves[i] = (luar_wave){(int)lround(cycles * cos(i * GOLDEN_ANGLE + 0.5)),
                               (int)lround(cycles * sin(i * GOLDEN_ANGLE + 0.5)),
                               .height = cycles * FEWEST_CELLS <= size ? share : 0,
                               .frequency = 2 * LUAR_PI * speed * sqrt(cycles * fewest) / size};
        power += waves[i].height * waves[i].height / 2;
    }
    for (int i = 0; power > 0 && i < LUAR_SWELL_WAVES; i++) waves[i].height *= height / sqrt(power);
}

static void tabulate(float *terms, ptrdiff_t pitch, int cycles, int size) {
    for (int i = 0; i < pitch; i++) {
        double angle = 2 * LUAR_PI * (cycles * (i - 1 + size) % size) / size;
        terms[i] = (float)cos(angle);
        terms[pitch + i] = (float)sin(angle);
    }
}

bool luar_swell_create(luar_swell *swell, int size, double height, double wavelength, double speed) {
    ptrdiff_t pitch = pitch_for(size);
    *swell = (luar_swell){.pitch = pitch,
                          .columns = luar_allocate((size_t)pitch * 2 * LUAR_SWELL_TERMS, sizeof(float))};
    if (!swell->columns) return false;
    swell->rows = swell->columns + LUAR_SWELL_TERMS * pitch;
    choose_waves(swell->waves, size, height, wavelength, speed);
    for (ptrdiff_t i = 0; i < LUAR_SWELL_WAVES; i++) {
        tabulate(swell->columns + 2 * i * pitch, pitch, swell->waves[i].across, size);
        tabulate(swell->rows + 2 * i * pitch, pitch, swell->waves[i].down, size);
    }
    return true;
}

void luar_swell_free(luar_swell *swell) {
    luar_free(swell->columns);
    *swell = (luar_swell){0};
}

void luar_swell_set_time(luar_swell *swell, double seconds) {
    for (int i = 0; i < LUAR_SWELL_WAVES; i++) {
        luar_wave *wave = &swell->waves[i];
        double phase = i * i * GOLDEN_ANGLE - wave->frequency * seconds;
        wave->sine = (float)(wave->height * sin(phase));
        wave->cosine = (float)(wave->height * cos(phase));
    }
}

void luar_swell_weights(const luar_swell *swell, int row, float weights[LUAR_SWELL_TERMS]) {
    for (ptrdiff_t i = 0; i < LUAR_SWELL_WAVES; i++) {
        const luar_wave *wave = &swell->waves[i];
        const float *terms = swell->rows + 2 * i * swell->pitch + row + 1;
        float cosine = terms[0], sine = terms[swell->pitch];
        weights[2 * i] = sine * wave->cosine + cosine * wave->sine;
        weights[2 * i + 1] = cosine * wave->cosine - sine * wave->sine;
    }
}
