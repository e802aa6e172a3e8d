/* Boxes around clipped surfaces and regions. */
#ifndef LUAR_EXTENT_H
#define LUAR_EXTENT_H
#include "geometry/region.h"

/* Holds all of the surface that is in the clip and in `within`, which may be infinite. It is exact when the
 * clip is a few planes. A NULL surface stands for all of space, as does a NULL clip. Quadrics must be
 * normalized. */
luar_box luar_extent(const luar_term *surface, const luar_term *clip, luar_box within);
/* Tightens the finite box of a face whose clip is not only planes, at the cost of some tens of searches. */
luar_box luar_extent_shaved(const luar_term *surface, const luar_term *clip, luar_box bounds);
#endif
