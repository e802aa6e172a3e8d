/* The running mean of each pixel's samples, and which pixels need more. A pixel depends on nothing outside
 * its tile, so tiles can be drawn in any order, by any thread, on any machine. A tile has memory only from
 * its first sample until it is finished. */
#ifndef LUAR_FILM_H
#define LUAR_FILM_H
#include "base/tiling.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* What a shadow catcher needs, for each pixel that sees one. */
typedef struct luar_catch {
    float coverage, unshadowed, shadowed, spare;
} luar_catch;

enum { LUAR_PIXEL_CLOSED = 1, LUAR_PIXEL_SEES_SURFACE = 2 };

/* One tile's part of the film. */
typedef struct luar_film_tile {
    luar_tile tile;
    float *rgba;         /* premultiplied until the tile is finished */
    int stride;          /* pixels from one row of `rgba` to the next; the other rows have no gaps */
    float *aov;          /* laid out as `rgba` is, or NULL */
    luar_catch *catches; /* NULL without a shadow catcher */

    /* For adaptive sampling. Without it, the arrays are NULL. */
    float *squares;   /* the mean of r^2 + g^2 + b^2, exposed, plus (1 - alpha)^2 */
    int32_t *samples; /* how many each pixel has had */
    int32_t *flags;
    bool scatters;                 /* some surface has sent a ray on */
    int dark_pixels, noisy_pixels; /* at the last review */

    void *memory;
    double forecast; /* about how many more samples it will take */
    bool is_finished;
    float first_pixel[4]; /* once it is */
} luar_film_tile;

typedef struct luar_film {
    luar_tiling tiling;
    bool adapts, catches, transparent, has_aov;
    float gain;               /* of the exposure */
    float *picture;           /* which the tiles are drawn into; if NULL... */
    luar_tile_callback *take; /* ...this is given each finished tile */
    void *take_context;
    float *aov_picture; /* the same two for the AOV */
    void *take_aov_context;

    luar_film_tile *tiles;
    size_t count;
    atomic_bool varies; /* within some tile */
} luar_film;

/* Makes the tiles of a film whose first fields are set. This and the next give false when memory
 * runs out. */
bool luar_film_init(luar_film *film);
/* Gives the tile its memory, unless it has that. Its colours are yet to be written. */
bool luar_film_open(const luar_film *film, luar_film_tile *film_tile);
void luar_film_tile_clear(luar_film_tile *film_tile);
/* Turns caught shadows into alpha, divides colours by alpha, hands the tile over and frees its memory. */
void luar_film_finish(luar_film *film, luar_film_tile *film_tile);
/* Whether every pixel is like the first, to within what eight bits could show. */
bool luar_film_is_blank(const luar_film *film);
/* The share of the pixels that were still noisy when sampling ended. */
double luar_film_noisy_share(const luar_film *film);
void luar_film_free(luar_film *film);
#endif
