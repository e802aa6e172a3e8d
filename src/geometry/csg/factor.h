/* Reduces a quadric to planes where it can, by itself or restricted to another surface. Where two spheres
 * meet, or two coaxial solids of revolution, the clip test is then cheap, and exact even at a tangency. */
#ifndef LUAR_CSG_FACTOR_H
#define LUAR_CSG_FACTOR_H
#include "geometry/csg/region.h"

/* Writes a quadric, as a constant, a plane or a pair of planes if that is what it is. */
luar_cover luar_write_factored(luar_region *out, const luar_quadric *q);

/* Points next to a face, on one side of it. */
typedef struct luar_probe {
    const luar_term *surface;
    luar_box box; /* around the face */
    double tolerance;
    bool in_front;
    bool met_surface; /* set on meeting the face's own surface: only then does the side matter */
} luar_probe;

/* Writes a region that agrees with `region` at the probe's points. Quadrics must be normalized. */
luar_cover luar_write_on_surface(luar_region *out, const luar_term *region, luar_probe *probe);
#endif
