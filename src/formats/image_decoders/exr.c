/* OpenEXR through tinyexr, which trusts its input, and so runs in a process of its own. */
#include "base/memory.h"
#include "formats/image_decoders/decoders.h"
#include "formats/isolate.h"
#include "formats/shared_library.h"

#include <string.h>
#include <tinyexr.h>

static const luar_library TINYEXR = {"tinyexr", "libtinyexr-dev", {"libtinyexr.so.1d", "libtinyexr.so"}};

enum { EXPANSION = 16 }; /* a flat image compresses far better than a model, so its limits are higher */

typedef struct decode_job {
    LUAR_IMPORTED(ParseEXRVersionFromMemory);
    LUAR_IMPORTED(ParseEXRHeaderFromMemory);
    LUAR_IMPORTED(LoadEXRFromMemory);
    const unsigned char *file;
    size_t size;
    luar_image *image;
} decode_job;

/* What the child sends ahead of the pixels. */
typedef struct decode_result {
    int width, height;
    bool is_grey, succeeded;
    luar_error error;
} decode_result;

bool luar_is_exr(const void *file, size_t size) { return size >= 4 && memcmp(file, "v/1\1", 4) == 0; }

static bool check_header(const EXRHeader *header, luar_error *error) {
    for (int i = 0; i < header->num_channels; i++) {
        const char *name = header->channels[i].name;
        bool is_shown = header->num_channels == 1 || (strlen(name) == 1 && strchr("RGBA", name[0]));
        if (is_shown && header->pixel_types[i] == TINYEXR_PIXELTYPE_UINT)
            return luar_fail(error, "its channel %s holds integers, not light", name);
    }
    EXRBox2i window = header->data_window;
    return luar_check_image_size(1LL + window.max_x - window.min_x, 1LL + window.max_y - window.min_y, error);
}

static bool cannot_decode(const char *cause, luar_error *error) {
    return luar_fail(error, "it cannot be decoded (%.*s)", (int)strcspn(cause, ".\n"), cause);
}

static bool decode(const decode_job *job, decode_result *result, float **rgba) {
    EXRVersion version = {0};
    EXRHeader header = {0};
    const char *cause = "damaged";
    if (job->ParseEXRVersionFromMemory(&version, job->file, job->size) != TINYEXR_SUCCESS)
        return cannot_decode(cause, &result->error);
    if (version.multipart || version.non_image)
        return luar_fail(&result->error, "deep and multi-part EXR files cannot be read");
    if (job->ParseEXRHeaderFromMemory(&header, &version, job->file, job->size, &cause) != TINYEXR_SUCCESS)
        return cannot_decode(cause, &result->error);
    if (!check_header(&header, &result->error)) return false;
    result->is_grey = header.num_channels == 1;
    int status = job->LoadEXRFromMemory(rgba, &result->width, &result->height, job->file, job->size, &cause);
    return status == TINYEXR_SUCCESS || cannot_decode(cause, &result->error);
}

static void send_image(void *context, FILE *pipe) {
    decode_result result = {0};
    float *rgba = NULL;
    result.succeeded = decode(context, &result, &rgba);
    (void)fwrite(&result, sizeof result, 1, pipe);
    if (result.succeeded)
        (void)fwrite(rgba, sizeof(float[4]), (size_t)result.width * (size_t)result.height, pipe);
}

/* EXR's colours are premultiplied, and tinyexr copies a lone channel to the alpha too. */
static void unpremultiply(float *rgba, size_t count, bool is_grey) {
    for (float *pixel = rgba; pixel < rgba + 4 * count; pixel += 4) {
        if (is_grey) pixel[3] = 1;
        for (int i = 0; i < 3 && pixel[3] > 0; i++) pixel[i] /= pixel[3];
    }
}

static bool receive_image(void *context, FILE *pipe, luar_error *error) {
    decode_result result;
    if (fread(&result, sizeof result, 1, pipe) != 1) return cannot_decode("damaged", error);
    if (!result.succeeded)
        return luar_fail(error, "%.*s", (int)sizeof result.error.message - 1, result.error.message);
    if (!luar_check_image_size(result.width, result.height, error)) return false;

    luar_image *image = ((decode_job *)context)->image;
    size_t count = (size_t)result.width * (size_t)result.height;
    *image = (luar_image){.width = result.width, .height = result.height};
    image->rgba = luar_allocate(count, sizeof(float[4]));
    if (!image->rgba) return luar_out_of_memory(error);
    if (fread(image->rgba, sizeof(float[4]), count, pipe) != count) return cannot_decode("damaged", error);
    unpremultiply(image->rgba, count, result.is_grey);
    return true;
}

bool luar_decode_exr(luar_image *image, const void *file, size_t size, luar_error *error) {
    decode_job job = {.file = file, .size = size, .image = image};
    return LUAR_IMPORT(&TINYEXR, &job, ParseEXRVersionFromMemory, error) &&
           LUAR_IMPORT(&TINYEXR, &job, ParseEXRHeaderFromMemory, error) &&
           LUAR_IMPORT(&TINYEXR, &job, LoadEXRFromMemory, error) &&
           luar_isolate(send_image, receive_image, &job, EXPANSION * size, error);
}
