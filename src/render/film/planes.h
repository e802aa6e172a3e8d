/* For filters, which keep a picture as planes: an array of floats for each channel. */
#ifndef LUAR_PLANES_H
#define LUAR_PLANES_H
#include "formats/images/image.h"
#include "math/v3.h"

/* The four channels of a row's pixels from `x` on. Its last stands in for those beyond it. */
INLINE vrecord load_pixels(const luar_image *image, int x, int y) {
    static const uint32_t in_order[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const float *row = image->rgba + 4 * (size_t)y * (size_t)image->width;
    if (x + LANES <= image->width) return vload_records(row + 4 * (size_t)x, sizeof(float[4]), in_order);
    return vfetch(row, sizeof(float[4]),
                  vint_select(vfirst(image->width - x), vlane_numbers() + x, image->width - 1));
}

INLINE v3 load_v3(float *const planes[3], ptrdiff_t at) {
    return v3_of(vload(planes[0] + at), vload(planes[1] + at), vload(planes[2] + at));
}

INLINE void store_v3(float *const planes[3], ptrdiff_t at, v3 value) {
    vstore(planes[0] + at, value.x);
    vstore(planes[1] + at, value.y);
    vstore(planes[2] + at, value.z);
}
#endif
