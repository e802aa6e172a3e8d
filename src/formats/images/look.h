/* How the floats of a picture become what a screen can show. Files that hold floats ignore it. */
#ifndef LUAR_LOOK_H
#define LUAR_LOOK_H
#include <stddef.h>

typedef enum luar_look_kind {
    LUAR_LOOK_PLAIN,
    LUAR_LOOK_FILMIC,
    LUAR_LOOK_RAW,     /* the floats are a screen's values already */
    LUAR_LOOK_DEPTH,   /* white at `nearest`, dark grey at `farthest`, and black for 0 */
    LUAR_LOOK_NORMALS, /* -1 to 1 spans the screen's values */
    LUAR_LOOK_NUMBERS, /* a colour for each whole number, and black for 0 */
} luar_look_kind;

/* All zeros changes nothing. */
typedef struct luar_look {
    luar_look_kind kind;
    float exposure; /* stops, for the first three kinds */
    float nearest, farthest;
} luar_look;

/* The kernel. Leaves linear light, and keeps alpha. It works on whole vectors, so past the last pixel too. */
typedef void luar_look_applier(const luar_look *look, float *rgba, size_t count);
#endif
