/* WebP through libwebp. */
#include "base/memory.h"
#include "formats/image_decoders/decoders.h"
#include "formats/shared_library.h"

#include <webp/decode.h>

static const luar_library WEBP = {
    "WebP", LUAR_PACKAGE("libwebp-dev", "webp"), {LUAR_SONAME("libwebp", "7"), LUAR_SHARED("libwebp")}};

typedef struct webp {
    LUAR_IMPORTED(WebPGetFeaturesInternal);
    LUAR_IMPORTED(WebPDecodeRGBInto);
    LUAR_IMPORTED(WebPDecodeRGBAInto);
} webp;

bool luar_is_webp(const void *file, size_t size) {
    return size >= 12 && memcmp(file, "RIFF", 4) == 0 && memcmp((const char *)file + 8, "WEBP", 4) == 0;
}

bool luar_decode_webp(luar_texels *texels, luar_image *image, const uint8_t *file, size_t size,
                      luar_error *error) {
    webp library;
    if (!LUAR_IMPORT(&WEBP, &library, WebPGetFeaturesInternal, error) ||
        !LUAR_IMPORT(&WEBP, &library, WebPDecodeRGBInto, error) ||
        !LUAR_IMPORT(&WEBP, &library, WebPDecodeRGBAInto, error))
        return false;
    WebPBitstreamFeatures features;
    if (library.WebPGetFeaturesInternal(file, size, &features, WEBP_DECODER_ABI_VERSION) != VP8_STATUS_OK)
        return luar_fail(error, "its header is damaged");
    if (features.has_animation) return luar_fail(error, "it is an animation; save one frame of it");
    if (!luar_check_image_size(features.width, features.height, error)) return false;

    *image = (luar_image){.width = features.width, .height = features.height};
    *texels = (luar_texels){.type = LUAR_TEXEL_BYTE, .channels = features.has_alpha ? 4 : 3};
    size_t bytes = image_pixel_count(image) * texel_size(texels);
    texels->values = luar_allocate(bytes, 1);
    if (!texels->values) return luar_out_of_memory(error);
    return (features.has_alpha ? library.WebPDecodeRGBAInto : library.WebPDecodeRGBInto)(
               file, size, texels->values, bytes, image->width * texels->channels) ||
           luar_fail(error, "it is damaged, or ends too soon");
}
