/* A quick test of whether two outlines can be extruded apart. */
#ifndef LUAR_OUTLINE_OVERLAP_H
#define LUAR_OUTLINE_OVERLAP_H
#include "geometry/outline/path.h"

/* False only if what they fill is more than `margin` apart, once the second is moved by `offset`. */
bool luar_outlines_may_touch(const luar_edges *first, const luar_edges *second, luar_xy offset,
                             double margin);
#endif
