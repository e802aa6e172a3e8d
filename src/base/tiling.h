/* Cuts a picture into square tiles, and distributes them among shards. The shard file format depends on this
 * order. */
#ifndef LUAR_TILING_H
#define LUAR_TILING_H
#include <stddef.h>

enum { LUAR_MAX_IMAGE_SIDE = 32768, LUAR_MAX_IMAGE_PIXELS = 1 << 28 };
enum { LUAR_LARGEST_TILE = 64, LUAR_MAX_SHARDS = 1 << 20 };

typedef struct luar_tile {
    int x, y, width, height;
} luar_tile;

typedef struct luar_tiling {
    int width, height, side;
    int shard, shards; /* the first counts from 0; the whole picture is 0 of 1 */
} luar_tiling;

/* Receives the shard's tile of that number, as packed rows of floats. Threads call it concurrently. */
typedef void luar_tile_callback(void *context, size_t number, luar_tile tile, const float *rgba);

size_t luar_tiling_count(const luar_tiling *tiling); /* of the shard's own tiles */
luar_tile luar_tiling_tile(const luar_tiling *tiling, size_t number);

static inline size_t tile_area(luar_tile tile) { return (size_t)tile.width * (size_t)tile.height; }
#endif
