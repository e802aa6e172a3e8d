#include "formats/image_writers.h"
#include "formats/srgb.h"

#include <string.h>
#include <strings.h>

KERNEL_BUILDS(luar_srgb_encoder, encode_srgb);
KERNEL_BUILDS(luar_look_applier, apply_look);

bool luar_image_to_bytes(const float *rgba, size_t count, int channels, uint8_t *bytes, luar_isa isa) {
    return encode_srgb_builds[isa](rgba, count, channels, bytes);
}

void luar_image_show(const luar_image *image, size_t first, size_t count, int channels, uint8_t *bytes,
                     luar_isa isa) {
    enum { BATCH = 1024 };
    const float *rgba = image->rgba + 4 * first;
    if (image->look.kind == LUAR_LOOK_PLAIN && image->look.exposure == 0) {
        luar_image_to_bytes(rgba, count, channels, bytes, isa);
        return;
    }
    float batch[BATCH][4] = {{0}};
    for (size_t done = 0; done < count; done += BATCH) {
        size_t size = count - done < BATCH ? count - done : BATCH;
        memcpy(batch, rgba + 4 * done, size * sizeof *batch);
        apply_look_builds[isa](&image->look, *batch, size);
        luar_image_to_bytes(*batch, size, channels, bytes + done * (size_t)channels, isa);
    }
}

luar_look luar_depth_look(const luar_image *image) {
    luar_look look = {LUAR_LOOK_DEPTH, .nearest = INFINITY};
    for (size_t i = 0; i < image_pixel_count(image); i++) {
        float depth = image->rgba[4 * i];
        if (depth > 0 && depth < look.nearest) look.nearest = depth;
        if (depth > look.farthest) look.farthest = depth;
    }
    return look;
}

static luar_image_writer *find_writer(const char *path, luar_error *error) {
    static const struct {
        const char *extension;
        luar_image_writer *write;
    } formats[] = {
        {".png", luar_write_png}, {".jpg", luar_write_jpeg}, {".jpeg", luar_write_jpeg},
        {".ppm", luar_write_ppm}, {".pfm", luar_write_pfm},  {".hdr", luar_write_hdr},
        {".exr", luar_write_exr},
    };
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < sizeof formats / sizeof *formats; i++)
        if (strcasecmp(extension, formats[i].extension) == 0) return formats[i].write;
    luar_fail(error, "cannot write %s: its name must end in .png, .jpg, .ppm, .pfm, .hdr or .exr", path);
    return NULL;
}

bool luar_image_check_path(const char *path, luar_error *error) {
    luar_image_writer *write = find_writer(path, error);
    return write && (write != luar_write_exr || luar_can_write_exr(error)) && luar_output_check(path, error);
}

bool luar_image_save(const luar_image *image, const char *path, luar_effort effort, luar_error *error) {
    luar_output output;
    if (!luar_image_check_path(path, error) || !luar_output_open(&output, path, error)) return false;
    find_writer(path, error)(image, &output, effort);
    return luar_output_close(&output, error);
}
