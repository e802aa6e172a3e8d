/* Cones and lathes, which are both bands about an axis. */
#ifndef LUAR_REVOLUTION_H
#define LUAR_REVOLUTION_H
#include "geometry/csg/region.h"

/* Fills in the surface, clip, bounds and chart of `face` for each band, and shows it. */
bool luar_revolution_faces(const luar_shape *shape, luar_face *face, luar_face_visitor *visit, void *context,
                           luar_error *error);
luar_cover luar_write_revolution(luar_region *out, const luar_shape *shape, const luar_affine *to_world,
                                 luar_box within);
/* Writes only the bands at the height of another lathe's face. The box of a tilted face would select most of
 * them. */
luar_cover luar_write_lathe_beside(luar_region *out, const luar_shape *shape, const luar_affine *to_world,
                                   luar_box within, const luar_face *wall);
#endif
