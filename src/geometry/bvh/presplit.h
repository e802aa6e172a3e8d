/* Pre-splitting, or early split clipping (Ernst and Greiner 2007). A long, thin, diagonal primitive fills
 * little of its box, and where many overlap a ray enters most of their boxes. So the BVH references each
 * several times, with the box of one piece. A ray may then hit it twice, which is harmless only if it is
 * opaque.
 *
 * It makes `wires`, `straw` and `hair` in scripts/bench/scaling 1.1 to 1.8 times as fast. */
#ifndef LUAR_BVH_PRESPLIT_H
#define LUAR_BVH_PRESPLIT_H
#include "math/vector.h"

/* Statistics of the thin primitives. Start with zeros and the bounds, which may be empty. */
typedef struct luar_presplit {
    luar_box bounds;
    double area, size_sum, max_size; /* of their boxes; a size is the root of an area */
} luar_presplit;

/* Adds `count` primitives like this one. `most` is the number of pieces beyond which boxes get no tighter. */
void luar_presplit_add(luar_presplit *stats, luar_box box, double most, double count);
/* Returns the pieces to make for each unit of size, or 0 when splitting would not pay. */
double luar_presplit_density(const luar_presplit *stats);
int luar_presplit_pieces(luar_box box, double most, double density); /* at least 1 */
#endif
