/* Shard files, each with one shard's tiles of a picture and of its passes. docs/formats.md has the layout. */
#ifndef LUAR_SHARD_H
#define LUAR_SHARD_H
#include "base/tiling.h"
#include "formats/images/image.h"
#include "formats/text.h"

enum { LUAR_SHARD_LAYERS = 8, LUAR_MAX_RECIPE_BYTES = 1 << 26 };

/* A shard's tiles of one picture. Each has the room of a full tile. */
typedef struct luar_layer {
    luar_tiling tiling;
    float rgba[];
} luar_layer;

size_t luar_layer_bytes(const luar_tiling *tiling);
luar_tile_callback luar_layer_add_tile; /* the context is the layer */

/* The layers are of one size and one shard, and any but the first may be NULL. The recipe is text that
 * identifies the scene and options. Writes the whole file or leaves `path` as it was. */
bool luar_shard_write(const char *path, const luar_layer *const layers[LUAR_SHARD_LAYERS], const char *recipe,
                      size_t recipe_size, luar_error *error);

typedef struct luar_shard {
    luar_tiling tilings[LUAR_SHARD_LAYERS]; /* with a side of 0 where there is no layer */
    char *recipe;                           /* to be freed, even after a failure */
    size_t recipe_size;
} luar_shard;

/* Reads the header into a shard that is all zeros, and checks the whole file. */
bool luar_shard_read(luar_shard *shard, luar_text *text);
/* Puts the tiles of one layer in their places in a picture of the right size. */
bool luar_shard_paste(luar_image *image, int layer, luar_text *text);
#endif
