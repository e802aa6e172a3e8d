/* The formats that stb does not read. Each fills an image, whose pixels the caller frees even on failure. */
#ifndef LUAR_DECODERS_H
#define LUAR_DECODERS_H
#include "formats/images/image.h"

bool luar_check_image_size(long long width, long long height, luar_error *error);

bool luar_is_pfm(const char *file, size_t size);
bool luar_decode_pfm(luar_image *image, const char *file, size_t size, luar_error *error);

bool luar_is_exr(const void *file, size_t size);
bool luar_decode_exr(luar_image *image, const void *file, size_t size, luar_error *error);
#endif
