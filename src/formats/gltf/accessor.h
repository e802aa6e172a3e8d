/* glTF's accessors: typed, strided views of bytes that the caller owns. */
#ifndef LUAR_GLTF_ACCESSOR_H
#define LUAR_GLTF_ACCESSOR_H
#include "formats/binary.h"

enum { LUAR_MAX_ACCESSOR_WIDTH = 16 };

/* All zeros is one that is absent. */
typedef struct luar_accessor {
    const uint8_t *bytes;
    size_t count, stride; /* of rows */
    size_t width;         /* numbers in a row */
    luar_number_type type;
    bool is_normalized; /* integers stand for 0 to 1, or -1 to 1 */
} luar_accessor;

static inline size_t accessor_row_size(const luar_accessor *accessor) {
    return accessor->width * binary_size(accessor->type);
}

/* Whether all its rows lie within `size` bytes. Nothing else here checks that. */
bool luar_accessor_fits(const luar_accessor *accessor, size_t size);
/* Writes the rows of `base` side by side, with those that `indices` lists replaced by `values`. */
bool luar_accessor_apply_sparse(const luar_accessor *base, const luar_accessor *indices,
                                const luar_accessor *values, uint8_t *dense, luar_error *error);

#define ACCESSOR_LOAD(type, at) (*(type *)memcpy(&(type){0}, at, sizeof(type)))

static inline double accessor_number(const luar_accessor *accessor, size_t row, size_t column) {
    const uint8_t *at = accessor->bytes + row * accessor->stride;
    double value = 0, most = 1;
    switch (accessor->type) {
    case LUAR_BINARY_FLOAT32: return ACCESSOR_LOAD(float, at + 4 * column);
    case LUAR_BINARY_INT8: value = (int8_t)at[column], most = INT8_MAX; break;
    case LUAR_BINARY_UINT8: value = at[column], most = UINT8_MAX; break;
    case LUAR_BINARY_INT16: value = ACCESSOR_LOAD(int16_t, at + 2 * column), most = INT16_MAX; break;
    case LUAR_BINARY_UINT16: value = ACCESSOR_LOAD(uint16_t, at + 2 * column), most = UINT16_MAX; break;
    case LUAR_BINARY_INT32: value = ACCESSOR_LOAD(int32_t, at + 4 * column), most = INT32_MAX; break;
    case LUAR_BINARY_UINT32: value = ACCESSOR_LOAD(uint32_t, at + 4 * column), most = UINT32_MAX; break;
    default: break; /* glTF has no others */
    }
    return !accessor->is_normalized ? value : value < -most ? -1 : value / most;
}

/* Reads a number that must be below `count`, or gives false. */
static inline bool accessor_index(const luar_accessor *accessor, size_t row, size_t column, size_t count,
                                  uint32_t *index) {
    double value = accessor_number(accessor, row, column);
    if (!(value >= 0 && value < (double)count)) return false;
    *index = (uint32_t)value;
    return true;
}
#endif
