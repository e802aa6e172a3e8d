/* Tone mapping: from an image's floats to the range of a display. Float formats ignore it. */
#ifndef LUAR_TONE_MAP_H
#define LUAR_TONE_MAP_H
#include <stddef.h>

typedef enum luar_tone_map_kind {
    LUAR_TONE_MAP_NONE,
    LUAR_TONE_MAP_FILMIC,
    LUAR_TONE_MAP_RAW,     /* the floats are sRGB-encoded already */
    LUAR_TONE_MAP_DEPTH,   /* white at `nearest`, dark grey at `farthest`, and black for 0 */
    LUAR_TONE_MAP_NORMALS, /* -1 to 1 maps to the sRGB range */
    LUAR_TONE_MAP_IDS,     /* a colour for each whole number, and black for 0 */
} luar_tone_map_kind;

/* All zeros changes nothing. */
typedef struct luar_tone_map {
    luar_tone_map_kind kind;
    float exposure; /* stops, for the first three kinds */
    float nearest, farthest;
} luar_tone_map;

/* The kernel. Its output is linear, with alpha unchanged. It writes whole vectors, so past the last pixel
 * too. */
typedef void luar_tone_mapper(const luar_tone_map *tone_map, float *rgba, size_t count);
#endif
