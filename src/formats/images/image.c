#include "base/workers.h"
#include "formats/exr/exr.h"
#include "formats/images/image_writers.h"
#include "formats/srgb.h"

#include <string.h>
#include <strings.h>

KERNEL_BUILDS(luar_srgb_encoder, encode_srgb);
KERNEL_BUILDS(luar_tone_mapper, apply_tone_map);

bool luar_image_to_bytes(const float *rgba, size_t count, int channels, uint8_t *bytes, luar_isa isa) {
    return encode_srgb_builds[isa](rgba, count, channels, bytes);
}

bool luar_tone_map_to_bytes(const luar_tone_map *tone_map, const float *rgba, size_t count, int channels,
                            uint8_t *bytes, luar_isa isa) {
    enum { BATCH = 1024 };
    if (tone_map->kind == LUAR_TONE_MAP_NONE && tone_map->exposure == 0)
        return luar_image_to_bytes(rgba, count, channels, bytes, isa);
    float batch[BATCH][4] = {{0}};
    bool opaque = true;
    for (size_t done = 0; done < count; done += BATCH) {
        size_t size = count - done < BATCH ? count - done : BATCH;
        memcpy(batch, rgba + 4 * done, size * sizeof *batch);
        apply_tone_map_builds[isa](tone_map, *batch, size);
        opaque &= luar_image_to_bytes(*batch, size, channels, bytes + done * (size_t)channels, isa);
    }
    return opaque;
}

void luar_image_span_to_bytes(const luar_image *image, size_t first, size_t count, int channels,
                              uint8_t *bytes, luar_isa isa) {
    luar_tone_map_to_bytes(&image->tone_map, image->rgba + 4 * first, count, channels, bytes, isa);
}

luar_tone_map luar_depth_tone_map(const luar_image *image) {
    luar_tone_map tone_map = {LUAR_TONE_MAP_DEPTH, .nearest = INFINITY};
    for (size_t i = 0; i < image_pixel_count(image); i++) {
        float depth = image->rgba[4 * i];
        if (depth > 0 && depth < tone_map.nearest) tone_map.nearest = depth;
        if (depth > tone_map.farthest) tone_map.farthest = depth;
    }
    return tone_map;
}

/* One of the last three is set. */
typedef struct format {
    const char *extension;
    const luar_byte_format *bytes;
    luar_image_writer *write_floats;
    bool is_exr;
} format;

static format find_format(const char *path) {
    static const format formats[] = {
        {".png", .bytes = &luar_png_format},
        {".jpg", .bytes = &luar_jpeg_format},
        {".jpeg", .bytes = &luar_jpeg_format},
        {".ppm", .bytes = &luar_ppm_format},
        {".pfm", .write_floats = luar_write_pfm},
        {".hdr", .write_floats = luar_write_hdr},
        {".exr", .is_exr = true},
    };
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < sizeof formats / sizeof *formats; i++)
        if (strcasecmp(extension, formats[i].extension) == 0) return formats[i];
    return (format){0};
}

const luar_byte_format *luar_find_byte_format(const char *path) { return find_format(path).bytes; }
bool luar_can_encode_tiles(const char *path) { return find_format(path).bytes; }

static bool is_unknown(const char *path, luar_error *error) {
    return luar_fail(error,
                     "cannot write %s: a picture's name must end in .png, .jpg, .ppm, .pfm, .hdr or .exr, "
                     "and a video's in .gif or .mp4",
                     path);
}

bool luar_image_check_path(const char *path, luar_error *error) {
    format found = find_format(path);
    if (!found.extension) return is_unknown(path, error);
    return (!found.is_exr || luar_check_exr_library(error)) && luar_output_check(path, error);
}

static bool is_opaque(const luar_image *image) {
    for (size_t i = 0; i < image_pixel_count(image); i++)
        if (image->rgba[4 * i + 3] != 1) return false;
    return true;
}

typedef struct band_job {
    const luar_image *image;
    luar_encoder *encoder;
} band_job;

static bool encode_band(void *context, size_t number, int worker) {
    (void)worker;
    const band_job *job = context;
    const luar_band *band = &job->encoder->bands[number];
    luar_tile rows = {0, band->y, job->image->width, band->rows};
    luar_encoder_add_tile(job->encoder, number, rows,
                          job->image->rgba + 4 * (size_t)rows.y * (size_t)rows.width);
    return true;
}

static bool save_bytes(const luar_image *image, const char *path, luar_effort effort, luar_error *error) {
    bool opaque = luar_find_byte_format(path)->has_alpha && is_opaque(image);
    luar_encoder_def def = {path, image->width, image->height, image->tone_map, opaque, effort};
    band_job job = {image, luar_encoder_begin(&def, error)};
    bool ok = job.encoder && luar_run_jobs(encode_band, &job, job.encoder->band_count, effort.threads) &&
              luar_encoder_finish(job.encoder, path, error);
    luar_encoder_free(job.encoder);
    return ok;
}

bool luar_image_save(const luar_image *image, luar_image_layers layers, const char *path, luar_effort effort,
                     luar_error *error) {
    format found = find_format(path);
    if (!found.extension) return is_unknown(path, error);
    if (layers.count > 0 && !found.is_exr)
        return luar_fail(error, "cannot write %s: only .exr holds layers", path);
    if (found.bytes) return save_bytes(image, path, effort, error);
    luar_output output;
    if (!luar_output_open(&output, path, error)) return false;
    if (found.write_floats) {
        found.write_floats(image, &output, effort);
    } else if (!luar_write_exr(image, layers, &output, effort.threads, error)) {
        luar_output_abandon(&output);
        return false;
    }
    return luar_output_close(&output, error);
}
