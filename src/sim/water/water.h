/* Infinite water, level with y = 0: a swell everywhere, and ripples in a square about the origin. Lengths are
 * the scene's, and times are seconds. Pools share no state. Change each from one thread at a time. */
#ifndef LUAR_WATER_H
#define LUAR_WATER_H
#include "geometry/bvh/bvh.h"
#include "sim/water/grids.h"
#include "sim/water/splash.h"
#include "sim/water/swell.h"

enum { LUAR_WATER_MIN_SIZE = 2, LUAR_WATER_MAX_SIZE = 4096, LUAR_WATER_MAX_TICKS = 100000 };
/* The square is measured in blocks. Their map has one more all around, which stands for all beyond. */
enum { LUAR_WATER_BLOCKS = 32, LUAR_WATER_MAP = LUAR_WATER_BLOCKS + 2 };
#define LUAR_WATER_BENDING 0.25F /* 1 - 1 / 1.333: refraction angle for each radian of tilt */

typedef struct luar_water_def {
    int size;      /* grid points along each side */
    double extent; /* the side of the square that ripples */
    double speed, damping, relaxation;
    double swell, wavelength;
    double depth; /* that caustics are worked out for; 0 for none */
} luar_water_def;

/* Conservative bounds on the surface, for stepping rays. */
typedef struct luar_water_limits {
    float lowest, highest, slope, curvature;
} luar_water_limits;

/* All zeros is a closed pool, which may only be configured or closed again. */
typedef struct luar_water {
    luar_water_def def;
    double time, ticks_a_second;
    double lead; /* the share of a tick by which the ripples have run ahead of `time` */
    luar_ripples ripples;
    luar_splash_profile splash;
    luar_swell swell;
    float *ripple_weights; /* by row or column from -1: fades ripples out at the border */

    /* These are for rays, and hold only while it is ready. */
    bool ready;
    luar_spline_grids surface;
    luar_water_limits limits;
    luar_water_limits nearby[LUAR_WATER_MAP][LUAR_WATER_MAP]; /* over a block and the eight around it */
    luar_spline_grids
        caustics; /* light at def.depth, over what flat water lets down; it may have no values */
} luar_water;

typedef struct luar_water_point {
    double height, by_x, by_z;
} luar_water_point;

/* No height is ever greater in size. */
static inline float water_ceiling(const luar_water *water) { return (float)water->def.extent / 4; }

/* Opens a pool, or changes it. Its ripples stay unless the size changes. On failure, it is as it was. */
bool luar_water_configure(luar_water *water, const luar_water_def *def, luar_error *error);
void luar_water_close(luar_water *water);
bool luar_water_is_open(const luar_water *water, luar_error *error);

/* Sets a grid point's ripple, at rest. */
void luar_water_displace(luar_water *water, int column, int row, double height);
void luar_water_splash(luar_water *water, double x, double z, double radius, double depth);
/* Takes as many ticks as stability needs, and fails if that is too many or it is stopped. Never allocates. */
bool luar_water_step(luar_water *water, double seconds, luar_isa isa, luar_error *error);

luar_water_point luar_water_at(const luar_water *water, double x, double z);
double luar_water_mean_height(const luar_water *water);

/* Call before tracing. It costs nothing when the pool has not changed. */
bool luar_water_prepare(luar_water *water, luar_effort effort, luar_error *error);
#endif
