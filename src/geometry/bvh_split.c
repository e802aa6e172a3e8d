/* Divides a branch by the surface area heuristic over bins (Wald 2007), on all three axes at once.
 * A box is two vectors of four floats, which every processor has and rounds alike: so does the tree. */
#include "geometry/bvh_branch.h"

enum { MAX_BINS = 32 };

typedef int32_t int4 __attribute__((vector_size(16), may_alias));

#ifdef __aarch64__
#include <arm_neon.h>
#define min4 vminq_f32
#define max4 vmaxq_f32
#else
#include <xmmintrin.h>
#define min4 _mm_min_ps
#define max4 _mm_max_ps
#endif

static const luar_extent NOTHING = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

/* An item's number would be slow to multiply as a float, so it is masked off. */
static inline luar_extent extent_of(const luar_bvh_item *item) {
    const int4 *halves = (const int4 *)item;
    return (luar_extent){(luar_float4)(halves[0] & (int4){-1, -1, -1, 0}),
                         (luar_float4)(halves[1] & (int4){-1, -1, -1, 0})};
}

static inline luar_extent join(luar_extent a, luar_extent b) {
    return (luar_extent){min4(a.min, b.min), max4(a.max, b.max)};
}

luar_branch luar_branch_over(const luar_bvh_item *items, uint32_t first, uint32_t count) {
    luar_extent box = NOTHING, centers = NOTHING;
    for (uint32_t i = first; i < first + count; i++) {
        luar_extent item = extent_of(&items[i]);
        box = join(box, item);
        centers = join(centers, (luar_extent){item.min + item.max, item.min + item.max});
    }
    return (luar_branch){.box = box, .centers = centers, .first = first, .count = count};
}

typedef struct binning {
    int count;
    luar_float4 origin, scale; /* from a doubled centre to a bin */
    luar_extent boxes[MAX_BINS][3];
    int4 sizes[MAX_BINS];
} binning;

static void fill_bins(binning *bins, const luar_branch *branch, const luar_bvh_item *items) {
    int count = branch->count < 8 * (MAX_BINS - 4) ? 4 + (int)branch->count / 8 : MAX_BINS;
    luar_float4 origin = branch->centers.min, span = branch->centers.max - origin;
    luar_float4 scale = (luar_float4)((int4)(0.999F * (float)count / span) & (span > 1e-30F));
    bins->count = count, bins->origin = origin, bins->scale = scale;
    for (int bin = 0; bin < count; bin++) {
        bins->boxes[bin][0] = bins->boxes[bin][1] = bins->boxes[bin][2] = NOTHING;
        bins->sizes[bin] = (int4){0};
    }
    for (const luar_bvh_item *end = items + branch->count; items < end; items++) {
        luar_extent item = extent_of(items);
        /* The mask keeps a sum that overflowed inside the arrays. */
        int4 bin = __builtin_convertvector((item.min + item.max - origin) * scale, int4) & (MAX_BINS - 1);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            bins->boxes[bin[axis]][axis] = join(bins->boxes[bin[axis]][axis], item);
            bins->sizes[bin[axis]][axis]++;
        }
    }
}

/* What lies to one side of a plane, for the plane on each axis. */
typedef struct side {
    luar_extent x, y, z;
    int4 size;
} side;

/* Moves the planes past a bin, and gives the side's cost on each axis: NaN while it is empty. */
static inline luar_float4 sweep(side *swept, const binning *bins, int bin, int leaf_shift) {
    swept->x = join(swept->x, bins->boxes[bin][0]);
    swept->y = join(swept->y, bins->boxes[bin][1]);
    swept->z = join(swept->z, bins->boxes[bin][2]);
    swept->size += bins->sizes[bin];
    luar_float4 x = swept->x.max - swept->x.min, y = swept->y.max - swept->y.min;
    luar_float4 z = swept->z.max - swept->z.min;
    luar_float4 low = __builtin_shufflevector(x, y, 0, 4, 1, 5),
                high = __builtin_shufflevector(x, y, 2, 6, 3, 7);
    luar_float4 width = __builtin_shufflevector(low, z, 0, 1, 4, 4);
    luar_float4 height = __builtin_shufflevector(low, z, 2, 3, 5, 5);
    luar_float4 depth = __builtin_shufflevector(high, z, 0, 1, 6, 6);
    int4 leaves = (swept->size + ((1 << leaf_shift) - 1)) >> leaf_shift;
    return (width * (height + depth) + height * depth) * __builtin_convertvector(leaves, luar_float4);
}

typedef struct plane {
    int axis, bin; /* the first bin on the right; 0 when no plane divides the items */
} plane;

static plane cheapest_plane(const binning *bins, int leaf_shift) {
    luar_float4 right_costs[MAX_BINS];
    side left = {NOTHING, NOTHING, NOTHING, {0}}, right = left;
    for (int bin = bins->count - 1; bin > 0; bin--) right_costs[bin] = sweep(&right, bins, bin, leaf_shift);

    luar_float4 least = NOTHING.min;
    int4 best = {0};
    for (int bin = 1; bin < bins->count; bin++) {
        luar_float4 cost = sweep(&left, bins, bin - 1, leaf_shift) + right_costs[bin];
        int4 better = cost < least;
        least = (luar_float4)((better & (int4)cost) | (~better & (int4)least));
        best = (better & bin) | (~better & best);
    }
    int axis = least[1] < least[0];
    axis = least[2] < least[axis] ? 2 : axis;
    return (plane){axis, best[axis]};
}

/* Swaps every item, which costs less than the branches that would spare some. */
static uint32_t partition(luar_bvh_item *items, uint32_t count, const binning *bins, plane at) {
    float origin = bins->origin[at.axis], scale = bins->scale[at.axis], limit = (float)at.bin;
    luar_bvh_item *right = items;
    for (luar_bvh_item *next = items; next < items + count; next++) {
        bool goes_left = (next->min[at.axis] + next->max[at.axis] - origin) * scale < limit;
        luar_bvh_item item = *next;
        *next = *right;
        *right = item;
        right += goes_left;
    }
    return (uint32_t)(right - items);
}

uint32_t luar_branch_split(const luar_branch *branch, luar_bvh_item *items, int leaf_shift) {
    if (branch->count == 2) return 1;
    binning bins;
    fill_bins(&bins, branch, items + branch->first);
    uint32_t left = partition(items + branch->first, branch->count, &bins, cheapest_plane(&bins, leaf_shift));
    return left > 0 && left < branch->count ? left : branch->count / 2;
}
