/* The AVX2 part of simd.h. */
#ifndef LUAR_SIMD_AVX2_H
#define LUAR_SIMD_AVX2_H
#include "math/pack_order.h"

#include <immintrin.h>

typedef vint vmask;

INLINE unsigned vbits(vmask mask) { return (unsigned)_mm256_movemask_ps((__m256)mask); }
INLINE vmask vmask_of(unsigned bits) {
    vint lane_bit = {1, 2, 4, 8, 16, 32, 64, 128};
    return (lane_bit & (int32_t)bits) == lane_bit;
}
INLINE vmask vless(vfloat a, vfloat b) { return a < b; }
INLINE vmask vless_equal(vfloat a, vfloat b) { return a <= b; }
INLINE vmask vequal(vfloat a, vfloat b) { return a == b; }
INLINE vmask vint_less(vint a, vint b) { return a < b; }
INLINE vmask vint_equal(vint a, vint b) { return a == b; }
INLINE vfloat vselect(vmask mask, vfloat a, vfloat b) { return _mm256_blendv_ps(b, a, (__m256)mask); }
INLINE vfloat vmin(vfloat a, vfloat b) { return _mm256_min_ps(a, b); }
INLINE vfloat vmax(vfloat a, vfloat b) { return _mm256_max_ps(a, b); }
INLINE vfloat vmin_distance(vfloat a, vfloat b) { return (vfloat)_mm256_min_epi32((__m256i)a, (__m256i)b); }
INLINE vfloat vmax_distance(vfloat a, vfloat b) { return (vfloat)_mm256_max_epi32((__m256i)a, (__m256i)b); }
INLINE vfloat vsqrt(vfloat x) { return _mm256_sqrt_ps(x); }
INLINE vfloat vfloor(vfloat x) { return _mm256_floor_ps(x); }
INLINE vfloat vfma(vfloat a, vfloat b, vfloat c) { return _mm256_fmadd_ps(a, b, c); }
INLINE vfloat vgather(const void *table, vint index) { return _mm256_i32gather_ps(table, (__m256i)index, 4); }
#define vint_gather_packed(table, index, size) ((vint)_mm256_i32gather_epi32(table, (__m256i)(index), size))
INLINE vfloat vpermute(vfloat value, vint lane) { return _mm256_permutevar8x32_ps(value, (__m256i)lane); }
INLINE vfloat vevens(vfloat a, vfloat b) {
    return (vfloat)_mm256_permute4x64_pd((__m256d)_mm256_shuffle_ps(a, b, 0x88), 0xD8);
}
INLINE vfloat vodds(vfloat a, vfloat b) {
    return (vfloat)_mm256_permute4x64_pd((__m256d)_mm256_shuffle_ps(a, b, 0xDD), 0xD8);
}
INLINE vint vint_load_bytes(const uint8_t *from, const uint8_t *more) {
    (void)more;
    return (vint)_mm256_cvtepu8_epi32(_mm_loadu_si64(from));
}
INLINE vfloat vload_eight(const float *from) { return _mm256_loadu_ps(from); }
INLINE vfloat vload_eights(const float *from, const float *more) {
    (void)more;
    return vload_eight(from);
}

INLINE vfloat vpack(vfloat value, vmask mask) {
    vuint order = luar_pack_order[vbits(mask)] >> (vuint){0, 4, 8, 12, 16, 20, 24, 28};
    return _mm256_permutevar8x32_ps(value, (__m256i)order);
}

/* Transposes each of the two 4 x 4 blocks. */
INLINE vrecord transpose_blocks(vfloat a, vfloat b, vfloat c, vfloat d) {
    vfloat ab_low = _mm256_unpacklo_ps(a, b), ab_high = _mm256_unpackhi_ps(a, b);
    vfloat cd_low = _mm256_unpacklo_ps(c, d), cd_high = _mm256_unpackhi_ps(c, d);
    return (vrecord){_mm256_shuffle_ps(ab_low, cd_low, 0x44), _mm256_shuffle_ps(ab_low, cd_low, 0xEE),
                     _mm256_shuffle_ps(ab_high, cd_high, 0x44), _mm256_shuffle_ps(ab_high, cd_high, 0xEE)};
}

INLINE vfloat load_row(const char *table, size_t stride, const uint32_t *index) {
    return _mm256_loadu2_m128((const float *)(table + stride * index[4]),
                              (const float *)(table + stride * index[0]));
}

INLINE vrecord vload_records(const void *table, size_t stride, const uint32_t index[LANES]) {
    return transpose_blocks(load_row(table, stride, index), load_row(table, stride, index + 1),
                            load_row(table, stride, index + 2), load_row(table, stride, index + 3));
}

INLINE void store_row(char *to, size_t stride, vfloat row) {
    _mm256_storeu2_m128((float *)(to + 4 * stride), (float *)to, row);
}

INLINE void vstore_records(void *table, size_t stride, vrecord records) {
    vrecord rows = transpose_blocks(records.x, records.y, records.z, records.w);
    store_row(table, stride, rows.x);
    store_row((char *)table + stride, stride, rows.y);
    store_row((char *)table + 2 * stride, stride, rows.z);
    store_row((char *)table + 3 * stride, stride, rows.w);
}
#endif
