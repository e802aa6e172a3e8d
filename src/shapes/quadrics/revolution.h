/* Solids of revolution, as bands of quadrics about the y axis. Cones and lathes are both made this way. */
#ifndef LUAR_SHAPES_REVOLUTION_H
#define LUAR_SHAPES_REVOLUTION_H
#include "geometry/frame.h"
#include "geometry/shape_ops.h"

typedef struct luar_profile_point {
    double radius, y;
} luar_profile_point;

/* A piece of the surface, along which y only rises or only falls. It is a flat ring when from.y equals to.y.
 * Otherwise the radius squared is from.radius^2 + slope * h + bend * h^2, where h is y - from.y. */
typedef struct luar_band {
    luar_profile_point from, to;
    double slope, bend;
} luar_band;

typedef struct luar_revolution {
    luar_frame frame;
    const luar_band *bands, *end;
} luar_revolution;

/* The chart of the walls, in which v runs from 0 to 1 between those heights. */
luar_affine luar_wall_chart(const luar_frame *frame, luar_range heights);
/* With `with_annuli`, each wall gets the annulus that band nodes and luar_write_revolution can use. */
bool luar_emit_revolution(luar_face_sink *sink, luar_revolution r, bool with_annuli);
/* Writes the bands that reach into `within`. Given a `wall` with an annulus, it writes only those at the
 * wall's height, since the box of a tilted wall would select most of them. */
luar_cover luar_write_revolution(luar_region *out, luar_revolution r, luar_box within, const luar_face *wall);
/* The bands must be a lathe's: see lathe.h. */
bool luar_add_revolution_distance(struct luar_distance_sink *sink, const luar_band *bands, size_t count);
#endif
