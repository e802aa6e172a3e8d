#include "render/film/film.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

static float greatest(float a, float b) { return a > b ? a : b; }
static float *row_of(const luar_film_tile *film_tile, int y) {
    return film_tile->rgba + 4 * (size_t)y * (size_t)film_tile->stride;
}

bool luar_film_init(luar_film *film) {
    size_t count = luar_tiling_count(&film->tiling);
    film->tiles = luar_allocate(count, sizeof *film->tiles);
    if (!film->tiles) return false;
    film->count = count;
    for (size_t i = 0; i < count; i++)
        film->tiles[i] = (luar_film_tile){.tile = luar_tiling_tile(&film->tiling, i)};
    return true;
}

bool luar_film_open(const luar_film *film, luar_film_tile *film_tile) {
    if (film_tile->rgba) return true;
    luar_tile tile = film_tile->tile;
    size_t area = tile_area(tile), colors = film->picture ? 0 : 4 * area;
    size_t catches = film->catches ? 4 * area : 0, noise = film->adapts ? 2 * area : 0;
    if (colors + catches + noise > 0) {
        float *memory = film_tile->memory = luar_allocate(colors + catches + noise, sizeof *memory);
        if (!memory) return false;
        memset(memory + colors, 0, (catches + noise) * sizeof *memory);
        film_tile->catches = catches ? (luar_catch *)(memory + colors) : NULL;
        film_tile->squares = noise ? memory + colors + catches : NULL;
        film_tile->closed = noise ? (int32_t *)(film_tile->squares + area) : NULL;
    }
    film_tile->stride = film->picture ? film->tiling.width : tile.width;
    film_tile->rgba = film->picture
                          ? film->picture + 4 * ((size_t)tile.y * (size_t)film_tile->stride + (size_t)tile.x)
                          : film_tile->memory;
    return true;
}

void luar_film_tile_clear(luar_film_tile *film_tile) {
    for (int y = 0; y < film_tile->tile.height; y++)
        memset(row_of(film_tile, y), 0, (size_t)film_tile->tile.width * sizeof(float[4]));
}

/* One sample's variance as a screen would show it. Screens follow about the square root, and then
 * give out. */
static float seen_variance(const float rgba[4], float squares) {
    float variance =
        squares - (rgba[0] * rgba[0] + rgba[1] * rgba[1] + rgba[2] * rgba[2] + rgba[3] * rgba[3]);
    float brightness = (rgba[0] + rgba[1] + rgba[2]) * (1.0F / 3);
    return variance / (12 * (brightness + 0.01F) * greatest(brightness, 1));
}

double luar_film_tile_converge(luar_film_tile *film_tile, int samples, int most, float noise) {
    luar_tile tile = film_tile->tile;
    /* A pixel's few samples may all have missed what its neighbours' found. */
    float variances[LUAR_LARGEST_TILE + 2][LUAR_LARGEST_TILE + 2];
    memset(variances, 0, (size_t)(tile.height + 2) * sizeof variances[0]);
    for (int y = 0; y < tile.height; y++)
        for (size_t x = 0, pixel = (size_t)y * (size_t)tile.width; x < (size_t)tile.width; x++, pixel++)
            if (!film_tile->closed[pixel])
                variances[y + 1][x + 1] =
                    seen_variance(row_of(film_tile, y) + 4 * x, film_tile->squares[pixel]);
    double to_come = 0;
    for (int y = 0; y < tile.height; y++) {
        for (size_t x = 0, pixel = (size_t)y * (size_t)tile.width; x < (size_t)tile.width; x++, pixel++) {
            if (film_tile->closed[pixel]) continue;
            float around = 0;
            for (int k = 0; k < 3; k++)
                around += variances[y + k][x] + variances[y + k][x + 1] + variances[y + k][x + 2];
            float needed = greatest(variances[y + 1][x + 1], around * (1.0F / 6)) / (noise * noise);
            film_tile->closed[pixel] = !(needed > (float)samples);
            if (!film_tile->closed[pixel])
                to_come += (needed < (float)most ? needed : (float)most) - (float)samples;
        }
    }
    return to_come;
}

static void find_alpha(float rgba[4], const luar_catch *caught) {
    if (caught && caught->unshadowed > 0)
        rgba[3] += caught->coverage * greatest(1 - caught->shadowed / caught->unshadowed, 0);
    rgba[3] = rgba[3] < 1e-5F ? 0 : fminf(rgba[3], 1);
    for (int i = 0; i < 3; i++) rgba[i] = rgba[3] > 0 ? rgba[i] / rgba[3] : 0;
}

static bool are_alike(const float *rgba, size_t count, const float model[4]) {
    int unlike[4] = {0};
    for (size_t pixel = 0; pixel < count; pixel++)
        for (size_t i = 0; i < 4; i++) unlike[i] |= !(fabsf(rgba[4 * pixel + i] - model[i]) < 1e-4F);
    return !(unlike[0] | unlike[1] | unlike[2] | unlike[3]);
}

void luar_film_finish(luar_film *film, luar_film_tile *film_tile) {
    size_t width = (size_t)film_tile->tile.width;
    for (int y = 0; y < film_tile->tile.height; y++) {
        float *row = row_of(film_tile, y);
        for (size_t x = 0; film->transparent && x < width; x++)
            find_alpha(row + 4 * x, film_tile->catches ? &film_tile->catches[(size_t)y * width + x] : NULL);
        if (!film->varies && !are_alike(row, width, film_tile->rgba)) film->varies = true;
    }
    memcpy(film_tile->first_pixel, film_tile->rgba, sizeof film_tile->first_pixel);
    if (!film->picture)
        film->take(film->take_context, (size_t)(film_tile - film->tiles), film_tile->tile, film_tile->rgba);
    luar_free(film_tile->memory);
    film_tile->memory = NULL;
    film_tile->is_finished = true;
}

bool luar_film_is_blank(const luar_film *film) {
    for (size_t i = 0; i < film->count; i++)
        if (!are_alike(film->tiles[i].first_pixel, 1, film->tiles[0].first_pixel)) return false;
    return film->count > 0 && !film->varies;
}

void luar_film_free(luar_film *film) {
    for (size_t i = 0; i < film->count; i++) luar_free(film->tiles[i].memory);
    luar_free(film->tiles);
}
