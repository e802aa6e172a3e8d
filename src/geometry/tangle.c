#include "geometry/tangle.h"
#include "geometry/region.h"

/* What a few pieces would fit is too stout to gain: rays that meet one piece mostly meet the next too. */
enum { LEAST_SLENDERNESS = 6, MOST_PIECES = 64, MOST_ADDED = 1 << 20 };

/* What rays' visits to a box as large as the whole tangle cost, over the cost of building one more leaf. */
static const double VISITS_WORTH = 5000;

/* Pieces in proportion to the root of a box's area leave the least area for their number. */
static double breadth(luar_box box) { return sqrt(luar_box_area(box)); }

void luar_tangle_add(luar_tangle *tangle, luar_box box, double most, double count) {
    if (!(most >= LEAST_SLENDERNESS)) return;
    tangle->bounds = box_union(tangle->bounds, box);
    tangle->area += count * luar_box_area(box);
    tangle->breadths += count * breadth(box);
    tangle->broadest = fmax(tangle->broadest, breadth(box));
}

double luar_tangle_fineness(const luar_tangle *tangle) {
    if (tangle->area == 0 || tangle->area < luar_box_area(tangle->bounds)) return 0; /* a ray meets few */
    double fineness = fmin(sqrt(VISITS_WORTH) / breadth(tangle->bounds), MOST_ADDED / tangle->breadths);
    return fineness * tangle->broadest >= 2 ? fineness : 0;
}

int luar_piece_count(luar_box box, double most, double fineness) {
    if (!(most >= LEAST_SLENDERNESS)) return 1;
    return (int)fmax(1, fmin(fineness * breadth(box), fmin(most, MOST_PIECES)));
}
