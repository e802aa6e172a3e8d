/* Rewrites a long region so that a point is tested only against the terms that are near it. */
#ifndef LUAR_CSG_PARTITION_H
#define LUAR_CSG_PARTITION_H
#include "geometry/csg/region.h"

/* Writes the same region, as far as a little beyond the box, halved again and again by planes. */
luar_cover luar_write_partitioned(luar_region *out, const luar_term *region, luar_box box);
#endif
