/* A linear BVH (Lauterbach et al. 2009): points are sorted along a Morton curve, and each run of them is
 * split at the highest bit in which its codes differ. */
#include "base/memory.h"
#include "geometry/bvh/refit.h"

#include <string.h>

enum {
    BITS = 10, /* of each coordinate, and of each digit in the sort */
    CELLS = 1 << BITS,
    CODE_SHIFT = 32,                         /* a key is a code above a point's number */
    MOST_IN_A_CELL = 64,                     /* more are given new codes, within their own box */
    HALVING_DEPTH = LUAR_BVH_MAX_DEPTH - 12, /* from here runs are halved, which ends within the limit */
};

typedef struct linker {
    luar_array points;
    uint64_t *keys, *spare;
    uint32_t spread[CELLS]; /* a coordinate's bits, three places apart */
    LUAR_ARRAY(luar_bvh_node) nodes;
} linker;

typedef struct run {
    uint32_t first, count;
} run;

static inline luar_vec3 point_of(const linker *l, uint64_t key) {
    return array_point(&l->points, (uint32_t)key);
}

static inline uint32_t digit_of(uint64_t key, int digit) {
    return key >> (CODE_SHIFT + BITS * digit) & (CELLS - 1);
}

/* The cells are cubes, so that a flat cloud is not split across its thickness. */
static void sort_run(const linker *l, run some, luar_box bounds) {
    double scale = (CELLS - 0.5) / vec3_magnitude(vec3_sub(bounds.max, bounds.min));
    if (!isfinite(scale)) return;
    uint64_t *keys = l->keys + some.first, *spare = l->spare + some.first;
    uint32_t places[3][CELLS] = {{0}};
    for (size_t i = 0; i < some.count; i++) {
        luar_vec3 cell = vec3_scale(vec3_sub(point_of(l, keys[i]), bounds.min), scale);
        uint64_t code = l->spread[(int)cell.x] | l->spread[(int)cell.y] << 1 | l->spread[(int)cell.z] << 2;
        uint64_t key = spare[i] = code << CODE_SHIFT | (uint32_t)keys[i];
#pragma GCC unroll 3
        for (int digit = 0; digit < 3; digit++) places[digit][digit_of(key, digit)]++;
    }
    for (int digit = 0; digit < 3; digit++) {
        for (uint32_t cell = 0, sum = 0; cell < CELLS; cell++) {
            sum += places[digit][cell];
            places[digit][cell] = sum - places[digit][cell];
        }
        const uint64_t *from = digit == 1 ? keys : spare;
        uint64_t *to = digit == 1 ? spare : keys;
        for (size_t i = 0; i < some.count; i++) to[places[digit][digit_of(from[i], digit)]++] = from[i];
    }
}

static inline uint32_t differing_bits(const linker *l, run some) {
    return (uint32_t)((l->keys[some.first] ^ l->keys[some.first + some.count - 1]) >> CODE_SHIFT);
}

/* Returns how many points go to the first part. */
static uint32_t split(const linker *l, run some) {
    const uint64_t *keys = l->keys + some.first;
    if (!differing_bits(l, some) && some.count > MOST_IN_A_CELL) { /* as when one point has strayed far */
        luar_box bounds = box_empty();
        for (size_t i = 0; i < some.count; i++) bounds = box_with_point(bounds, point_of(l, keys[i]));
        sort_run(l, some, bounds);
    }
    uint32_t differing = differing_bits(l, some), last_clear = 0;
    if (!differing) return some.count / 2;
    int bit = CODE_SHIFT + 31 - __builtin_clz(differing);
    for (uint32_t left = some.count; left > 1; left -= left / 2)
        last_clear += (left / 2) & ((uint32_t)(keys[last_clear + left / 2] >> bit & 1) - 1);
    return last_clear + 1;
}

/* Splits the largest part until there are eight, or all are small. Returns how many there are. */
static uint32_t divide(const linker *l, run whole, int depth, run parts[LUAR_BVH_WIDTH]) {
    parts[0] = whole;
    uint32_t count = 1;
    for (; count < LUAR_BVH_WIDTH; count++) {
        run *largest = parts;
        for (uint32_t i = 1; i < count; i++) largest = parts[i].count > largest->count ? &parts[i] : largest;
        if (largest->count <= LUAR_BVH_MAX_LEAF / 2) break;
        uint32_t left = depth < HALVING_DEPTH ? split(l, *largest) : largest->count / 2;
        memmove(largest + 1, largest, (size_t)(parts + count - largest) * sizeof *parts);
        largest[1] = (run){largest->first + left, largest->count - left};
        largest->count = left;
    }
    return count;
}

/* Fills in node `number`, and all below it. Siblings lie side by side. */
static bool link_node(linker *l, uint32_t number, run whole, int depth) {
    if (!LUAR_RESERVE(l->nodes, LUAR_BVH_WIDTH)) return false;
    run parts[LUAR_BVH_WIDTH];
    uint32_t count = whole.count > 0 ? divide(l, whole, depth, parts) : 0, inner_count = 0;
    uint32_t first_child = (uint32_t)l->nodes.count;
    luar_bvh_node *node = &l->nodes.items[number];
    memset(node->child, 0, sizeof *node - offsetof(luar_bvh_node, child));
    node->count = count;
    for (uint32_t slot = 0; slot < count; slot++) {
        run part = parts[inner_count] = parts[slot];
        bool is_leaf = part.count <= LUAR_BVH_MAX_LEAF;
        node->child[slot] = is_leaf ? part.first : first_child + inner_count;
        node->leaf_size[slot] = is_leaf ? (uint8_t)part.count : 0;
        inner_count += !is_leaf;
    }
    l->nodes.count += inner_count;
    for (uint32_t i = 0; i < inner_count; i++)
        if (!link_node(l, first_child + i, parts[i], depth + 1)) return false;
    return true;
}

bool luar_bvh_link_points(luar_bvh *bvh, const luar_array *points, luar_box bounds, luar_error *error) {
    size_t count = points->count / 3;
    linker l = {*points, luar_allocate(count, sizeof *l.keys),
                .spare = luar_allocate(count, sizeof *l.spare)};
    uint32_t *order = luar_allocate(count, sizeof *order);
    bool ok = l.keys && l.spare && order && LUAR_RESERVE(l.nodes, count / 12 + 1);
    if (ok) {
        for (uint32_t cell = 1; cell < CELLS; cell++) l.spread[cell] = l.spread[cell / 2] << 3 | (cell & 1);
        for (size_t i = 0; i < count; i++) l.keys[i] = i;
        run all = {0, (uint32_t)count};
        sort_run(&l, all, bounds);
        ok = link_node(&l, (uint32_t)l.nodes.count++, all, 0);
        for (size_t i = 0; i < count; i++) order[i] = (uint32_t)l.keys[i];
    }
    luar_free(l.keys);
    luar_free(l.spare);
    *bvh = (luar_bvh){l.nodes.items, order, l.nodes.count, .item_count = count};
    return ok || luar_out_of_memory(error);
}
