#include "geometry/bvh/presplit.h"
#include "geometry/csg/region.h"

/* Thicker primitives gain nothing: a ray that enters one piece's box mostly enters the next too. */
enum { MIN_ASPECT = 6, MAX_PIECES = 64, MAX_ADDED = 1 << 20 };

/* The cost of all rays' visits to a box as large as the whole set, relative to that of building one leaf. */
static const double VISIT_COST = 5000;

/* Pieces in proportion to the root of a box's area leave the least area for their number. */
static double size_of(luar_box box) { return sqrt(luar_box_area(box)); }

void luar_presplit_add(luar_presplit *stats, luar_box box, double most, double count) {
    if (!(most >= MIN_ASPECT)) return;
    stats->bounds = box_union(stats->bounds, box);
    stats->area += count * luar_box_area(box);
    stats->size_sum += count * size_of(box);
    stats->max_size = fmax(stats->max_size, size_of(box));
}

double luar_presplit_density(const luar_presplit *stats) {
    if (stats->area == 0 || stats->area < luar_box_area(stats->bounds)) return 0; /* little overlap */
    double density = fmin(sqrt(VISIT_COST) / size_of(stats->bounds), MAX_ADDED / stats->size_sum);
    return density * stats->max_size >= 2 ? density : 0;
}

int luar_presplit_pieces(luar_box box, double most, double density) {
    if (!(most >= MIN_ASPECT)) return 1;
    return (int)fmax(1, fmin(density * size_of(box), fmin(most, MAX_PIECES)));
}
