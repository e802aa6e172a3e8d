/* Pictures in memory, and writing them to files. */
#ifndef LUAR_IMAGE_H
#define LUAR_IMAGE_H
#include "formats/images/tone_map.h"
#include "geometry/bvh/bvh.h"

typedef struct luar_image {
    int width, height;
    float *rgba; /* linear, not premultiplied, top row first; from luar_allocate */
    luar_tone_map tone_map;
} luar_image;

/* Further pictures that an EXR file holds, by name. */
enum { LUAR_MAX_LAYERS = 256, LUAR_LONGEST_LAYER_NAME = 200 };
typedef struct luar_image_layer {
    const char *name;
    const luar_image *image;
} luar_image_layer;
typedef struct luar_image_layers {
    const luar_image_layer *items;
    size_t count;
} luar_image_layers;

static inline size_t image_pixel_count(const luar_image *image) {
    return (size_t)image->width * (size_t)image->height;
}

/* Whether luar_image_save can be expected to write `path`: the extension names a format (in any letter case),
 * the folder is there and can be written to, and the path is not a folder. Ask before a long render. */
bool luar_image_check_path(const char *path, luar_error *error);
/* Writes the whole file or leaves `path` as it was. 8-bit formats are tone-mapped, clamped and encoded as
 * sRGB. Formats with no alpha get the picture over black. Only EXR takes layers. */
bool luar_image_save(const luar_image *image, luar_image_layers layers, const char *path, luar_effort effort,
                     luar_error *error);

/* Converts `count` pixels to bytes, rounding exactly: sRGB, and straight linear alpha. With 3 `channels` the
 * pixels are laid over black; with 4 they keep their alpha. Returns whether every alpha byte is 255. */
bool luar_image_to_bytes(const float *rgba, size_t count, int channels, uint8_t *bytes, luar_isa isa);
/* The same, after tone mapping. */
bool luar_tone_map_to_bytes(const luar_tone_map *tone_map, const float *rgba, size_t count, int channels,
                            uint8_t *bytes, luar_isa isa);
/* The same for the image's pixels from number `first`, with its own tone map. */
void luar_image_span_to_bytes(const luar_image *image, size_t first, size_t count, int channels,
                              uint8_t *bytes, luar_isa isa);
/* The tone map that spans the distances in a depth pass. */
luar_tone_map luar_depth_tone_map(const luar_image *image);
#endif
