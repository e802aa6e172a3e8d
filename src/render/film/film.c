#include "render/film/film.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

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
    size_t area = tile_area(tile), colors = film->picture ? 0 : (film->has_aov ? 8 : 4) * area;
    size_t catches = film->catches ? 4 * area : 0, noise = film->adapts ? 3 * area : 0;
    if (colors + catches + noise > 0) {
        float *memory = film_tile->memory = luar_allocate(colors + catches + noise, sizeof *memory);
        if (!memory) return false;
        memset(memory + colors, 0, (catches + noise) * sizeof *memory);
        film_tile->catches = catches ? (luar_catch *)(memory + colors) : NULL;
        film_tile->squares = noise ? memory + colors + catches : NULL;
        film_tile->samples = noise ? (int32_t *)(film_tile->squares + area) : NULL;
        film_tile->flags = noise ? film_tile->samples + area : NULL;
    }
    film_tile->stride = film->picture ? film->tiling.width : tile.width;
    size_t corner = 4 * ((size_t)tile.y * (size_t)film_tile->stride + (size_t)tile.x);
    film_tile->rgba = film->picture ? film->picture + corner : film_tile->memory;
    if (film->has_aov)
        film_tile->aov = film->picture ? film->aov_picture + corner : film_tile->rgba + 4 * area;
    return true;
}

void luar_film_tile_clear(luar_film_tile *film_tile) {
    size_t bytes = (size_t)film_tile->tile.width * sizeof(float[4]);
    for (int y = 0; y < film_tile->tile.height; y++) {
        memset(row_of(film_tile, y), 0, bytes);
        if (film_tile->aov) memset(film_tile->aov + (row_of(film_tile, y) - film_tile->rgba), 0, bytes);
    }
}

static void find_alpha(float rgba[4], const luar_catch *caught) {
    if (caught && caught->unshadowed > 0)
        rgba[3] += caught->coverage * fmaxf(1 - caught->shadowed / caught->unshadowed, 0);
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
    size_t number = (size_t)(film_tile - film->tiles);
    if (!film->picture) film->take(film->take_context, number, film_tile->tile, film_tile->rgba);
    if (!film->picture && film->has_aov)
        film->take(film->take_aov_context, number, film_tile->tile, film_tile->aov);
    luar_free(film_tile->memory);
    film_tile->memory = NULL;
    film_tile->is_finished = true;
}

bool luar_film_is_blank(const luar_film *film) {
    for (size_t i = 0; i < film->count; i++)
        if (!are_alike(film->tiles[i].first_pixel, 1, film->tiles[0].first_pixel)) return false;
    return film->count > 0 && !film->varies;
}

double luar_film_noisy_share(const luar_film *film) {
    double noisy = 0, all = 0;
    for (size_t i = 0; i < film->count; i++) {
        noisy += film->tiles[i].noisy_pixels;
        all += (double)tile_area(film->tiles[i].tile);
    }
    return all > 0 ? noisy / all : 0;
}

void luar_film_free(luar_film *film) {
    for (size_t i = 0; i < film->count; i++) luar_free(film->tiles[i].memory);
    luar_free(film->tiles);
}
