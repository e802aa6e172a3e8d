/* The decoders other than stb. */
#ifndef LUAR_DECODERS_H
#define LUAR_DECODERS_H
#include "formats/images/image.h"
#include "tape/texels.h"

bool luar_check_image_size(long long width, long long height, luar_error *error);

/* One infinite pixel of a sky would flood a scene. It comes of a sun too bright for a half. */
static inline float finite_level(float level) {
    return isfinite(level) ? level : isnan(level) ? 0 : copysignf(LUAR_LARGEST_HALF, level);
}

/* Fast paths, which give texels of bytes for an image whose size is known. They return false, with nothing
 * changed, for whatever is unusual or damaged, and leave it to stb to read that or to say what is wrong. */
bool luar_try_png(luar_texels *texels, const luar_image *image, const uint8_t *file, size_t size);
bool luar_try_jpeg(luar_texels *texels, const luar_image *image, const uint8_t *file, size_t size);

/* The caller frees the texels, even on failure. */
bool luar_is_webp(const void *file, size_t size);
bool luar_decode_webp(luar_texels *texels, luar_image *image, const uint8_t *file, size_t size,
                      luar_error *error);

/* This fills an image, whose pixels the caller frees even on failure. */
bool luar_is_pfm(const char *file, size_t size);
bool luar_decode_pfm(luar_image *image, const char *file, size_t size, luar_error *error);
#endif
