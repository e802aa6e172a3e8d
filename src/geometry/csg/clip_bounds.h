/* Bounding boxes of clipped surfaces and of regions. */
#ifndef LUAR_CSG_CLIP_BOUNDS_H
#define LUAR_CSG_CLIP_BOUNDS_H
#include "geometry/csg/region.h"

/* Bounds the part of the surface that is in the clip and in `within`, which may be infinite. It is exact when
 * the clip is a few planes. A NULL surface or clip stands for all of space. Quadrics must be normalized. */
luar_box luar_clip_bounds(const luar_term *surface, const luar_term *clip, luar_box within);
/* Tightens the finite box of a face whose clip is not only planes, at the cost of some tens of searches. */
luar_box luar_clip_bounds_tightened(const luar_term *surface, const luar_term *clip, luar_box bounds);
#endif
