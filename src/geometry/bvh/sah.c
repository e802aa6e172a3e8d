/* Splits a node by the binned surface area heuristic (Wald 2007), on all three axes at once. */
#include "geometry/bvh/binary.h"

enum { MAX_BINS = 32, BATCH = 32, SAMPLE = 512 };

/* Masks off the item's number, which as a float would be a slow denormal. */
static inline luar_box4 box_of(const luar_bvh_item *item) {
    const int4 *halves = (const int4 *)item;
    return (luar_box4){(luar_float4)(halves[0] & (int4){-1, -1, -1, 0}),
                       (luar_float4)(halves[1] & (int4){-1, -1, -1, 0})};
}

luar_binary_node luar_binary_node_over(const luar_bvh_item *items, uint32_t first, uint32_t count) {
    luar_box4 box = EMPTY_BOX, centers = EMPTY_BOX;
    luar_float4 largest = {0};
    for (uint32_t i = first; i < first + count; i++) {
        luar_box4 item = box_of(&items[i]);
        box = box4_union(box, item);
        centers = box4_union(centers, (luar_box4){item.min + item.max, item.min + item.max});
        largest = max4(largest, item.max - item.min);
    }
    bool has_small_items =
        largest_of_three(largest)[0] * (MAX_BINS / 2.0F) < largest_of_three(box.max - box.min)[0];
    return (luar_binary_node){
        .box = box, .centers = centers, .first = first, .count = count, .has_small_items = has_small_items};
}

typedef struct binning {
    int count;
    luar_float4 origin, scale; /* from a doubled centre to a bin */
    luar_box4 boxes[MAX_BINS][3];
    int4 sizes[MAX_BINS];
} binning;

static void clear_bins(binning *bins, const luar_binary_node *binary) {
    luar_float4 span = binary->centers.max - binary->centers.min;
    bins->count = binary->count < 8 * (MAX_BINS - 4) ? 4 + (int)binary->count / 8 : MAX_BINS;
    bins->origin = binary->centers.min;
    bins->scale = (luar_float4)((int4)(0.999F * (float)bins->count / span) & (span > 1e-30F));
    for (int bin = 0; bin < bins->count; bin++) {
        bins->boxes[bin][0] = bins->boxes[bin][1] = bins->boxes[bin][2] = EMPTY_BOX;
        bins->sizes[bin] = (int4){0};
    }
}

/* The mask keeps a sum that overflowed inside the arrays. */
static inline int4 bins_of(const binning *bins, luar_box4 item) {
    return __builtin_convertvector((item.min + item.max - bins->origin) * bins->scale, int4) & (MAX_BINS - 1);
}

/* Here and in partition, a batch's addresses are all found before it is stored, so that no load has to wait
 * to learn whether a store overlaps it. */
static void fill_bins(binning *bins, const luar_bvh_item *items, size_t count) {
    for (size_t first = 0; first < count; first += BATCH) {
        size_t size = count - first < BATCH ? count - first : BATCH;
        int4 places[BATCH];
        for (size_t i = 0; i < size; i++) places[i] = bins_of(bins, box_of(&items[first + i]));
        for (size_t i = 0; i < size; i++) {
            luar_box4 item = box_of(&items[first + i]);
            const uint32_t bin[3] = {(uint32_t)places[i][0], (uint32_t)places[i][1], (uint32_t)places[i][2]};
#pragma GCC unroll 3
            for (int axis = 0; axis < 3; axis++) {
                bins->boxes[bin[axis]][axis] = box4_union(bins->boxes[bin[axis]][axis], item);
                bins->sizes[bin[axis]][axis]++;
            }
        }
    }
}

/* Bins a sample, which is enough when the items are many and small. The stride is jittered, to avoid aliasing
 * with a regular grid. */
static void fill_bins_by_sample(binning *bins, const luar_bvh_item *items, size_t count) {
    luar_bvh_item sample[SAMPLE];
    for (uint32_t i = 0; i < SAMPLE; i++)
        sample[i] = items[(((uint64_t)i << 16 | (i * i * 0x9E3779B9U) >> 16) * count >> 16) / SAMPLE];
    fill_bins(bins, sample, SAMPLE);
}

/* What lies to one side of a plane, for the plane on each axis. */
typedef struct side {
    luar_box4 x, y, z;
    int4 size;
} side;

/* Moves the planes past a bin, and gives the side's cost on each axis: NaN while it is empty. */
static inline luar_float4 sweep(side *swept, const binning *bins, int bin, int leaf_shift) {
    swept->x = box4_union(swept->x, bins->boxes[bin][0]);
    swept->y = box4_union(swept->y, bins->boxes[bin][1]);
    swept->z = box4_union(swept->z, bins->boxes[bin][2]);
    swept->size += bins->sizes[bin];
    luar_float4 x = swept->x.max - swept->x.min, y = swept->y.max - swept->y.min;
    luar_float4 z = swept->z.max - swept->z.min;
    luar_float4 low = SHUFFLE(x, y, 0, 4, 1, 5), high = SHUFFLE(x, y, 2, 6, 3, 7);
    luar_float4 width = SHUFFLE(low, z, 0, 1, 4, 4);
    luar_float4 height = SHUFFLE(low, z, 2, 3, 5, 5);
    luar_float4 depth = SHUFFLE(high, z, 0, 1, 6, 6);
    int4 leaves = (swept->size + ((1 << leaf_shift) - 1)) >> leaf_shift;
    return (width * (height + depth) + height * depth) * __builtin_convertvector(leaves, luar_float4);
}

typedef struct plane {
    int axis, bin; /* the first bin on the right; 0 when no plane divides the items */
} plane;

static plane cheapest_plane(const binning *bins, int leaf_shift) {
    luar_float4 right_costs[MAX_BINS];
    side left = {EMPTY_BOX, EMPTY_BOX, EMPTY_BOX, {0}}, right = left;
    for (int bin = bins->count - 1; bin > 0; bin--) right_costs[bin] = sweep(&right, bins, bin, leaf_shift);

    luar_float4 least = EMPTY_BOX.min;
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

/* Branch-free: swapping every item is cheaper than mispredicting which to swap. */
static uint32_t partition(luar_bvh_item *items, size_t count, const binning *bins, plane at) {
    float origin = bins->origin[at.axis], scale = bins->scale[at.axis], limit = (float)at.bin;
    uint32_t left_count = 0;
    for (size_t first = 0; first < count; first += BATCH) {
        size_t size = count - first < BATCH ? count - first : BATCH;
        uint32_t places[BATCH];
        for (size_t i = 0; i < size; i++) {
            const luar_bvh_item *item = &items[first + i];
            places[i] = left_count;
            left_count += (item->min[at.axis] + item->max[at.axis] - origin) * scale < limit;
        }
        for (size_t i = 0; i < size; i++) {
            int4 *a = (int4 *)&items[first + i], *b = (int4 *)&items[places[i]];
            int4 a_low = a[0], a_high = a[1], b_low = b[0], b_high = b[1];
            a[0] = b_low, a[1] = b_high, b[0] = a_low, b[1] = a_high;
        }
    }
    return left_count;
}

uint32_t luar_sah_split(const luar_binary_node *binary, luar_bvh_item *items, int leaf_shift) {
    if (binary->count == 2) return 1;
    items += binary->first;
    binning bins;
    clear_bins(&bins, binary);
    if (binary->has_small_items && binary->count > 2 * SAMPLE)
        fill_bins_by_sample(&bins, items, binary->count);
    else
        fill_bins(&bins, items, binary->count);
    uint32_t left = partition(items, binary->count, &bins, cheapest_plane(&bins, leaf_shift));
    return left > 0 && left < binary->count ? left : binary->count / 2;
}
