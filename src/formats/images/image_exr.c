/* OpenEXR: 32-bit floats, premultiplied as the format requires, in ZIP blocks that threads compress
 * at once. */
#include "base/memory.h"
#include "base/workers.h"
#include "formats/images/image_writers.h"

#include <errno.h>
#include <libdeflate.h>
#include <string.h>

enum { BLOCK_ROWS = 16, ZIP = 3, FLOAT = 2, DEFLATE_LEVEL = 1 };

/* As the file has it. */
typedef struct block {
    int32_t y, size;
    uint8_t bytes[];
} block;

typedef struct compress_job {
    const luar_image *image;
    block **blocks;
} compress_job;

/* Each row has its channels one after another, in alphabetical order: A, B, G, R. */
static void separate_channels(const float *rgba, size_t width, size_t rows, float *planes) {
    for (size_t row = 0; row < rows; row++, planes += 4 * width)
        for (size_t x = 0; x < width; x++, rgba += 4) {
            planes[x] = rgba[3];
            for (size_t plane = 1; plane < 4; plane++) planes[plane * width + x] = rgba[3 - plane] * rgba[3];
        }
}

/* The even bytes and then the odd, each as its difference from the one before, plus 128. */
static void predict(const uint8_t *bytes, size_t size, uint8_t *to) {
    typedef uint16_t pairs __attribute__((vector_size(16), aligned(1), may_alias));
    typedef uint8_t singles __attribute__((vector_size(8), aligned(1)));
    uint8_t *odd = to + size / 2;
    to[0] = bytes[0];
    odd[0] = (uint8_t)(bytes[1] - bytes[size - 2] + 128);
    for (size_t i = 2; i < sizeof(pairs); i++)
        (i % 2 ? odd : to)[i / 2] = (uint8_t)(bytes[i] - bytes[i - 2] + 128);
    for (size_t i = sizeof(pairs); i < size; i += sizeof(pairs)) {
        pairs now = *(const pairs *)(bytes + i), before = *(const pairs *)(bytes + i - 2);
        *(singles *)(to + i / 2) = __builtin_convertvector(now - before + 128, singles);
        *(singles *)(odd + i / 2) = __builtin_convertvector((now >> 8) - (before >> 8) + 128, singles);
    }
}

static bool compress_block(void *context, size_t number, int worker) {
    (void)worker;
    const compress_job *job = context;
    size_t width = (size_t)job->image->width, y = number * BLOCK_ROWS, left = (size_t)job->image->height - y;
    size_t rows = left < BLOCK_ROWS ? left : BLOCK_ROWS, size = rows * width * sizeof(float[4]);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(DEFLATE_LEVEL);
    uint8_t *raw = luar_allocate(3, size);
    if (compressor && raw) {
        uint8_t *predicted = raw + size, *deflated = raw + 2 * size;
        separate_channels(job->image->rgba + 4 * y * width, width, rows, (float *)raw);
        predict(raw, size, predicted);
        /* A block that would not shrink is stored as it is. */
        size_t shrunk = libdeflate_zlib_compress(compressor, predicted, size, deflated, size - 1);
        if (shrunk) size = shrunk;
        block *packed = job->blocks[number] = luar_allocate(1, sizeof(block) + size);
        if (packed) *packed = (block){(int32_t)y, (int32_t)size};
        if (packed) memcpy(packed->bytes, shrunk ? deflated : raw, size);
    }
    libdeflate_free_compressor(compressor);
    luar_free(raw);
    return job->blocks[number];
}

static void write_attribute(luar_output *output, const char *name, const char *type, const void *value,
                            int32_t size) {
    luar_output_append(output, name, strlen(name) + 1);
    luar_output_append(output, type, strlen(type) + 1);
    luar_output_append(output, &size, sizeof size);
    luar_output_append(output, value, (size_t)size);
}

static void write_header(const luar_image *image, luar_output *output) {
    uint8_t channels[5][18] = {{0}}; /* a name, a type, and a sample in every column and row; 0 ends them */
    for (int i = 0; i < 4; i++)
        memcpy(channels[i], (uint8_t[18]){"ABGR"[i], [2] = FLOAT, [10] = 1, [14] = 1}, 18);
    int32_t window[4] = {0, 0, image->width - 1, image->height - 1};
    luar_output_append(output, "v/1\1\2\0\0\0", 8);
    write_attribute(output, "channels", "chlist", channels, 4 * sizeof *channels + 1);
    write_attribute(output, "compression", "compression", &(uint8_t){ZIP}, 1);
    write_attribute(output, "dataWindow", "box2i", window, sizeof window);
    write_attribute(output, "displayWindow", "box2i", window, sizeof window);
    write_attribute(output, "lineOrder", "lineOrder", &(uint8_t){0}, 1);
    write_attribute(output, "pixelAspectRatio", "float", &(float){1}, sizeof(float));
    write_attribute(output, "screenWindowCenter", "v2f", (float[2]){0}, sizeof(float[2]));
    write_attribute(output, "screenWindowWidth", "float", &(float){1}, sizeof(float));
    luar_output_append(output, "", 1);
}

static void write_blocks(block *const *blocks, size_t count, luar_output *output) {
    uint64_t offset = output->length + count * sizeof offset;
    for (size_t i = 0; i < count; offset += sizeof(block) + (size_t)blocks[i++]->size)
        luar_output_append(output, &offset, sizeof offset);
    for (size_t i = 0; i < count; i++)
        luar_output_append(output, blocks[i], sizeof(block) + (size_t)blocks[i]->size);
}

void luar_write_exr(const luar_image *image, luar_output *output, luar_effort effort) {
    size_t count = (size_t)(image->height + BLOCK_ROWS - 1) / BLOCK_ROWS;
    compress_job job = {image, luar_allocate_zeroed(count, sizeof(block *))};
    if (job.blocks && luar_run_jobs(compress_block, &job, count, effort.threads)) {
        write_header(image, output);
        write_blocks(job.blocks, count, output);
    } else {
        output->failure = ENOMEM;
    }
    for (size_t i = 0; job.blocks && i < count; i++) luar_free(job.blocks[i]);
    luar_free(job.blocks);
}
