#include "math/array.h"

static inline __attribute__((always_inline)) void widen_as(luar_element type, size_t width,
                                                           const luar_array *array, size_t first,
                                                           size_t count, double *out, size_t stride) {
    const luar_array known = {type, .data = array->data};
    for (size_t row = first; row < first + count; row++, out += stride)
#pragma GCC unroll 3
        for (size_t i = 0; i < width; i++) out[i] = array_number(&known, row * width + i);
}

/* Points are most of the work, so they have loops of their own. */
void luar_array_widen(const luar_array *array, size_t width, size_t first, size_t count, double *out,
                      size_t stride) {
    if (width == 3 && array->type == LUAR_FLOAT)
        widen_as(LUAR_FLOAT, 3, array, first, count, out, stride);
    else if (width == 3 && array->type == LUAR_DOUBLE)
        widen_as(LUAR_DOUBLE, 3, array, first, count, out, stride);
    else
        widen_as(array->type, width, array, first, count, out, stride);
}
