/* Shortens the clip of a face, given where the face is. */
#ifndef LUAR_PRUNE_H
#define LUAR_PRUNE_H
#include "geometry/region.h"

/* Writes a region that agrees with `region` throughout `around`, with the cheapest operands first. The face
 * must lie in `bounds`, and `around` must be larger on every side, so that what ends the face is kept.
 * Slivers thinner than `slack` are left out. */
luar_cover luar_write_pruned(luar_region *out, const luar_term *region, luar_box bounds, luar_box around,
                             double slack);
#endif
