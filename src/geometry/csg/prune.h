/* Shortens the clip of a face, given where the face is. */
#ifndef LUAR_CSG_PRUNE_H
#define LUAR_CSG_PRUNE_H
#include "geometry/csg/region.h"

/* Writes a region that agrees with `region` throughout `around`, with the cheapest operands first. The face
 * must lie in `bounds`, and `around` must be larger on every side, so that what ends the face is kept.
 * Slivers thinner than `tolerance` are left out. */
luar_cover luar_write_pruned(luar_region *out, const luar_term *region, luar_box bounds, luar_box around,
                             double tolerance);
#endif
