/* Refitting: a BVH for items that have moved, with the topology of their last one and new boxes.
 *
 * A BVH wears as its items move, and its history says when building another would pay. That depends only on
 * the items at each refit, and not on timings, threads or the rays that were traced. */
#ifndef LUAR_BVH_REFIT_H
#define LUAR_BVH_REFIT_H
#include "geometry/bvh/box4.h"
#include "geometry/bvh/bvh.h"
#include "math/array.h"

#include <float.h>

typedef struct luar_bvh_leaf {
    float *box;           /* its place in the first row of its node */
    uint32_t first, size; /* in the BVH's order */
} luar_bvh_leaf;

/* Lays out the items of some leaves, and calls luar_fit_leaf for each. It runs on any thread. */
typedef void luar_leaf_fitter(const void *context, const luar_bvh_leaf *leaves, size_t count);

static inline void luar_store_child_box(float *place, luar_box4 box) {
#pragma GCC unroll 3
    for (size_t axis = 0; axis < 3; axis++) {
        place[axis * LUAR_BVH_WIDTH] = box.min[axis];
        place[(3 + axis) * LUAR_BVH_WIDTH] = box.max[axis];
    }
}

/* Grows the box as luar_bvh_item_of does, and by a little more for its own rounding. */
static inline void luar_fit_leaf(const luar_bvh_leaf *leaf, luar_box4 box) {
    luar_float4 margin = largest_of_three(max4(box.max, -box.min)) * (10 * FLT_EPSILON) + FLT_MIN;
    luar_store_child_box(leaf->box, (luar_box4){box.min - margin, box.max + margin});
}

/* Makes `bvh`, which starts as zeros and must be freed even on failure, from one that is left as it is. Or
 * they are the same, and its nodes have no boxes yet. */
bool luar_bvh_refit(luar_bvh *bvh, const luar_bvh *from, luar_leaf_fitter *fit, const void *context,
                    int threads, luar_error *error);
/* About how many live frames could be traced in the time that luar_bvh_build takes. */
static inline double luar_bvh_build_price(size_t item_count) { return 1 + (double)item_count / 250000; }
/* Whether a refitted BVH should be built again, which takes about as long as tracing `price` frames. */
bool luar_bvh_is_worn(const luar_bvh *bvh, double price);
/* Whether one more refit would probably leave it so, and is not worth trying. */
bool luar_bvh_is_wearing_out(const luar_bvh *bvh, double price);

/* Makes a topology with no boxes, from the Morton order of points that lie within `bounds`. With a refit it
 * takes a fifth of luar_bvh_build's time. The BVH must be freed even on failure. */
bool luar_bvh_link_points(luar_bvh *bvh, const luar_array *points, luar_box bounds, luar_error *error);
#endif
