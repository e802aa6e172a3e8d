/* The steps of reading a file. They run in a child process, whose end frees everything. */
#ifndef LUAR_EXR_READER_H
#define LUAR_EXR_READER_H
#include "formats/exr/exr.h"
#include "formats/exr/library.h"
#include "math/affine.h"
#include "tape/texels.h"

enum { EXR_LONGEST_NAME = 255 };

/* The channels of a part whose names are the same up to the last dot. */
typedef struct exr_layer {
    int part;
    char prefix[EXR_LONGEST_NAME + 1];
    const exr_attr_chlist_t *part_channels;
    int sources[4];      /* the channel that gives each of red, green, blue and alpha, or -1 */
    bool is_color;       /* and not grey or a vector */
    bool has_chroma;     /* the sources then give only its luminance */
    bool has_rgba_names; /* so the RGBA interface knows it */
} exr_layer;

typedef struct exr_reader {
    luar_exr_request request;
    luar_exr_library library;
    exr_context_t context;
    exr_layer layer;
    exr_attr_box2i_t window; /* the data window */
    luar_image data;         /* its pixels, premultiplied */
    luar_error error;
} exr_reader;

/* Sets the reader's layer to the one that is asked for, or else to the picture. */
bool luar_exr_choose_layer(exr_reader *reader);
/* Two ways to fill the reader's data. The second gives only the precision of halves. */
bool luar_exr_read_chunks(exr_reader *reader);
bool luar_exr_read_rgba(exr_reader *reader);
/* Gives false if colours need no converting. */
bool luar_exr_find_conversion(const exr_reader *reader, luar_affine *to_srgb);

static inline bool exr_cannot_decode(exr_reader *reader, const char *cause) {
    return luar_fail(&reader->error, "it cannot be decoded (%s)", cause);
}

static inline bool exr_check(exr_reader *reader, exr_result_t result) {
    return result == EXR_ERR_SUCCESS ||
           exr_cannot_decode(reader, reader->library.exr_get_default_error_message(result));
}

/* Unlike texels, a file's halves may be infinite or NaN. */
static inline float exr_float_of_half(uint16_t half) {
    float value = float_of_half(half);
    return fabsf(value) <= LUAR_LARGEST_HALF ? value : fabsf(value) == 0x1p16F ? value * INFINITY : NAN;
}
#endif
