/* Cuts polygons, convex or not, into triangles. */
#ifndef LUAR_POLYGON_H
#define LUAR_POLYGON_H
#include "math/vector.h"

#include <stddef.h>
#include <stdint.h>

enum { LUAR_MAX_POLYGON_CORNERS = 1 << 16 };

/* `corners` are at least 3 indices of `positions`. Fills `triangles` with count - 2 triples of them, wound as
 * the polygon is. A polygon that crosses itself gets as many. Fails when memory runs out. */
bool luar_triangulate(const luar_vec3 *positions, const uint32_t *corners, size_t count,
                      uint32_t (*triangles)[3]);
#endif
