/* Reads numbers from the file of a luar_text that has turned out to be binary, and reports failure there. */
#ifndef LUAR_BINARY_H
#define LUAR_BINARY_H
#include "formats/text.h"

#include <stdint.h>

typedef enum luar_number_type {
    LUAR_BINARY_INT8,
    LUAR_BINARY_UINT8,
    LUAR_BINARY_INT16,
    LUAR_BINARY_UINT16,
    LUAR_BINARY_INT32,
    LUAR_BINARY_UINT32,
    LUAR_BINARY_FLOAT32,
    LUAR_BINARY_FLOAT64,
    LUAR_BINARY_INT64,
    LUAR_BINARY_UINT64,
} luar_number_type;

typedef struct luar_binary {
    luar_text *text;
    bool big_endian;
    size_t at, count;
    uint8_t bytes[1 << 15];
} luar_binary;

void luar_binary_begin(luar_binary *binary, luar_text *text, size_t offset, bool big_endian);
/* Makes `size` bytes ready. Past the end of the file it fails the text, and they are zeros. */
void luar_binary_refill(luar_binary *binary, size_t size);
/* After the last number: counts the bytes that are left, though perhaps no more than eight of them. */
size_t luar_binary_remainder(const luar_binary *binary);

static inline size_t binary_size(luar_number_type type) {
    return (size_t)1 << (type == LUAR_BINARY_FLOAT32 ? 2 : type >= LUAR_BINARY_FLOAT64 ? 3 : type / 2);
}

static inline double binary_number(luar_binary *binary, luar_number_type type) {
    size_t size = binary_size(type);
    if (binary->count - binary->at < size) luar_binary_refill(binary, size);
    union {
        uint64_t bits;
        int8_t int8;
        int16_t int16;
        int32_t int32;
        float float32;
        double float64;
    } number = {0};
    memcpy(&number, binary->bytes + binary->at, sizeof number);
    binary->at += size;
    if (binary->big_endian) number.bits = __builtin_bswap64(number.bits) >> (64 - 8 * size);
    switch (type) {
    case LUAR_BINARY_INT8: return number.int8;
    case LUAR_BINARY_UINT8: return (uint8_t)number.int8;
    case LUAR_BINARY_INT16: return number.int16;
    case LUAR_BINARY_UINT16: return (uint16_t)number.int16;
    case LUAR_BINARY_INT32: return number.int32;
    case LUAR_BINARY_UINT32: return (uint32_t)number.int32;
    case LUAR_BINARY_INT64: return (double)(int64_t)number.bits;
    case LUAR_BINARY_UINT64: return (double)number.bits;
    case LUAR_BINARY_FLOAT32: return number.float32;
    default: return number.float64;
    }
}
#endif
