/* JPEG through libjpeg-turbo, which is about 1.6 times as fast as stb. */
#include "base/memory.h"
#include "formats/image_decoders/decoders.h"
#include "formats/shared_library.h"

#include <turbojpeg.h>

static const luar_library TURBOJPEG = {
    "TurboJPEG", LUAR_PACKAGE("libturbojpeg0-dev", "jpeg-turbo"), {LUAR_SONAME("libturbojpeg", "0")}};

typedef struct turbojpeg {
    LUAR_IMPORTED(tjInitDecompress);
    LUAR_IMPORTED(tjDecompressHeader3);
    LUAR_IMPORTED(tjDecompress2);
    LUAR_IMPORTED(tjDestroy);
} turbojpeg;

static bool import(turbojpeg *library) {
    luar_error error;
    return LUAR_IMPORT(&TURBOJPEG, library, tjInitDecompress, &error) &&
           LUAR_IMPORT(&TURBOJPEG, library, tjDecompressHeader3, &error) &&
           LUAR_IMPORT(&TURBOJPEG, library, tjDecompress2, &error) &&
           LUAR_IMPORT(&TURBOJPEG, library, tjDestroy, &error);
}

static bool decompress(const turbojpeg *library, tjhandle handle, luar_texels *texels,
                       const luar_image *image, const uint8_t *file, size_t size) {
    int width = 0, height = 0, subsampling = 0, space = 0;
    if (library->tjDecompressHeader3(handle, file, size, &width, &height, &subsampling, &space) != 0 ||
        width != image->width || height != image->height)
        return false;
    enum TJPF format = space == TJCS_GRAY ? TJPF_GRAY : TJPF_RGB;
    uint8_t *pixels = luar_allocate((size_t)width * (size_t)height, (size_t)tjPixelSize[format]);
    if (!pixels || library->tjDecompress2(handle, file, size, pixels, width, 0, height, format,
                                          TJFLAG_STOPONWARNING | TJFLAG_LIMITSCANS) != 0) {
        luar_free(pixels);
        return false;
    }
    *texels = (luar_texels){pixels, LUAR_TEXEL_BYTE, .channels = tjPixelSize[format]};
    return true;
}

bool luar_try_jpeg(luar_texels *texels, const luar_image *image, const uint8_t *file, size_t size) {
    turbojpeg library;
    if (size < 2 || file[0] != 0xFF || file[1] != 0xD8 || !import(&library)) return false;
    tjhandle handle = library.tjInitDecompress();
    if (!handle) return false;
    bool ok = decompress(&library, handle, texels, image, file, size);
    library.tjDestroy(handle);
    return ok;
}
