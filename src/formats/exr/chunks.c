/* Reads scan lines or tiles through the C core, a chunk to a thread. */
#include "base/workers.h"
#include "formats/exr/reader.h"

typedef struct chunk_job {
    const exr_reader *reader;
    int width, height, across; /* of a chunk, and how many make a row */
    bool is_tiled;
    _Atomic exr_result_t failure;
} chunk_job;

static void convert_row(const uint8_t *from, const exr_coding_channel_info_t *channel, float *to) {
    for (size_t x = 0; x < (size_t)channel->width; x++) {
        uint16_t half = 0;
        if (channel->data_type == EXR_PIXEL_FLOAT) {
            memcpy(to + 4 * x, from + x * sizeof *to, sizeof *to);
        } else {
            memcpy(&half, from + x * sizeof half, sizeof half);
            to[4 * x] = exr_float_of_half(half);
        }
    }
}

/* Each row has its channels one after another. The core's own conversion cannot give a channel to several
 * destinations, as grey needs. */
static void unpack(const exr_reader *reader, const exr_decode_pipeline_t *chunk, size_t left, int top) {
    const uint8_t *from = chunk->unpacked_buffer;
    for (int y = top; y < top + chunk->chunk.height; y++) {
        float *row = reader->data.rgba + 4 * ((size_t)y * (size_t)reader->data.width + left);
        for (int i = 0; i < chunk->channel_count; i++) {
            const exr_coding_channel_info_t *channel = &chunk->channels[i];
            if ((reader->window.min.y + y) % channel->y_samples != 0) continue;
            for (int k = 0; k < 4; k++)
                if (reader->layer.sources[k] == i) convert_row(from, channel, row + k);
            from += (size_t)channel->width * (size_t)channel->bytes_per_element;
        }
    }
}

static bool read_chunk(void *context, size_t number, int worker) {
    (void)worker;
    chunk_job *job = context;
    const exr_reader *reader = job->reader;
    const luar_exr_library *library = &reader->library;
    int part = reader->layer.part, column = (int)number % job->across, row = (int)number / job->across;
    exr_chunk_info_t info = {0};
    exr_decode_pipeline_t chunk = EXR_DECODE_PIPELINE_INITIALIZER;
    exr_result_t failure =
        job->is_tiled ? library->exr_read_tile_chunk_info(reader->context, part, column, row, 0, 0, &info)
                      : library->exr_read_scanline_chunk_info(
                            reader->context, part, reader->window.min.y + row * job->height, &info);
    if (!failure) failure = library->exr_decoding_initialize(reader->context, part, &info, &chunk);
    if (!failure) failure = library->exr_decoding_choose_default_routines(reader->context, part, &chunk);
    chunk.unpack_and_convert_fn = NULL;
    /* A chunk that would not shrink is stored as it is. Version 3.1.5 forgets that for B44. */
    if (info.packed_size == info.unpacked_size)
        chunk.decompress_fn = NULL;
    else if (!failure && info.compression == EXR_COMPRESSION_NONE)
        failure = EXR_ERR_CORRUPT_CHUNK;
    if (!failure) failure = library->exr_decoding_run(reader->context, part, &chunk);
    if (failure)
        job->failure = failure;
    else
        unpack(reader, &chunk, (size_t)column * (size_t)job->width, row * job->height);
    library->exr_decoding_destroy(reader->context, &chunk);
    return !failure;
}

/* Of a file with mipmaps, this reads the full size. */
bool luar_exr_read_chunks(exr_reader *reader) {
    const luar_image *data = &reader->data;
    uint32_t width = (uint32_t)data->width, height = 0;
    chunk_job job = {reader, .is_tiled = reader->library.exr_get_tile_descriptor(
                                             reader->context, reader->layer.part, &width, &height, NULL,
                                             NULL) == EXR_ERR_SUCCESS};
    job.width = (int)width, job.height = (int)height;
    if (!job.is_tiled && !exr_check(reader, reader->library.exr_get_scanlines_per_chunk(
                                                reader->context, reader->layer.part, &job.height)))
        return false;
    job.across = (data->width - 1) / job.width + 1;
    size_t count = (size_t)job.across * (size_t)((data->height - 1) / job.height + 1);
    luar_run_jobs(read_chunk, &job, count, reader->request.threads);
    return exr_check(reader, job.failure);
}
