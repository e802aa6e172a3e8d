/* Light in the units in which the film measures variance: 1 is white at the render's exposure. */
#ifndef LUAR_EXPOSURE_H
#define LUAR_EXPOSURE_H
#include "math/v3.h"

/* The limit keeps sums of squares finite. */
INLINE v3 exposed(v3 radiance, float gain) { return v3_min(v3_scale(radiance, gain), v3_all(1e12F)); }
#endif
