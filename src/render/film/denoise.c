#include "render/film/denoise.h"

#include "base/quota.h"
#include "formats/shared_library.h"

/* The part of <OpenImageDenoise/oidn.h> that we use, so that building does not need it. */
enum { OIDN_DEVICE_TYPE_CPU = 1, OIDN_FORMAT_FLOAT3 = 3 };
typedef struct oidn {
    void *(*oidnNewDevice)(int type);
    void (*oidnSetDeviceInt)(void *device, const char *name, int value);
    void (*oidnSetDeviceBool)(void *device, const char *name, bool value);
    void (*oidnCommitDevice)(void *device);
    int (*oidnGetDeviceError)(void *device, const char **message);
    void (*oidnReleaseDevice)(void *device);
    void *(*oidnNewFilter)(void *device, const char *type);
    void (*oidnSetSharedFilterImage)(void *filter, const char *name, void *pixels, int format, size_t width,
                                     size_t height, size_t offset, size_t pixel_stride, size_t row_stride);
    void (*oidnSetFilterBool)(void *filter, const char *name, bool value);
    void (*oidnSetFilterProgressMonitorFunction)(void *filter, bool (*carry_on)(void *, double), void *user);
    void (*oidnCommitFilter)(void *filter);
    void (*oidnExecuteFilter)(void *filter);
    void (*oidnReleaseFilter)(void *filter);
} oidn;

#define OIDN_FILE LUAR_SONAME("libOpenImageDenoise", "2")

static bool load(oidn *api, luar_error *error) {
    const char *file = luar_denoiser_path();
    const luar_library library = {.files = {file ? file : OIDN_FILE}};
    luar_error reason;
#define IMPORT(function) LUAR_IMPORT(&library, api, function, &reason)
    if (IMPORT(oidnNewDevice) && IMPORT(oidnSetDeviceInt) && IMPORT(oidnSetDeviceBool) &&
        IMPORT(oidnCommitDevice) && IMPORT(oidnGetDeviceError) && IMPORT(oidnReleaseDevice) &&
        IMPORT(oidnNewFilter) && IMPORT(oidnSetSharedFilterImage) && IMPORT(oidnSetFilterBool) &&
        IMPORT(oidnCommitFilter) && IMPORT(oidnExecuteFilter) && IMPORT(oidnReleaseFilter) &&
        IMPORT(oidnSetFilterProgressMonitorFunction))
        return true;
    luar_fail(error,
              "denoising needs Open Image Denoise 2, which cannot be loaded (%s). Get it with 'micromamba "
              "create -p DIR -c conda-forge openimagedenoise', then set LUAR_OIDN=DIR/lib/" OIDN_FILE
              ". The method 'fast' needs no library",
              reason.message);
    return false;
}

/* A NULL device has the error that kept it from being made. */
static bool went_well(const oidn *api, void *device, luar_error *error) {
    const char *message = NULL;
    if (api->oidnGetDeviceError(device, &message) == 0 && device) return true;
    return luar_fail(error, "Open Image Denoise failed: %s", message ? message : "it gave no reason");
}

static void attach(const oidn *api, void *filter, const char *name, const luar_image *image) {
    api->oidnSetSharedFilterImage(filter, name, image->rgba, OIDN_FORMAT_FLOAT3, (size_t)image->width,
                                  (size_t)image->height, 0, sizeof(float[4]), 0);
}

static void *open_device(oidn *api, int threads, luar_error *error) {
    if (!load(api, error)) return NULL;
    void *device = api->oidnNewDevice(OIDN_DEVICE_TYPE_CPU);
    if (!went_well(api, device, error)) return NULL;
    api->oidnSetDeviceInt(device, "numThreads", threads);
    api->oidnSetDeviceBool(device, "setAffinity", false);
    return device;
}

bool luar_can_denoise(luar_error *error) {
    oidn api = {0};
    void *device = open_device(&api, 1, error);
    if (device) api.oidnReleaseDevice(device);
    return device;
}

static bool carry_on(void *stop, double done) {
    (void)done;
    return !*(const atomic_int *)stop;
}

bool luar_denoise(luar_image *picture, const luar_image *albedo, const luar_image *normal, int threads,
                  const atomic_int *stop, luar_error *error) {
    oidn api = {0};
    void *device = open_device(&api, luar_quota_threads(luar_quota_current(), threads), error);
    if (!device) return false;
    api.oidnCommitDevice(device);
    void *filter = api.oidnNewFilter(device, "RT");
    if (filter) {
        attach(&api, filter, "color", picture);
        attach(&api, filter, "albedo", albedo);
        attach(&api, filter, "normal", normal);
        attach(&api, filter, "output", picture);
        api.oidnSetFilterBool(filter, "hdr", true);
        api.oidnSetFilterProgressMonitorFunction(filter, carry_on, (void *)stop);
        api.oidnCommitFilter(filter);
        api.oidnExecuteFilter(filter);
        api.oidnReleaseFilter(filter);
    }
    bool ok = *stop || went_well(&api, device, error);
    api.oidnReleaseDevice(device);
    return ok;
}
