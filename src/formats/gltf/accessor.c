#include "formats/gltf/accessor.h"

bool luar_accessor_fits(const luar_accessor *accessor, size_t size) {
    size_t row_size = accessor_row_size(accessor);
    if (accessor->count == 0) return true;
    return row_size <= size &&
           (accessor->stride == 0 || accessor->count - 1 <= (size - row_size) / accessor->stride);
}

bool luar_accessor_apply_sparse(const luar_accessor *base, const luar_accessor *indices,
                                const luar_accessor *values, uint8_t *dense, luar_error *error) {
    size_t size = accessor_row_size(base);
    if (values->count != indices->count || accessor_row_size(values) != size)
        return luar_fail(error, "its sparse values do not match its indices");
    for (size_t row = 0; row < base->count; row++)
        memcpy(dense + row * size, base->bytes + row * base->stride, size);
    for (size_t i = 0; i < indices->count; i++) {
        uint32_t row = 0;
        if (!accessor_index(indices, i, 0, base->count, &row))
            return luar_fail(error, "it has %zu elements, but a sparse index of %.0f", base->count,
                             accessor_number(indices, i, 0));
        memcpy(dense + row * size, values->bytes + i * values->stride, size);
    }
    return true;
}
