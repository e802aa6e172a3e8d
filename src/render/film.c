#include "render/film.h"

#include <math.h>
#include <string.h>

static int least(int a, int b) { return a < b ? a : b; }
static float greatest(float a, float b) { return a > b ? a : b; }
static size_t tiles_along(const luar_film *film, int pixels) {
    return (size_t)(pixels + film->tile_side - 1) / (size_t)film->tile_side;
}
static size_t row_start(const luar_film *film, luar_tile tile, int row) {
    return (size_t)(tile.y + row) * (size_t)film->width + (size_t)tile.x;
}

size_t luar_film_tile_count(const luar_film *film) {
    return tiles_along(film, film->width) * tiles_along(film, film->height);
}

luar_tile luar_film_tile(const luar_film *film, size_t number) {
    size_t across = tiles_along(film, film->width);
    int x = (int)(number % across) * film->tile_side, y = (int)(number / across) * film->tile_side;
    return (luar_tile){x, y, least(film->tile_side, film->width - x),
                       least(film->tile_side, film->height - y)};
}

void luar_film_clear(luar_film *film, luar_tile tile) {
    for (int row = 0; row < tile.height; row++)
        memset(&film->rgba[4 * row_start(film, tile, row)], 0, (size_t)tile.width * 4 * sizeof(float));
}

/* One sample's variance as a screen would show it. Screens follow about the square root, and then give out.
 */
static float seen_variance(const float rgba[4], float squares) {
    float variance =
        squares - (rgba[0] * rgba[0] + rgba[1] * rgba[1] + rgba[2] * rgba[2] + rgba[3] * rgba[3]);
    float brightness = (rgba[0] + rgba[1] + rgba[2]) * (1.0F / 3);
    return variance / (12 * (brightness + 0.01F) * greatest(brightness, 1));
}

double luar_film_review(luar_film *film, luar_tile tile, int samples, int most, float noise) {
    /* A pixel's few samples may all have missed what its neighbours' found. */
    float variances[LUAR_LARGEST_TILE + 2][LUAR_LARGEST_TILE + 2];
    memset(variances, 0, (size_t)(tile.height + 2) * sizeof variances[0]);
    for (int y = 0; y < tile.height; y++)
        for (size_t x = 0, pixel = row_start(film, tile, y); x < (size_t)tile.width; x++, pixel++)
            if (!film->closed[pixel])
                variances[y + 1][x + 1] = seen_variance(&film->rgba[4 * pixel], film->squares[pixel]);
    double to_come = 0;
    for (int y = 0; y < tile.height; y++) {
        for (size_t x = 0, pixel = row_start(film, tile, y); x < (size_t)tile.width; x++, pixel++) {
            if (film->closed[pixel]) continue;
            float around = 0;
            for (int k = 0; k < 3; k++)
                around += variances[y + k][x] + variances[y + k][x + 1] + variances[y + k][x + 2];
            float needed = greatest(variances[y + 1][x + 1], around * (1.0F / 6)) / (noise * noise);
            film->closed[pixel] = !(needed > (float)samples);
            if (!film->closed[pixel])
                to_come += (needed < (float)most ? needed : (float)most) - (float)samples;
        }
    }
    return to_come;
}

void luar_film_develop(luar_film *film) {
    for (size_t pixel = 0; pixel < (size_t)film->width * (size_t)film->height; pixel++) {
        float *rgba = &film->rgba[4 * pixel];
        const luar_catch *caught = film->catches ? &film->catches[pixel] : NULL;
        if (caught && caught->unshadowed > 0)
            rgba[3] += caught->coverage * greatest(1 - caught->shadowed / caught->unshadowed, 0);
        rgba[3] = rgba[3] < 1e-5F ? 0 : fminf(rgba[3], 1);
        for (int i = 0; i < 3; i++) rgba[i] = rgba[3] > 0 ? rgba[i] / rgba[3] : 0;
    }
}
