/* Writes a picture and its layers as one part. Threads compress its chunks, which are then written in order.
 */
#include "base/memory.h"
#include "base/workers.h"
#include "formats/exr/exr.h"
#include "formats/exr/library.h"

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
    _Atomic exr_result_t failure;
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
    if (!failure) failure = library->exr_set_zip_compression_level(w->context, part, ZIP_LEVEL);
    for (size_t i = 0; !failure && i < w->channels.count; i++)
        failure = library->exr_add_channel(w->context, part, w->channels.items[i].name, EXR_PIXEL_FLOAT,
                                           EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1);
    if (!failure) failure = library->exr_write_header(w->context);
    return failure ? failure : library->exr_get_scanlines_per_chunk(w->context, part, &w->chunk_rows);
}

/* Fills a plane of `planes` for each channel, and points the pipeline at it. */
static void premultiply(const writer *w, size_t first, size_t count, float *planes,
                        exr_encode_pipeline_t *pipeline) {
    for (size_t i = 0; i < w->channels.count; i++, planes += count) {
        const float *pixel = w->channels.items[i].rgba + 4 * first;
        int component = w->channels.items[i].component;
        for (size_t k = 0; k < count; k++, pixel += 4)
            planes[k] = component == ALPHA ? pixel[ALPHA] : pixel[component] * pixel[ALPHA];
        pipeline->channels[i].encode_from_ptr = (const uint8_t *)planes;
        pipeline->channels[i].user_pixel_stride = sizeof *planes;
        pipeline->channels[i].user_line_stride = w->image->width * (int)sizeof *planes;
    }
}

static exr_result_t keep_chunk(exr_encode_pipeline_t *pipeline) {
    chunk *kept = pipeline->encoding_user_data;
    *kept = (chunk){luar_allocate(pipeline->compressed_bytes, 1), pipeline->compressed_bytes};
    if (!kept->bytes) return EXR_ERR_OUT_OF_MEMORY;
    memcpy(kept->bytes, pipeline->compressed_buffer, kept->size);
    return EXR_ERR_SUCCESS;
}

static bool compress_chunk(void *context, size_t number, int worker) {
    (void)worker;
    writer *w = context;
    const luar_exr_library *library = &w->library;
    int y = (int)number * w->chunk_rows;
    exr_chunk_info_t info = {0};
    exr_encode_pipeline_t pipeline = EXR_ENCODE_PIPELINE_INITIALIZER;
    exr_result_t failure = library->exr_write_scanline_chunk_info(w->context, 0, y, &info);
    if (!failure) failure = library->exr_encoding_initialize(w->context, 0, &info, &pipeline);
    size_t width = (size_t)w->image->width, count = width * (size_t)info.height;
    float *planes = failure ? NULL : luar_allocate(count * w->channels.count, sizeof *planes);
    if (!failure && !planes) failure = EXR_ERR_OUT_OF_MEMORY;
    if (!failure) premultiply(w, width * (size_t)y, count, planes, &pipeline);
    if (!failure) failure = library->exr_encoding_choose_default_routines(w->context, 0, &pipeline);
    pipeline.yield_until_ready_fn = NULL;
    pipeline.write_fn = keep_chunk;
    pipeline.encoding_user_data = &w->chunks[number];
    if (!failure) failure = library->exr_encoding_run(w->context, 0, &pipeline);
    library->exr_encoding_destroy(w->context, &pipeline);
    luar_free(planes);
    if (failure) w->failure = failure;
    return !failure;
}

static exr_result_t write_chunks(writer *w, int threads) {
    size_t count = (size_t)(w->image->height - 1) / (size_t)w->chunk_rows + 1;
    w->chunks = luar_allocate_zeroed(count, sizeof *w->chunks);
    if (!w->chunks) return EXR_ERR_OUT_OF_MEMORY;
    luar_run_jobs(compress_chunk, w, count, threads);
    for (size_t i = 0; i < count; i++) {
        if (!w->failure)
            w->failure = w->library.exr_write_scanline_chunk(w->context, 0, (int)i * w->chunk_rows,
                                                             w->chunks[i].bytes, w->chunks[i].size);
        luar_free(w->chunks[i].bytes);
    }
    luar_free(w->chunks);
    return w->failure;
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
