/* The vector layer of the kernels: LANES numbers at once, with C's operators.
 *
 * Arithmetic comes from the compiler's vector extensions. The header for each instruction set adds what they
 * lack, under the same names:
 *
 *   vmask                    one truth value a lane; combine with & | ^ ~
 *   vbits, vmask_of          a mask as an integer, and back
 *   vless, vless_equal, vequal, vint_less, vint_equal     false for NaN
 *   vselect(mask, a, b)      a where the mask is true, else b
 *   vmin(a, b), vmax(a, b)   b when either is NaN
 *   vmin_distance, vmax_distance     faster, for ray distances: negative values may be misordered
 *   vsqrt, vfloor, vfma      the last is fused where the processor can
 *   vgather(table, index)    table[index] in each lane
 *   vint_gather_packed(table, index, size)     the word at table + index * size, for a size of 1 or 2
 *   vpack(value, mask)       the true lanes moved to the front, in order
 *   vpermute(value, lane)    value[lane % LANES] in each lane
 *   vevens, vodds            every other lane of one vector, then of another
 *   vload_eight              at most eight floats, for the children of a node
 *   vload_eights             likewise, and where lanes are left, eight more from elsewhere
 *   vint_load_bytes          likewise, bytes
 *   vload_records, vstore_records     between four vectors and LANES records of four floats
 */
#ifndef LUAR_SIMD_H
#define LUAR_SIMD_H
#include "base/isa.h"

#include <math.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__AVX512F__)
#define LANES 16
#elif defined(__AVX2__)
#define LANES 8
#else
#define LANES 4
#endif

/* A call that passes vectors costs more than most of these functions do. */
#define INLINE static inline __attribute__((always_inline, unused))
/* For rare cases, which would crowd the code of the common one. */
#define OUT_OF_LINE static __attribute__((noinline, unused))

typedef float vfloat __attribute__((vector_size(4 * LANES)));
typedef double vdouble __attribute__((vector_size(8 * LANES)));
typedef int32_t vint __attribute__((vector_size(4 * LANES)));
typedef uint32_t vuint __attribute__((vector_size(4 * LANES)));
typedef float vfloat_unaligned __attribute__((vector_size(4 * LANES), may_alias, aligned(4)));
typedef struct vrecord {
    vfloat x, y, z, w;
} vrecord;

#if LANES == 16
#include "math/simd_avx512.h"
#elif LANES == 8
#include "math/simd_avx2.h"
#else
#include "math/simd_baseline.h"
#endif

/* Broadcasts a scalar to every lane; a vector passes through. The macros below use it to accept either. */
#define wide(x) ((x) - (vfloat){0})
#define wide_int(x) ((x) - (vint){0})
#define vless(a, b) vless(wide(a), wide(b))
#define vless_equal(a, b) vless_equal(wide(a), wide(b))
#define vequal(a, b) vequal(wide(a), wide(b))
#define vgreater(a, b) vless(b, a)
#define vgreater_equal(a, b) vless_equal(b, a)
#define vint_less(a, b) vint_less(wide_int(a), wide_int(b))
#define vint_equal(a, b) vint_equal(wide_int(a), wide_int(b))
#define vselect(mask, a, b) vselect(mask, wide(a), wide(b))
#define vint_select(mask, a, b) ((vint)vselect(mask, (vfloat)wide_int(a), (vfloat)wide_int(b)))
#define vmin(a, b) vmin(wide(a), wide(b))
#define vmax(a, b) vmax(wide(a), wide(b))
#define vfma(a, b, c) vfma(wide(a), wide(b), wide(c))
#define vclamp(x, low, high) vmin(vmax(x, low), high)

#define ALL_LANES ((1U << LANES) - 1)
#define FOR_EACH_BIT(index, bits)                                                                            \
    for (unsigned rest_##index = (bits), index = 0;                                                          \
         rest_##index && ((index) = (unsigned)__builtin_ctz(rest_##index), 1);                               \
         rest_##index &= rest_##index - 1)

INLINE bool vany(vmask mask) { return vbits(mask) != 0; }
INLINE bool vall(vmask mask) { return vbits(mask) == ALL_LANES; }
INLINE int vcount(vmask mask) { return __builtin_popcount(vbits(mask)); }

INLINE vfloat vload(const void *from) { return *(const vfloat_unaligned *)from; }
INLINE void vstore(void *to, vfloat value) { *(vfloat_unaligned *)to = value; }
INLINE vint vint_load(const void *from) { return (vint)vload(from); }
INLINE void vint_store(void *to, vint value) { vstore(to, (vfloat)value); }

/* 0, 1, 2, ... */
INLINE vint vlane_numbers(void) {
    static const int32_t numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vint_load(numbers);
}
/* True in the first `count` lanes. */
INLINE vmask vfirst(int count) { return vint_less(vlane_numbers(), count); }

/* The empty statement keeps the C compiler from fusing the product with a later sum. */
INLINE vfloat unfused_product(vfloat a, vfloat b) {
    vfloat product = a * b;
#ifdef __aarch64__
    __asm__("" : "+w"(product));
#else
    __asm__("" : "+v"(product));
#endif
    return product;
}

INLINE vfloat vto_float(vint x) { return __builtin_convertvector(x, vfloat); }
#define vto_double(x) __builtin_convertvector(x, vdouble) /* too wide for a function to return */
INLINE vint vtruncate(vfloat x) { return __builtin_convertvector(x, vint); }
INLINE vfloat vabs(vfloat x) { return (vfloat)((vint)x & INT32_MAX); }
INLINE vfloat vcopysign(vfloat size, vfloat sign) {
    return (vfloat)((vint)vabs(size) | ((vint)sign & INT32_MIN));
}
#endif
