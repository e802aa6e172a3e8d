/* The four-lane part of simd.h: SSE2 or NEON, which every 64-bit x86 or Arm processor has. */
#ifndef LUAR_SIMD_BASELINE_H
#define LUAR_SIMD_BASELINE_H
#include "math/pack_order.h"

typedef vint vmask;

INLINE vmask vmask_of(unsigned bits) {
    vint lane_bit = {1, 2, 4, 8};
    return (lane_bit & (int32_t)bits) == lane_bit;
}
INLINE vmask vless(vfloat a, vfloat b) { return a < b; }
INLINE vmask vless_equal(vfloat a, vfloat b) { return a <= b; }
INLINE vmask vequal(vfloat a, vfloat b) { return a == b; }
INLINE vmask vint_less(vint a, vint b) { return a < b; }
INLINE vmask vint_equal(vint a, vint b) { return a == b; }
INLINE vfloat vselect(vmask mask, vfloat a, vfloat b) {
    return (vfloat)((mask & (vint)a) | (~mask & (vint)b));
}

#ifdef __aarch64__
#include <arm_neon.h>

INLINE unsigned vbits(vmask mask) { return (unsigned)vaddvq_s32(mask & (vint){1, 2, 4, 8}); }
INLINE vfloat vmin(vfloat a, vfloat b) { return vselect(a < b, a, b); }
INLINE vfloat vmax(vfloat a, vfloat b) { return vselect(a > b, a, b); }
INLINE vfloat vmin_distance(vfloat a, vfloat b) { return vminq_f32(a, b); }
INLINE vfloat vmax_distance(vfloat a, vfloat b) { return vmaxq_f32(a, b); }
INLINE vfloat vsqrt(vfloat x) { return vsqrtq_f32(x); }
INLINE vfloat vfloor(vfloat x) { return vrndmq_f32(x); }
INLINE vfloat vfma(vfloat a, vfloat b, vfloat c) { return vfmaq_f32(c, a, b); }
#else
#include <emmintrin.h>

INLINE unsigned vbits(vmask mask) { return (unsigned)_mm_movemask_ps((__m128)mask); }
INLINE vfloat vmin(vfloat a, vfloat b) { return _mm_min_ps(a, b); }
INLINE vfloat vmax(vfloat a, vfloat b) { return _mm_max_ps(a, b); }
INLINE vfloat vmin_distance(vfloat a, vfloat b) { return vmin(a, b); }
INLINE vfloat vmax_distance(vfloat a, vfloat b) { return vmax(a, b); }
INLINE vfloat vsqrt(vfloat x) { return _mm_sqrt_ps(x); }
INLINE vfloat vfma(vfloat a, vfloat b, vfloat c) { return a * b + c; }
INLINE vfloat vfloor(vfloat x) {
    vfloat whole = _mm_cvtepi32_ps(_mm_cvttps_epi32(x));
    whole += __builtin_convertvector(whole > x, vfloat);      /* true is -1 */
    return vselect((x > -0x1p23F) & (x < 0x1p23F), whole, x); /* larger floats are whole already */
}
#endif

INLINE vfloat vpermute(vfloat value, vint lane) {
    return (vfloat){value[lane[0] & 3], value[lane[1] & 3], value[lane[2] & 3], value[lane[3] & 3]};
}
INLINE vfloat vevens(vfloat a, vfloat b) { return (vfloat){a[0], a[2], b[0], b[2]}; }
INLINE vfloat vodds(vfloat a, vfloat b) { return (vfloat){a[1], a[3], b[1], b[3]}; }
INLINE vint vint_load_bytes(const uint8_t *from, const uint8_t *more) {
    (void)more;
    return (vint){from[0], from[1], from[2], from[3]};
}
INLINE vfloat vload_eight(const float *from) { return *(const vfloat_unaligned *)from; }
INLINE vfloat vload_eights(const float *from, const float *more) {
    (void)more;
    return vload_eight(from);
}

INLINE vfloat vgather(const void *table, vint index) {
    const float __attribute__((may_alias)) *floats = table;
    return (vfloat){floats[index[0]], floats[index[1]], floats[index[2]], floats[index[3]]};
}

INLINE vint vint_gather_packed(const void *table, vint index, size_t size) {
    int32_t words[LANES];
#pragma GCC unroll 4
    for (int i = 0; i < LANES; i++)
        __builtin_memcpy(&words[i], (const char *)table + (size_t)index[i] * size, 4);
    return (vint){words[0], words[1], words[2], words[3]};
}

INLINE vfloat vpack(vfloat value, vmask mask) {
    uint32_t order = luar_pack_order[vbits(mask)];
    return (vfloat){value[order & 3], value[order >> 4 & 3], value[order >> 8 & 3], value[3]};
}

INLINE vrecord transpose_blocks(vfloat a, vfloat b, vfloat c, vfloat d) {
    return (vrecord){{a[0], b[0], c[0], d[0]},
                     {a[1], b[1], c[1], d[1]},
                     {a[2], b[2], c[2], d[2]},
                     {a[3], b[3], c[3], d[3]}};
}

INLINE vfloat load_row(const char *table, size_t stride, const uint32_t *index) {
    return *(const vfloat_unaligned *)(table + stride * *index);
}

INLINE vrecord vload_records(const void *table, size_t stride, const uint32_t index[LANES]) {
    return transpose_blocks(load_row(table, stride, index), load_row(table, stride, index + 1),
                            load_row(table, stride, index + 2), load_row(table, stride, index + 3));
}

INLINE void vstore_records(void *table, size_t stride, vrecord records) {
    vrecord rows = transpose_blocks(records.x, records.y, records.z, records.w);
    *(vfloat_unaligned *)table = rows.x;
    *(vfloat_unaligned *)((char *)table + stride) = rows.y;
    *(vfloat_unaligned *)((char *)table + 2 * stride) = rows.z;
    *(vfloat_unaligned *)((char *)table + 3 * stride) = rows.w;
}
#endif
