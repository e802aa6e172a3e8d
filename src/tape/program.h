/* A user's Lua function, as the core sees it. */
#ifndef LUAR_PROGRAM_H
#define LUAR_PROGRAM_H

typedef struct luar_tape luar_tape;

/* Materials and shapes are immutable, but a function's upvalues are not. So they point to this slot, and its
 * owner puts a freshly compiled tape into it before each render. */
typedef struct luar_program {
    const luar_tape *tape;
} luar_program;

/* A bump's tape gives the gradient of the height with respect to each of these. */
enum { LUAR_SLOPE_P = 0, LUAR_SLOPE_POSITION = 3, LUAR_SLOPE_UV = 6, LUAR_SLOPE_COUNT = 8 };

/* What a tape can read. A vector takes three inputs in a row, and UV two. */
typedef enum luar_input {
    LUAR_INPUT_P =
        0, /* the first argument: a point, a sky's direction, or a camera's x, y and aspect ratio */
    LUAR_INPUT_POSITION = 3,
    LUAR_INPUT_NORMAL = 6,
    LUAR_INPUT_VIEW = 9,
    LUAR_INPUT_UV = 12,
    LUAR_INPUT_TIME = 14,
    LUAR_INPUT_LIGHT_DIRECTION = 15,
    LUAR_INPUT_LIGHT_COLOR = 18,
    LUAR_INPUT_TANGENT = 21,
    LUAR_INPUT_UV2 = 24,
    LUAR_INPUT_COLOR = 26, /* of a mesh's vertices, or of a set's spheres */
    LUAR_INPUT_ALPHA = 29,
    /* How many taps a filtered look-up may take. With 0 it reads one texel of a mipmap. */
    LUAR_INPUT_MAX_TAPS = 30,
    LUAR_INPUT_FOOTPRINT = 31, /* two axes, each as the changes of what LUAR_SLOPE_* count */
    LUAR_INPUT_COUNT = LUAR_INPUT_FOOTPRINT + 2 * LUAR_SLOPE_COUNT
} luar_input;

/* For a set of inputs, as luar_tape_inputs gives it. */
#define LUAR_INPUT_BITS(first, count) (((1ULL << (count)) - 1) << (first))
#endif
