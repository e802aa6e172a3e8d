/* A long, thin thing that lies aslant fills next to none of its box, and in a tangle of them every ray meets
 * most of the boxes. So a tree lists each several times, with the box of one piece. A ray may then hit it
 * twice, which does no harm unless it lets light through. */
#ifndef LUAR_TANGLE_H
#define LUAR_TANGLE_H
#include "math/vector.h"

/* Begins with its bounds, which may be empty, and zeros. */
typedef struct luar_tangle {
    luar_box bounds;
    double area, breadths, broadest; /* of its members' boxes */
} luar_tangle;

/* `most` is how many pieces it takes for their boxes to fit well. It stands for `count` members. */
void luar_tangle_add(luar_tangle *tangle, luar_box box, double most, double count);
/* How finely to cut its members; 0 when none is worth cutting. */
double luar_tangle_fineness(const luar_tangle *tangle);
int luar_piece_count(luar_box box, double most, double fineness); /* at least 1 */
#endif
