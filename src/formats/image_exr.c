/* OpenEXR through tinyexr: 32-bit floats, compressed without loss, and premultiplied as the format requires.
 */
#include "base/memory.h"
#include "formats/image_writers.h"
#include "formats/library.h"

#include <errno.h>
#include <stdlib.h>
#include <tinyexr.h>

typedef struct tinyexr {
    LUAR_IMPORTED(SaveEXRImageToMemory);
} tinyexr;

bool luar_can_write_exr(luar_error *error) {
    tinyexr library;
    return LUAR_IMPORT(&luar_tinyexr, &library, SaveEXRImageToMemory, error);
}

/* Channels go in alphabetical order: A, B, G, R. */
static void separate_channels(const luar_image *image, float *planes) {
    size_t count = image_pixel_count(image);
    for (size_t i = 0; i < count; i++) {
        const float *pixel = image->rgba + 4 * i;
        planes[i] = pixel[3];
        for (size_t plane = 1; plane < 4; plane++) planes[plane * count + i] = pixel[3 - plane] * pixel[3];
    }
}

static size_t encode(const tinyexr *library, const luar_image *image, float *planes, unsigned char **file) {
    EXRChannelInfo channels[4] = {{.name = "A"}, {.name = "B"}, {.name = "G"}, {.name = "R"}};
    int types[4];
    unsigned char *starts[4];
    for (size_t i = 0; i < 4; i++) {
        types[i] = TINYEXR_PIXELTYPE_FLOAT;
        starts[i] = (unsigned char *)(planes + i * image_pixel_count(image));
    }
    EXRHeader header = {.num_channels = 4,
                        .channels = channels,
                        .pixel_types = types,
                        .requested_pixel_types = types,
                        .compression_type = TINYEXR_COMPRESSIONTYPE_ZIP};
    EXRImage picture = {.images = starts, .width = image->width, .height = image->height, .num_channels = 4};
    return library->SaveEXRImageToMemory(&picture, &header, file, NULL);
}

void luar_write_exr(const luar_image *image, luar_output *output, luar_effort effort) {
    (void)effort;
    tinyexr library;
    luar_error ignored; /* luar_can_write_exr has had its say */
    float *planes = luar_allocate(image_pixel_count(image), sizeof(float[4]));
    unsigned char *file = NULL;
    size_t size = 0;
    if (planes && LUAR_IMPORT(&luar_tinyexr, &library, SaveEXRImageToMemory, &ignored)) {
        separate_channels(image, planes);
        size = encode(&library, image, planes, &file);
    }
    if (size == 0) output->failure = ENOMEM;
    luar_output_append(output, file, size);
    free(file);
    luar_free(planes);
}
