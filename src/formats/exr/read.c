/* Reads a file in a child process, so that a damaged one cannot crash ours. */
#include "base/memory.h"
#include "base/tiling.h"
#include "formats/exr/reader.h"
#include "formats/image_decoders/decoders.h"
#include "formats/isolate.h"

enum {
    EXPANSION = 16,            /* a flat image compresses far better than a model, so its limits are higher */
    BYTES_PER_THREAD = 1 << 16 /* each thread's stack and heap count against those limits */
};

typedef struct transfer {
    exr_reader reader;
    luar_image *image;
} transfer;

/* What the child sends ahead of the pixels. */
typedef struct outcome {
    int width, height;
    bool succeeded;
    luar_error error;
} outcome;

bool luar_is_exr(const void *file, size_t size) { return size >= 4 && memcmp(file, "v/1\1", 4) == 0; }

static int64_t read_bytes(exr_const_context_t context, void *user_data, void *to, uint64_t size,
                          uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)context, (void)report;
    const luar_exr_request *request = user_data;
    if (offset >= request->size) return 0;
    if (size > request->size - offset) size = request->size - offset;
    memcpy(to, (const char *)request->file + offset, size);
    return (int64_t)size;
}

static int64_t measure(exr_const_context_t context, void *user_data) {
    (void)context;
    return (int64_t)((const luar_exr_request *)user_data)->size;
}

static bool open_file(exr_reader *reader) {
    exr_context_initializer_t settings = luar_exr_settings(&reader->request);
    settings.read_fn = read_bytes;
    settings.size_fn = measure;
    return exr_check(reader, reader->library.exr_start_read(&reader->context, "image", &settings));
}

static bool check_layer(exr_reader *reader) {
    exr_storage_t storage = EXR_STORAGE_SCANLINE;
    reader->library.exr_get_storage(reader->context, reader->layer.part, &storage);
    if (storage != EXR_STORAGE_SCANLINE && storage != EXR_STORAGE_TILED)
        return luar_fail(&reader->error, "it is a deep image: flatten it first");
    for (int i = 0; i < 4; i++) {
        if (reader->layer.sources[i] < 0) continue;
        const exr_attr_chlist_entry_t *channel =
            &reader->layer.part_channels->entries[reader->layer.sources[i]];
        if (channel->pixel_type == EXR_PIXEL_UINT)
            return luar_fail(&reader->error, "its channel %s holds integers, not light", channel->name.str);
        if (channel->x_sampling != 1 || channel->y_sampling != 1)
            return luar_fail(&reader->error, "its channel %s is subsampled", channel->name.str);
    }
    return true;
}

static bool measure_window(exr_attr_box2i_t window, int *width, int *height, luar_error *error) {
    long long across = 1LL + window.max.x - window.min.x, down = 1LL + window.max.y - window.min.y;
    *width = (int)across, *height = (int)down;
    return luar_check_image_size(across, down, error);
}

static bool needs_rgba_interface(const exr_reader *reader) {
    int major = 0, minor = 0, patch = 0;
    exr_compression_t compression = EXR_COMPRESSION_NONE;
    reader->library.exr_get_library_version(&major, &minor, &patch, NULL);
    reader->library.exr_get_compression(reader->context, reader->layer.part, &compression);
    bool is_dwa = compression == EXR_COMPRESSION_DWAA || compression == EXR_COMPRESSION_DWAB;
    return reader->layer.has_chroma || (is_dwa && major == 3 && minor == 1 && patch < 10);
}

static bool read_data(exr_reader *reader) {
    luar_image *data = &reader->data;
    if (!exr_check(reader, reader->library.exr_get_data_window(reader->context, reader->layer.part,
                                                               &reader->window)) ||
        !measure_window(reader->window, &data->width, &data->height, &reader->error))
        return false;
    data->rgba = luar_allocate_zeroed(image_pixel_count(data), sizeof(float[4]));
    if (!data->rgba)
        return luar_fail(&reader->error, "out of memory for %d x %d pixels", data->width, data->height);
    return needs_rgba_interface(reader) ? luar_exr_read_rgba(reader) : luar_exr_read_chunks(reader);
}

static void finish_pixel(float pixel[4], bool has_alpha, const luar_affine *to_srgb) {
    for (int i = 0; i < 4; i++) pixel[i] = finite_level(pixel[i]);
    if (!has_alpha) pixel[3] = 1;
    if (pixel[3] == 1 && !to_srgb) return;
    luar_vec3 color = vec3_of(pixel);
    if (to_srgb) color = affine_direction(to_srgb, color);
    double alpha = pixel[3] > 0 ? pixel[3] : 1;
    pixel[0] = finite_level((float)(color.x / alpha));
    pixel[1] = finite_level((float)(color.y / alpha));
    pixel[2] = finite_level((float)(color.z / alpha));
}

/* The data may cover less than the display window, or more. */
static void send_rows(const exr_reader *reader, exr_attr_box2i_t display, float *row, FILE *pipe) {
    luar_affine to_srgb;
    bool converts = luar_exr_find_conversion(reader, &to_srgb), has_alpha = reader->layer.sources[3] >= 0;
    const luar_image *data = &reader->data;
    ptrdiff_t left = (ptrdiff_t)display.min.x - reader->window.min.x,
              top = (ptrdiff_t)display.min.y - reader->window.min.y;
    ptrdiff_t width = (ptrdiff_t)display.max.x - display.min.x + 1;
    for (ptrdiff_t y = top; y <= top + display.max.y - display.min.y; y++) {
        float *pixel = memset(row, 0, (size_t)width * sizeof(float[4]));
        for (ptrdiff_t x = left; x < left + width; x++, pixel += 4) {
            if (x >= 0 && x < data->width && y >= 0 && y < data->height)
                memcpy(pixel, data->rgba + 4 * (y * data->width + x), sizeof(float[4]));
            finish_pixel(pixel, has_alpha, converts ? &to_srgb : NULL);
        }
        (void)fwrite(row, sizeof(float[4]), (size_t)width, pipe);
    }
}

static bool read_layer(exr_reader *reader, exr_attr_box2i_t *display, outcome *result) {
    return open_file(reader) && luar_exr_choose_layer(reader) && check_layer(reader) &&
           exr_check(reader,
                     reader->library.exr_get_display_window(reader->context, reader->layer.part, display)) &&
           measure_window(*display, &result->width, &result->height, &reader->error) && read_data(reader);
}

static void send_image(void *context, FILE *pipe) {
    exr_reader *reader = &((transfer *)context)->reader;
    outcome result = {0};
    exr_attr_box2i_t display = {0};
    float *row = luar_allocate(LUAR_MAX_IMAGE_SIDE, sizeof(float[4]));
    if (!row) luar_out_of_memory(&reader->error);
    result.succeeded = row && read_layer(reader, &display, &result);
    result.error = reader->error;
    (void)fwrite(&result, sizeof result, 1, pipe);
    if (result.succeeded) send_rows(reader, display, row, pipe);
}

static bool is_damaged(luar_error *error) { return luar_fail(error, "it cannot be decoded (damaged)"); }

static bool receive_image(void *context, FILE *pipe, luar_error *error) {
    outcome result;
    if (fread(&result, sizeof result, 1, pipe) != 1) return is_damaged(error);
    if (!result.succeeded)
        return luar_fail(error, "%.*s", (int)sizeof result.error.message - 1, result.error.message);
    if (!luar_check_image_size(result.width, result.height, error)) return false;

    luar_image *image = ((transfer *)context)->image;
    *image = (luar_image){.width = result.width, .height = result.height};
    size_t count = image_pixel_count(image);
    image->rgba = luar_allocate(count, sizeof(float[4]));
    if (!image->rgba) return luar_out_of_memory(error);
    return fread(image->rgba, sizeof(float[4]), count, pipe) == count || is_damaged(error);
}

bool luar_decode_exr(luar_image *image, const luar_exr_request *request, luar_error *error) {
    transfer job = {{.request = *request}, image};
    size_t most_threads = 1 + request->size / BYTES_PER_THREAD;
    if ((size_t)request->threads > most_threads) job.reader.request.threads = (int)most_threads;
    return luar_import_exr(&job.reader.library, error) &&
           luar_isolate(send_image, receive_image, &job, EXPANSION * request->size, error);
}
