/* A solid of revolution about y, whose outline passes smoothly through a list of points. */
#ifndef LUAR_QUADRICS_LATHE_H
#define LUAR_QUADRICS_LATHE_H
#include "shapes/quadrics/revolution.h"

enum { LUAR_LATHE_MAX_POINTS = 20000 };

/* The bands run from the axis round to the axis, caps included, or in a closed loop. The solid is on their
 * left, with the radius drawn to the right and y upwards. */
typedef struct luar_lathe {
    luar_shape shape;
    size_t count;
    luar_band bands[];
} luar_lathe;

/* The bytes that a lathe through this many points needs. */
static inline size_t luar_lathe_size(size_t point_count) {
    return sizeof(luar_lathe) + (2 * point_count + 2) * sizeof(luar_band);
}
/* Takes the place of luar_shape_finish. The points are not kept. */
bool luar_lathe_init(luar_lathe *lathe, const luar_profile_point *points, size_t count,
                     const luar_material *material, luar_error *error);
#endif
