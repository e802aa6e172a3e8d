#include "formats/images/decode.h"

#include "base/memory.h"
#include "base/tiling.h"
#include "formats/images/decoders.h"
#include "formats/srgb.h"

#include <string.h>

static void *reallocate(void *block, size_t old_size, size_t size) {
    void *grown = luar_allocate(size, 1);
    if (!grown || !block) return grown;
    memcpy(grown, block, old_size < size ? old_size : size);
    luar_free(block);
    return grown;
}

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_NO_STDIO
#define STBI_NO_PIC
#define STBI_FAILURE_USERMSG
#define STBI_ASSERT(holds) ((void)0)
/* Zeroed, since stb leaves parts of a damaged file's picture unwritten. */
#define STBI_MALLOC(size) luar_allocate_zeroed((size_t)(size), 1)
#define STBI_REALLOC_SIZED reallocate
#define STBI_FREE luar_free
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_image.h>

/* By default, stb reads zeros past the end of a file and reports success. */
typedef struct source {
    const char *bytes;
    size_t size, at;
    bool is_radiance, is_truncated;
} source;

static int read_bytes(void *context, char *to, int wanted) {
    source *from = context;
    size_t count = from->size - from->at < (size_t)wanted ? from->size - from->at : (size_t)wanted;
    memcpy(to, from->bytes + from->at, count);
    from->at += count;
    /* Only stb's own buffer may ask for more than is there. */
    if (count < (size_t)wanted && (count == 0 || wanted != sizeof((stbi__context){0}.buffer_start)))
        from->is_truncated = true;
    if (count > 0 || !from->is_radiance) return (int)count;
    memset(to, 0xFF, (size_t)wanted); /* zeros would decode as empty runs for ever */
    return wanted;
}

static void skip_bytes(void *context, int count) {
    source *from = context;
    from->at += count > 0 && (size_t)count < from->size - from->at ? (size_t)count : from->size - from->at;
}

static int is_at_end(void *context) { return ((source *)context)->at == ((source *)context)->size; }

static const stbi_io_callbacks reader = {read_bytes, skip_bytes, is_at_end};

static size_t value_count(const luar_image *image) {
    return 4 * (size_t)image->width * (size_t)image->height;
}

static float level(double code, bool linear) { return (float)(linear ? code : srgb_to_linear(code)); }

static void fill_levels(luar_decoded_image *decoded, bool linear) {
    for (int i = 0; i < 256; i++) decoded->levels[i] = level(i / 255.0, linear);
}

static void decode_16_bit(luar_image *image, source *from, bool linear) {
    enum { CODES = 65536 };
    uint16_t *codes = stbi_load_16_from_callbacks(&reader, from, &image->width, &image->height, NULL, 4);
    float *levels = luar_allocate(CODES, sizeof *levels);
    if (codes && levels) image->rgba = luar_allocate(value_count(image), sizeof *image->rgba);
    for (int i = 0; image->rgba && i < CODES; i++) levels[i] = level(i / (CODES - 1.0), linear);
    for (size_t i = 0; image->rgba && i < value_count(image); i++)
        image->rgba[i] = i % 4 == 3 ? (float)codes[i] / (CODES - 1) : levels[codes[i]];
    luar_free(codes);
    luar_free(levels);
}

bool luar_check_image_size(long long width, long long height, luar_error *error) {
    if (width <= 0 || height <= 0) return luar_fail(error, "it has no pixels");
    if (width <= LUAR_MAX_IMAGE_SIDE && height <= LUAR_MAX_IMAGE_SIDE &&
        width * height <= LUAR_MAX_IMAGE_PIXELS)
        return true;
    return luar_fail(error, "it is %lld x %lld, and the limits are %d a side and %d pixels", width, height,
                     LUAR_MAX_IMAGE_SIDE, LUAR_MAX_IMAGE_PIXELS);
}

static bool check_size(const void *file, size_t size, luar_error *error) {
    int width = 0, height = 0;
    if (size > INT_MAX || !stbi_info_from_memory(file, (int)size, &width, &height, NULL) || width <= 0 ||
        height == 0)
        return luar_fail(
            error, "it is damaged, or is not a PNG, JPEG, EXR, HDR, TGA, BMP, GIF, PSD, PPM or PFM image");
    return luar_check_image_size(width, llabs(height), error); /* negative in a BMP with its top row first */
}

bool luar_decode_image(luar_decoded_image *decoded, const void *file, size_t size, bool linear,
                       luar_error *error) {
    if (luar_is_pfm(file, size)) return luar_decode_pfm(&decoded->image, file, size, error);
    if (luar_is_exr(file, size)) return luar_decode_exr(&decoded->image, file, size, error);
    if (!check_size(file, size, error)) return false;
    source from = {file, size, .is_radiance = stbi_is_hdr_from_memory(file, (int)size)};
    bool is_16_bit = stbi_is_16_bit_from_memory(file, (int)size);
    /* stb 2.27 swaps the bytes of these, and overruns its buffer in adding their alpha. */
    if (is_16_bit && *from.bytes == 'P') return luar_fail(error, "16-bit PPM cannot be read; save it as PNG");
    luar_image *image = &decoded->image;
    if (from.is_radiance)
        image->rgba = stbi_loadf_from_callbacks(&reader, &from, &image->width, &image->height, NULL, 4);
    else if (is_16_bit)
        decode_16_bit(image, &from, linear);
    else
        decoded->bytes = stbi_load_from_callbacks(&reader, &from, &image->width, &image->height, NULL, 4);
    fill_levels(decoded, linear);
    if (from.is_truncated) return luar_fail(error, "the file ends too soon");
    return image->rgba || decoded->bytes ||
           luar_fail(error, "it cannot be decoded (%s)", stbi_failure_reason());
}

bool luar_decoded_image_init(luar_decoded_image *decoded, int width, int height) {
    decoded->image = (luar_image){.width = width, .height = height};
    decoded->bytes = luar_allocate(value_count(&decoded->image), 1);
    fill_levels(decoded, false);
    return decoded->bytes;
}

bool luar_decoded_image_expand(luar_decoded_image *decoded, luar_error *error) {
    if (decoded->image.rgba) return true;
    size_t count = value_count(&decoded->image);
    float *rgba = decoded->image.rgba = luar_allocate(count, sizeof *rgba);
    if (!rgba) return luar_out_of_memory(error);
    for (size_t i = 0; i < count; i++)
        rgba[i] = i % 4 == 3 ? (float)decoded->bytes[i] / 255 : decoded->levels[decoded->bytes[i]];
    return true;
}

void luar_decoded_image_free(luar_decoded_image *decoded) {
    luar_free(decoded->image.rgba);
    luar_free(decoded->bytes);
    decoded->image.rgba = NULL;
    decoded->bytes = NULL;
}
