/* What a JPEG, PNG or WebP file says about how to show its pixels. */
#ifndef LUAR_METADATA_H
#define LUAR_METADATA_H
#include <stddef.h>
#include <stdint.h>

typedef struct luar_image_metadata {
    int orientation; /* as EXIF numbers it, from 1 to 8; 0 if none is given */
    double gamma;    /* light is the code, from 0 to 1, to this power; 0 for sRGB */
} luar_image_metadata;

/* Damaged metadata counts as none, as it does in viewers. */
luar_image_metadata luar_read_image_metadata(const uint8_t *file, size_t size);
#endif
