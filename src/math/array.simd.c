#include "math/array.h"
#include "math/simd.h"

#include <string.h>

luar_array_filler fill_array KERNEL(fill_array);

typedef uint8_t vbyte __attribute__((vector_size(LANES)));

/* Copies one vector of numbers, and gives them as floats. */
INLINE vfloat copy_vector(luar_element type, char *to, const char *from) {
#define COPY_AS(vector_type)                                                                                 \
    {                                                                                                        \
        vector_type numbers;                                                                                 \
        memcpy(&numbers, from, sizeof numbers);                                                              \
        memcpy(to, &numbers, sizeof numbers);                                                                \
        return __builtin_convertvector(numbers, vfloat);                                                     \
    }
    switch (type) {
    case LUAR_FLOAT: COPY_AS(vfloat)
    case LUAR_DOUBLE: COPY_AS(vdouble)
    case LUAR_UINT32: COPY_AS(vuint)
    default: COPY_AS(vbyte)
    }
}

INLINE void fill_as(luar_element type, luar_array *array, const char *from) {
    size_t size = element_size(type), in_vectors = array->count / LANES * LANES;
    char *to = array->data;
    vfloat low = wide(INFINITY), high = wide(-INFINITY);
    vmask are_numbers = vmask_of(ALL_LANES);
    for (size_t i = 0; i < in_vectors; i += LANES) {
        vfloat numbers = copy_vector(type, to + i * size, from + i * size);
        low = vmin(numbers, low), high = vmax(numbers, high);
        are_numbers &= vequal(numbers, numbers);
    }
    bool has_nan = !vall(are_numbers);
    float least = INFINITY, greatest = -INFINITY;
    for (int lane = 0; lane < LANES; lane++)
        least = fminf(least, low[lane]), greatest = fmaxf(greatest, high[lane]);
    for (size_t i = in_vectors; i < array->count; i++) {
        memcpy(to + i * size, from + i * size, size);
        float number = (float)array_number(array, i);
        least = fminf(least, number), greatest = fmaxf(greatest, number);
        has_nan |= isnan(number);
    }
    array->least = has_nan ? NAN : least;
    array->greatest = has_nan ? NAN : greatest;
}

void fill_array(luar_array *array, const void *numbers) {
    switch (array->type) {
    case LUAR_FLOAT: fill_as(LUAR_FLOAT, array, numbers); break;
    case LUAR_DOUBLE: fill_as(LUAR_DOUBLE, array, numbers); break;
    case LUAR_UINT32: fill_as(LUAR_UINT32, array, numbers); break;
    case LUAR_UINT8: fill_as(LUAR_UINT8, array, numbers); break;
    }
}
