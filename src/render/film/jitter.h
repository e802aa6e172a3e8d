/* Where the pixels of a frame for render/temporal are sampled. They lie on one grid, which each frame shifts.
 */
#ifndef LUAR_JITTER_H
#define LUAR_JITTER_H

typedef struct luar_jitter {
    float x, y;  /* from the middle of a pixel, up to a half either way */
    float scale; /* the sides of the frame over those of the picture that is shown; 0 for no jitter */
} luar_jitter;

/* Each row is also shifted right by this, and each column up, so that one frame samples an upright or level
 * edge at several distances. Takes a conversion to float, and the row's or column's number. */
#define JITTER_STAGGER(to_float, number) (0.5F * to_float((number)&1) - 0.25F)
#endif
