/* Reads through OpenEXR's older RGBA interface. Only that turns luminance and chroma into colour and, before
 * version 3.1.10, only that reads DWA. Both kinds of file hold their colours as halves. */
#include "base/memory.h"
#include "base/workers.h"
#include "formats/exr/reader.h"
#include "os/os.h"

#include <OpenEXR/ImfCRgbaFile.h>
#include <errno.h>

static const luar_library OPENEXR = {
    "OpenEXR", LUAR_PACKAGE("libopenexr-dev", "openexr"), {EXR_FILES("libOpenEXR")}};

enum { BAND_HEIGHT = 256 }; /* the most rows that any compression keeps together */

/* The C interface lacks RgbaInputFile::setLayerName. Its symbol in version 3.1 says that it takes a string of
 * libstdc++, which has this layout. */
#define SET_LAYER_NAME                                                                                       \
    "_ZN7Imf_3_113RgbaInputFile12setLayerNameERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"
typedef struct cxx_string {
    const char *text;
    size_t length, unused[2];
} cxx_string;

typedef struct band_job {
    const exr_reader *reader;
    luar_scratch_file file; /* the interface opens files only by name */
    LUAR_IMPORTED(ImfOpenInputFile);
    LUAR_IMPORTED(ImfInputSetFrameBuffer);
    LUAR_IMPORTED(ImfInputReadPixels);
    LUAR_IMPORTED(ImfCloseInputFile);
    void (*set_layer_name)(ImfInputFile *file, const cxx_string *name);
} band_job;

static bool read_halves(const band_job *job, ImfRgba *halves, int top, int rows) {
    const exr_reader *reader = job->reader;
    ImfInputFile *file = job->ImfOpenInputFile(job->file.path);
    if (!file) return false;
    const char *prefix = reader->layer.prefix;
    if (*prefix) job->set_layer_name(file, &(cxx_string){prefix, .length = strlen(prefix)});
    /* It wants the address that the pixel (0, 0) would have. */
    int first = reader->window.min.y + top, width = reader->data.width;
    ImfRgba *origin = halves - ((ptrdiff_t)first * width + reader->window.min.x);
    bool ok = job->ImfInputSetFrameBuffer(file, origin, 1, (size_t)width) &&
              job->ImfInputReadPixels(file, first, first + rows - 1);
    job->ImfCloseInputFile(file);
    return ok;
}

static bool read_band(void *context, size_t number, int worker) {
    (void)worker;
    const luar_image *data = &((band_job *)context)->reader->data;
    int top = (int)number * BAND_HEIGHT,
        rows = data->height - top < BAND_HEIGHT ? data->height - top : BAND_HEIGHT;
    size_t count = (size_t)rows * (size_t)data->width;
    ImfHalf *halves = luar_allocate(count, sizeof(ImfRgba));
    bool ok = halves && read_halves(context, (ImfRgba *)halves, top, rows);
    float *rgba = data->rgba + 4 * (size_t)top * (size_t)data->width;
    for (size_t i = 0; ok && i < 4 * count; i++) rgba[i] = exr_float_of_half(halves[i]);
    luar_free(halves);
    return ok;
}

bool luar_exr_read_rgba(exr_reader *reader) {
    luar_error *error = &reader->error;
    const exr_layer *layer = &reader->layer;
    band_job job = {.reader = reader};
    if (!LUAR_IMPORT(&OPENEXR, &job, ImfOpenInputFile, error) ||
        !LUAR_IMPORT(&OPENEXR, &job, ImfInputSetFrameBuffer, error) ||
        !LUAR_IMPORT(&OPENEXR, &job, ImfInputReadPixels, error) ||
        !LUAR_IMPORT(&OPENEXR, &job, ImfCloseInputFile, error))
        return false;
    if (layer->part > 0 || !layer->has_rgba_names ||
        (*layer->prefix && !luar_library_find(&OPENEXR, SET_LAYER_NAME, (void *)&job.set_layer_name, error)))
        return luar_fail(
            error,
            layer->has_chroma
                ? "its luminance and chroma are in a layer: save it as RGB"
                : "this layer's DWA compression needs OpenEXR 3.1.10 or later: save it with ZIP or PIZ");
    size_t bands = (size_t)(reader->data.height - 1) / BAND_HEIGHT + 1;
    if (!luar_os_create_scratch(&job.file, reader->request.file, reader->request.size))
        return luar_fail(error, "it cannot be passed to OpenEXR: %s", strerror(errno));
    bool ok = luar_run_jobs(read_band, &job, bands, reader->request.threads);
    luar_os_remove_scratch(&job.file);
    return ok || exr_check(reader, EXR_ERR_CORRUPT_CHUNK);
}
