#include "base/tiling.h"

#include <stdint.h>

static int min_int(int a, int b) { return a < b ? a : b; }
static size_t tiles_along(int pixels, int side) { return (size_t)(pixels + side - 1) / (size_t)side; }

size_t luar_tiling_count(const luar_tiling *tiling) {
    size_t all = tiles_along(tiling->width, tiling->side) * tiles_along(tiling->height, tiling->side);
    return (all + (size_t)(tiling->shards - 1 - tiling->shard)) / (size_t)tiling->shards;
}

/* Tiles go to shards round-robin, row by row. Each row is shifted by the golden ratio times the spacing of a
 * shard's tiles, so that they form no stripes and every shard gets a similar load. */
luar_tile luar_tiling_tile(const luar_tiling *tiling, size_t number) {
    const uint32_t golden = 0x9E3779B9;
    size_t across = tiles_along(tiling->width, tiling->side), shards = (size_t)tiling->shards;
    size_t index = number * shards + (size_t)tiling->shard, row = index / across;
    size_t spacing = shards < across ? shards : across;
    size_t shift = (size_t)((uint64_t)((uint32_t)row * golden) * spacing >> 32) + row * across % spacing;
    int x = (int)((index + shift) % across) * tiling->side, y = (int)row * tiling->side;
    return (luar_tile){x, y, min_int(tiling->side, tiling->width - x),
                       min_int(tiling->side, tiling->height - y)};
}
