/* The rows of samples that a band works on. Each field is an array with a float for each sample, and margins
 * in which the outermost is repeated. */
#ifndef LUAR_TEMPORAL_ROWS_H
#define LUAR_TEMPORAL_ROWS_H
#include "render/film/planes.h"
#include "render/temporal/history.h"

enum { TAPS = 4 }; /* the rows of samples that a pixel takes in, and the columns */

/* Colours are sRGB levels. A square is summed over the channels. */
typedef struct sample_row {
    float *color[3], *color_square;
    float *history[3], *history_square; /* where the sample was in the last frame */
    float *error;                       /* the square of their difference; huge where there is no history */
    float *slopes[3];                   /* of the history, for each pixel: x x, x y and y y */
    float *is_distorted;                /* 1 if it shows something by way of a curved mirror or glass */
    float *drift[2];                    /* there, the difference times each slope */
    float *motion[2];                   /* pixels, to where it was */
    float *distance;
    float *leaves_trail; /* 1 or 0 */
} sample_row;

/* Colours are squares of levels, which add nearly as light does. */
typedef struct fitted_row {
    float *color[3];
    float *smoothed[3]; /* stands in for the history where that is not trusted */
    float *trust;       /* from 0 to 1 */
    float *leaves_trail;
    float *motion[2];
    float *ellipse[3]; /* within which samples count: x x, x y and y y of a form that is 1 at its rim */
} fitted_row;

/* Pixels in a frame. */
INLINE vfloat speed_of(const vfloat motion[2]) { return vabs(motion[0]) + vabs(motion[1]); }
/* From 1 at rest to 0 at a quarter of a pixel. */
INLINE vfloat stillness(const vfloat motion[2]) { return vmax(1 - 4 * speed_of(motion), 0); }

/* What JITTER_STAGGER is multiplied by. */
INLINE float stagger_of(const luar_upscaling *job) { return job->frame->jitter.scale > 0 ? 1 : 0; }

/* Where a row of the picture lies among the rows of samples. */
INLINE float place_of_row(const luar_upscaling *job, int y) {
    return ((float)y + 0.5F) * ((float)job->frame->image->height / (float)job->height) - 0.5F -
           job->frame->jitter.y;
}
INLINE int first_tap_row(const luar_upscaling *job, int y) { return (int)floorf(place_of_row(job, y)) - 1; }

void read_samples(const luar_upscaling *job, int y, const sample_row *row) KERNEL(read_samples);
/* Takes the row and those above and below it. */
void fit_samples(const luar_upscaling *job, const sample_row *const rows[3], const fitted_row *fitted)
    KERNEL(fit_samples);
/* Takes the rows of the taps, and one to work in. */
void accumulate_row(const luar_upscaling *job, int y, const fitted_row *const rows[TAPS],
                    const fitted_row *between) KERNEL(accumulate_row);
#endif
