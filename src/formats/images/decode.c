#include "formats/images/decode.h"

#include "base/memory.h"
#include "base/tiling.h"
#include "base/workers.h"
#include "formats/exr/exr.h"
#include "formats/image_decoders/decoders.h"
#include "formats/image_decoders/metadata.h"

#include <errno.h>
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

bool luar_check_image_size(long long width, long long height, luar_error *error) {
    if (width <= 0 || height <= 0) return luar_fail(error, "it has no pixels");
    if (width <= LUAR_MAX_IMAGE_SIDE && height <= LUAR_MAX_IMAGE_SIDE &&
        width * height <= LUAR_MAX_IMAGE_PIXELS)
        return true;
    return luar_fail(error, "it is %lld x %lld, and the limits are %d a side and %d pixels", width, height,
                     LUAR_MAX_IMAGE_SIDE, LUAR_MAX_IMAGE_PIXELS);
}

static bool read_size(luar_image *image, const void *file, size_t size, luar_error *error) {
    int width = 0, height = 0;
    if (size > INT_MAX || !stbi_info_from_memory(file, (int)size, &width, &height, NULL) || width <= 0 ||
        height == 0)
        return luar_fail(
            error,
            "it is damaged, or is not a PNG, JPEG, WebP, EXR, HDR, TGA, BMP, GIF, PSD, PPM or PFM image");
    /* The height is negative in a BMP with its top row first. */
    if (!luar_check_image_size(width, llabs(height), error)) return false;
    *image = (luar_image){.width = width, .height = abs(height)};
    return true;
}

static bool decode_with_stb(luar_decoded_image *decoded, const void *file, size_t size, luar_error *error) {
    source from = {file, size, .is_radiance = stbi_is_hdr_from_memory(file, (int)size)};
    bool is_16_bit = stbi_is_16_bit_from_memory(file, (int)size);
    /* stb 2.27 swaps the bytes of these, and overruns its buffer in adding their alpha. */
    if (is_16_bit && *from.bytes == 'P') return luar_fail(error, "16-bit PPM cannot be read; save it as PNG");
    luar_image *image = &decoded->image;
    luar_texels *texels = &decoded->texture.texels;
    int *width = &image->width, *height = &image->height;
    if (from.is_radiance)
        image->rgba = stbi_loadf_from_callbacks(&reader, &from, width, height, NULL, 4);
    else if (is_16_bit)
        texels->values = stbi_load_16_from_callbacks(&reader, &from, width, height, &texels->channels, 0);
    else
        texels->values = stbi_load_from_callbacks(&reader, &from, width, height, &texels->channels, 0);
    texels->type = is_16_bit ? LUAR_TEXEL_SHORT : LUAR_TEXEL_BYTE;
    if (from.is_truncated) return luar_fail(error, "the file ends too soon");
    return image->rgba || texels->values ||
           luar_fail(error, "it cannot be decoded (%s)", stbi_failure_reason());
}

static bool read_pixels(luar_decoded_image *decoded, const void *file, size_t size, luar_error *error) {
    if (luar_is_pfm(file, size)) return luar_decode_pfm(&decoded->image, file, size, error);
    luar_texels *texels = &decoded->texture.texels;
    if (luar_is_webp(file, size)) return luar_decode_webp(texels, &decoded->image, file, size, error);
    if (!read_size(&decoded->image, file, size, error)) return false;
    if (luar_try_png(texels, &decoded->image, file, size) ||
        luar_try_jpeg(texels, &decoded->image, file, size))
        return true;
    return errno == ENOMEM ? luar_out_of_memory(error) : decode_with_stb(decoded, file, size, error);
}

static bool read_layer(luar_image_file *file, int threads) {
    if (luar_is_exr(file->bytes, file->size)) {
        luar_exr_request request = {file->bytes, file->size, file->layer,
                                    file->is_linear || file->ignores_metadata, threads};
        return luar_decode_exr(&file->decoded->image, &request, &file->error);
    }
    if (file->layer) return luar_fail(&file->error, "it is not an EXR file, so it has no layers");
    return read_pixels(file->decoded, file->bytes, file->size, &file->error);
}

static bool interpret_codes(const luar_image_file *file) {
    luar_image_metadata metadata = {0};
    if (!file->ignores_metadata) metadata = luar_read_image_metadata(file->bytes, file->size);
    return luar_decoded_image_orient(file->decoded, metadata.orientation) &&
           luar_decoded_image_add_levels(file->decoded, file->is_linear ? 1 : metadata.gamma);
}

static void decode_file(luar_image_file *file, int threads) {
    luar_decoded_image *decoded = file->decoded;
    errno = 0;
    file->failed = !read_layer(file, threads) ||
                   !(decoded->image.rgba ? luar_decoded_image_compact(decoded) : interpret_codes(file));
    file->lacked_memory = file->failed && errno == ENOMEM;
}

static bool is_read_by_a_process(const luar_image_file *file) { return luar_is_exr(file->bytes, file->size); }

static bool decode_job(void *context, size_t index, int worker) {
    (void)worker;
    luar_image_file *file = (luar_image_file *)context + index;
    if (!is_read_by_a_process(file)) decode_file(file, 1);
    return true;
}

void luar_decode_images(luar_image_file *files, size_t count, int threads) {
    luar_run_jobs(decode_job, files, count, threads);
    /* A child could inherit a lock that another thread holds, so these wait until the threads have ended. */
    for (size_t i = 0; i < count; i++)
        if (is_read_by_a_process(&files[i])) decode_file(&files[i], threads);
}
