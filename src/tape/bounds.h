/* Finds the range of a tape's outputs over a region of its inputs, by affine arithmetic (Comba and Stolfi,
 * 1993). */
#ifndef LUAR_TAPE_BOUNDS_H
#define LUAR_TAPE_BOUNDS_H
#include "math/simd.h"
#include "tape/tape.h"

/* du * u + dv * v + [low, high], where u and v run from -1 to 1 across the region. Keeping the linear part
 * makes a dot product's error shrink with the square of the region's width. */
typedef struct affine {
    vfloat du, dv, low, high;
} affine;

/* Each lane is a region. The outputs have no linear part, and may be NaN or huge. They hold up to rounding.
 * Gives false where there are none: for a tape that has too many registers, loops for too long, or varies
 * through integer arithmetic or an image of floats, and once the machine is stopped. */
bool tape_bounds(luar_machine *machine, const luar_tape *tape, const affine inputs[LUAR_INPUT_COUNT],
                 affine outputs[]) KERNEL(tape_bounds);

/* The same, but quicker, and meant for searching: noise, grids, images and integers are taken to be constant
 * over the region, at their value in its middle. */
bool tape_estimate(luar_machine *machine, const luar_tape *tape, const affine inputs[LUAR_INPUT_COUNT],
                   affine outputs[]) KERNEL(tape_estimate);
#endif
