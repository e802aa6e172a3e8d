/* The running mean of each pixel's samples, and which pixels need more. A pixel depends on nothing outside
 * its tile, so tiles can be drawn in any order, by any thread. */
#ifndef LUAR_FILM_H
#define LUAR_FILM_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LUAR_LARGEST_TILE = 64 };

typedef struct luar_tile {
    int x, y, width, height;
} luar_tile;

/* What a shadow catcher needs, for each pixel that sees one. */
typedef struct luar_catch {
    float coverage, unshadowed, shadowed, spare;
} luar_catch;

typedef struct luar_film {
    int width, height, tile_side;
    float *rgba;         /* premultiplied until the film is developed */
    luar_catch *catches; /* NULL without a shadow catcher */
    /* Both NULL unless sampling adapts. */
    float *squares; /* the mean of r^2 + g^2 + b^2 + a^2 */
    int32_t *closed;
} luar_film;

size_t luar_film_tile_count(const luar_film *film);
luar_tile luar_film_tile(const luar_film *film, size_t number);
void luar_film_clear(luar_film *film, luar_tile tile);
/* Closes the pixels whose noise, and whose neighbours', is under the limit after `samples`. Gives about how
 * many more samples the tile will take in all, at `most` a pixel. */
double luar_film_review(luar_film *film, luar_tile tile, int samples, int most, float noise);
/* Turns caught shadows into alpha, and divides colours by alpha. */
void luar_film_develop(luar_film *film);
#endif
