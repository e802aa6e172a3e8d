/* Image textures that tapes can sample. */
#ifndef LUAR_TEXTURE_H
#define LUAR_TEXTURE_H
#include "tape/texels.h"

typedef enum luar_wrap { LUAR_WRAP_REPEAT, LUAR_WRAP_CLAMP, LUAR_WRAP_MIRROR } luar_wrap;

/* How a texture is read. All zeros is the default. */
typedef struct luar_texture_mode {
    luar_wrap wrap_u, wrap_v;
    bool is_nearest; /* not bilinear; mipmaps are filtered either way */
    bool has_no_mipmaps;
} luar_texture_mode;

enum { LUAR_MAX_MIP_LEVELS = 16 };

/* Ever smaller copies of a texture, one after another. Level 0 is the texture itself, and each later one is
 * half as wide and high, rounded down, but at least 1. */
typedef struct luar_mipmaps {
    luar_texels texels; /* shares the texture's `levels` */
    /* Both are 0 until they are built. A large texture does without level 1, which is 3/4 of their size. */
    int first_level, last_level;
    int32_t starts[LUAR_MAX_MIP_LEVELS]; /* the first texel of each of those levels */
} luar_mipmaps;

/* At most 2^28 texels, top row first. u runs from 0 at the left edge to 1 at the right, and v from 0 at the
 * bottom to 1 at the top. */
typedef struct luar_texture {
    int width, height;
    luar_texels texels;
    luar_mipmaps mipmaps;
    luar_texture_mode mode;
} luar_texture;

/* The size of the mipmaps that luar_build_mipmaps would allocate, which is 0 if it has nothing to do. */
size_t luar_missing_mipmap_bytes(const luar_texture *texture);
/* Returns false when memory runs out. The caller frees mipmaps.texels.values. */
bool luar_build_mipmaps(luar_texture *texture, int threads);
#endif
