/* Packed native numbers, as a program hands them over. An array never changes once it is filled. */
#ifndef LUAR_MATH_ARRAY_H
#define LUAR_MATH_ARRAY_H
#include "base/isa.h"
#include "math/vector.h"

#include <stdint.h>

typedef struct luar_array {
    luar_element type;
    size_t count;
    void *data;            /* from luar_allocate */
    float least, greatest; /* rounded to nearest; both NaN if any number is */
} luar_array;

static inline size_t element_size(luar_element type) {
    return type == LUAR_DOUBLE ? sizeof(double) : type == LUAR_UINT8 ? 1 : sizeof(float);
}

static inline double array_number(const luar_array *array, size_t i) {
    switch (array->type) {
    case LUAR_FLOAT: return ((const float *)array->data)[i];
    case LUAR_DOUBLE: return ((const double *)array->data)[i];
    case LUAR_UINT32: return ((const uint32_t *)array->data)[i];
    default: return ((const uint8_t *)array->data)[i];
    }
}

static inline luar_vec3 array_point(const luar_array *array, size_t i) {
    return vec3(array_number(array, 3 * i), array_number(array, 3 * i + 1), array_number(array, 3 * i + 2));
}

/* The kernel that copies `count` numbers, which need not be aligned, to `data`, and finds their range. */
typedef void luar_array_filler(luar_array *array, const void *numbers);
#endif
