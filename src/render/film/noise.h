/* Estimates the noise in a tile as a viewer would see it, and chooses the pixels that need more samples. */
#ifndef LUAR_FILM_NOISE_H
#define LUAR_FILM_NOISE_H
#include "render/film/film.h"

enum { LUAR_DISPLAY_STEPS = 64 };

typedef struct luar_noise_target {
    float noise; /* a standard error, as a share of the range from black to white */
    float gain;  /* of the exposure */
    /* How fast the displayed value rises with exposed light, by the light's square root, from 0 to 1. */
    float slopes[LUAR_DISPLAY_STEPS];
    int most;            /* samples in a pixel */
    int noisy;           /* a pixel that needs more samples than this is reported */
    bool has_rare_light; /* a lit surface may stay black for many samples */
} luar_noise_target;

/* Opens and closes the tile's pixels, and sets its count of noisy ones. `taken` is how many samples a pixel
 * has if it was never closed. Gives about how many more samples the tile will take in all. */
typedef double luar_noise_reviewer(const luar_noise_target *target, luar_film_tile *film_tile, int taken);
#endif
