/* Writes a picture and its layers as one part. Threads compress its chunks, and OpenEXR writes the header and
 * then each chunk in order. Its own encoder is not used, since in version 3.1 that takes twice as long. */
#include "base/memory.h"
#include "base/workers.h"
#include "formats/exr/exr.h"
#include "formats/exr/library.h"

#include <libdeflate.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ZIP_LEVEL = 1, ALPHA = 3 };

typedef struct channel {
    char name[LUAR_LONGEST_LAYER_NAME + sizeof ".R"];
    const float *rgba;
    int component;
} channel;

typedef struct chunk {
    void *bytes;
    size_t size;
} chunk;

typedef struct writer {
    luar_exr_library library;
    exr_context_t context;
    const luar_image *image;
    LUAR_ARRAY(channel) channels; /* sorted by name, as the file has them */
    int32_t chunk_rows;
    chunk *chunks;
} writer;

/* Passes get the names that compositors expect. */
static const char *components_of(const luar_image *layer) {
    switch (layer->tone_map.kind) {
    case LUAR_TONE_MAP_DEPTH: return "Z";
    case LUAR_TONE_MAP_NORMALS: return "XYZ";
    case LUAR_TONE_MAP_IDS: return "X";
    default: return "RGBA";
    }
}

static bool add_channels(writer *w, const char *layer, const luar_image *image, const char *components) {
    for (int i = 0; components[i]; i++) {
        channel added = {.rgba = image->rgba, .component = i};
        (void)snprintf(added.name, sizeof added.name, "%s%s%c", layer, *layer ? "." : "", components[i]);
        if (!LUAR_PUSH(w->channels, added)) return false;
    }
    return true;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const channel *)a)->name, ((const channel *)b)->name);
}

static bool list_channels(writer *w, luar_image_layers layers) {
    bool ok = add_channels(w, "", w->image, "RGBA");
    for (const luar_image_layer *layer = layers.items; ok && layer < layers.items + layers.count; layer++)
        ok = add_channels(w, layer->name, layer->image, components_of(layer->image));
    if (ok) qsort(w->channels.items, w->channels.count, sizeof(channel), compare_names);
    return ok;
}

static int64_t write_bytes(exr_const_context_t context, void *user_data, const void *bytes, uint64_t size,
                           uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)context, (void)report;
    luar_output_write_at(user_data, offset, bytes, size); /* a failure is reported when it is closed */
    return (int64_t)size;
}

static exr_result_t write_header(writer *w, luar_output *output) {
    const luar_exr_library *library = &w->library;
    exr_context_initializer_t settings = luar_exr_settings(output);
    settings.write_fn = write_bytes;
    bool has_long_names = false;
    for (size_t i = 0; i < w->channels.count; i++) has_long_names |= strlen(w->channels.items[i].name) > 31;
    int part = 0;
    exr_result_t failure =
        library->exr_start_write(&w->context, output->path, EXR_WRITE_FILE_DIRECTLY, &settings);
    if (!failure) failure = library->exr_set_longname_support(w->context, has_long_names);
    if (!failure) failure = library->exr_add_part(w->context, NULL, EXR_STORAGE_SCANLINE, &part);
    if (!failure)
        failure = library->exr_initialize_required_attr_simple(w->context, part, w->image->width,
                                                               w->image->height, EXR_COMPRESSION_ZIP);
    for (size_t i = 0; !failure && i < w->channels.count; i++)
        failure = library->exr_add_channel(w->context, part, w->channels.items[i].name, EXR_PIXEL_FLOAT,
                                           EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1);
    if (!failure) failure = library->exr_write_header(w->context);
    return failure ? failure : library->exr_get_scanlines_per_chunk(w->context, part, &w->chunk_rows);
}

/* Fills `line` with one row of each channel in turn. */
static void premultiply(const writer *w, size_t y, float *line) {
    size_t width = (size_t)w->image->width;
    for (size_t i = 0; i < w->channels.count; i++, line += width) {
        const float *pixel = w->channels.items[i].rgba + 4 * y * width;
        int component = w->channels.items[i].component;
        for (size_t x = 0; x < width; x++, pixel += 4)
            line[x] = component == ALPHA ? pixel[ALPHA] : pixel[component] * pixel[ALPHA];
    }
}

/* ZIP's predictor: the even bytes and then the odd, each as its difference from the one before, plus 128. */
static void predict(const uint8_t *bytes, size_t size, uint8_t *even) {
    typedef uint16_t pairs __attribute__((vector_size(16), aligned(1), may_alias));
    typedef uint8_t singles __attribute__((vector_size(8), aligned(1)));
    uint8_t *odd = even + size / 2;
    even[0] = bytes[0];
    odd[0] = (uint8_t)(bytes[1] - bytes[size - 2] + 128);
    size_t i = 2;
    for (; i + sizeof(pairs) <= size; i += sizeof(pairs)) {
        pairs now = *(const pairs *)(bytes + i), before = *(const pairs *)(bytes + i - 2);
        *(singles *)(even + i / 2) = __builtin_convertvector(now - before + 128, singles);
        *(singles *)(odd + i / 2) = __builtin_convertvector((now >> 8) - (before >> 8) + 128, singles);
    }
    for (; i < size; i++) (i % 2 ? odd : even)[i / 2] = (uint8_t)(bytes[i] - bytes[i - 2] + 128);
}

/* Returns false when memory runs out. A chunk that would not shrink is stored as it is. */
static bool compress_chunk(void *context, size_t number, int worker) {
    (void)worker;
    writer *w = context;
    size_t rows = (size_t)w->chunk_rows, top = number * rows, height = (size_t)w->image->height;
    if (top + rows > height) rows = height - top;
    size_t line_size = (size_t)w->image->width * w->channels.count * sizeof(float), size = rows * line_size;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(ZIP_LEVEL);
    uint8_t *raw = luar_allocate(3, size);
    chunk *kept = &w->chunks[number];
    if (compressor && raw) {
        uint8_t *predicted = raw + size, *deflated = raw + 2 * size;
        for (size_t row = 0; row < rows; row++) premultiply(w, top + row, (float *)(raw + row * line_size));
        predict(raw, size, predicted);
        size_t deflated_size = libdeflate_zlib_compress(compressor, predicted, size, deflated, size - 1);
        kept->size = deflated_size ? deflated_size : size;
        kept->bytes = luar_allocate(kept->size, 1);
        if (kept->bytes) memcpy(kept->bytes, deflated_size ? deflated : raw, kept->size);
    }
    libdeflate_free_compressor(compressor);
    luar_free(raw);
    return kept->bytes;
}

static exr_result_t write_chunks(writer *w, int threads) {
    size_t count = (size_t)(w->image->height - 1) / (size_t)w->chunk_rows + 1;
    w->chunks = luar_allocate_zeroed(count, sizeof *w->chunks);
    if (!w->chunks) return EXR_ERR_OUT_OF_MEMORY;
    exr_result_t failure =
        luar_run_jobs(compress_chunk, w, count, threads) ? EXR_ERR_SUCCESS : EXR_ERR_OUT_OF_MEMORY;
    for (size_t i = 0; i < count; i++) {
        if (!failure)
            failure = w->library.exr_write_scanline_chunk(w->context, 0, (int)i * w->chunk_rows,
                                                          w->chunks[i].bytes, w->chunks[i].size);
        luar_free(w->chunks[i].bytes);
    }
    luar_free(w->chunks);
    return failure;
}

bool luar_write_exr(const luar_image *image, luar_image_layers layers, luar_output *output, int threads,
                    luar_error *error) {
    writer w = {.image = image};
    if (!luar_import_exr(&w.library, error)) return false;
    exr_result_t failure = list_channels(&w, layers) ? write_header(&w, output) : EXR_ERR_OUT_OF_MEMORY;
    if (!failure) failure = write_chunks(&w, threads);
    exr_result_t last_failure = w.context ? w.library.exr_finish(&w.context) : EXR_ERR_SUCCESS;
    luar_free(w.channels.items);
    if (!failure) failure = last_failure;
    if (failure == EXR_ERR_OUT_OF_MEMORY) return luar_out_of_memory(error);
    return !failure || luar_fail(error, "cannot write %s: %s", output->path,
                                 w.library.exr_get_default_error_message(failure));
}
