/* Decides how many samples a render takes, and in which rounds. */
#ifndef LUAR_FILM_SAMPLING_H
#define LUAR_FILM_SAMPLING_H
#include "render/film/noise.h"
#include "render/render.h"

/* Sampling is adaptive where `least` and `most` differ. */
typedef struct luar_sampling {
    int first;       /* how many samples each pixel has before the render starts */
    int least, most; /* in each pixel, counting those */
    bool is_timed, has_motion_blur;
    luar_isa isa;
    luar_noise_target target;
} luar_sampling;

luar_sampling luar_sampling_of(const luar_render_job *job);
/* How many samples the next round gives each open pixel, which has `taken` so far. */
int luar_sampling_round_size(const luar_sampling *sampling, int taken);
/* Chooses the tile's pixels that need more than `taken` samples. Gives about how many more samples the tile
 * will take in all, which is 0 only if it is done. */
double luar_sampling_review(const luar_sampling *sampling, luar_film_tile *film_tile, int taken);
#endif
