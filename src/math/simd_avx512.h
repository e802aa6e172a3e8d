/* The AVX-512 part of simd.h. */
#ifndef LUAR_SIMD_AVX512_H
#define LUAR_SIMD_AVX512_H
#include <immintrin.h>

typedef __mmask16 vmask;

INLINE unsigned vbits(vmask mask) { return mask; }
INLINE vmask vmask_of(unsigned bits) { return (vmask)bits; }
INLINE vmask vless(vfloat a, vfloat b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
INLINE vmask vless_equal(vfloat a, vfloat b) { return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ); }
INLINE vmask vequal(vfloat a, vfloat b) { return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ); }
INLINE vmask vint_less(vint a, vint b) { return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b); }
INLINE vmask vint_equal(vint a, vint b) { return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b); }
INLINE vfloat vselect(vmask mask, vfloat a, vfloat b) { return _mm512_mask_blend_ps(mask, b, a); }
INLINE vfloat vmin(vfloat a, vfloat b) { return _mm512_min_ps(a, b); }
INLINE vfloat vmax(vfloat a, vfloat b) { return _mm512_max_ps(a, b); }
INLINE vfloat vmin_distance(vfloat a, vfloat b) { return (vfloat)_mm512_min_epi32((__m512i)a, (__m512i)b); }
INLINE vfloat vmax_distance(vfloat a, vfloat b) { return (vfloat)_mm512_max_epi32((__m512i)a, (__m512i)b); }
INLINE vfloat vsqrt(vfloat x) { return _mm512_sqrt_ps(x); }
INLINE vfloat vfloor(vfloat x) { return _mm512_roundscale_ps(x, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC); }
INLINE vfloat vfma(vfloat a, vfloat b, vfloat c) { return _mm512_fmadd_ps(a, b, c); }
INLINE vfloat vgather(const void *table, vint index) { return _mm512_i32gather_ps((__m512i)index, table, 4); }
#define vint_gather_packed(table, index, size) ((vint)_mm512_i32gather_epi32((__m512i)(index), table, size))
INLINE vfloat vpack(vfloat value, vmask mask) { return _mm512_mask_compress_ps(value, mask, value); }
INLINE vfloat vpermute(vfloat value, vint lane) { return _mm512_permutexvar_ps((__m512i)lane, value); }
INLINE vfloat vevens(vfloat a, vfloat b) {
    return _mm512_permutex2var_ps(
        a, (__m512i)(vint){0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30}, b);
}
INLINE vfloat vodds(vfloat a, vfloat b) {
    return _mm512_permutex2var_ps(
        a, (__m512i)(vint){1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31}, b);
}
INLINE vint vint_load_bytes(const uint8_t *from, const uint8_t *more) {
    return (vint)_mm512_cvtepu8_epi32(_mm_unpacklo_epi64(_mm_loadu_si64(from), _mm_loadu_si64(more)));
}
INLINE vfloat vload_eights(const float *from, const float *more) {
    return _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_loadu_ps(from)), _mm256_loadu_ps(more), 1);
}
INLINE vfloat vload_eight(const float *from) { return _mm512_zextps256_ps512(_mm256_loadu_ps(from)); }

/* Transposes each of the four 4 x 4 blocks. */
INLINE vrecord transpose_blocks(vfloat a, vfloat b, vfloat c, vfloat d) {
    vfloat ab_low = _mm512_unpacklo_ps(a, b), ab_high = _mm512_unpackhi_ps(a, b);
    vfloat cd_low = _mm512_unpacklo_ps(c, d), cd_high = _mm512_unpackhi_ps(c, d);
    return (vrecord){_mm512_shuffle_ps(ab_low, cd_low, 0x44), _mm512_shuffle_ps(ab_low, cd_low, 0xEE),
                     _mm512_shuffle_ps(ab_high, cd_high, 0x44), _mm512_shuffle_ps(ab_high, cd_high, 0xEE)};
}

INLINE vfloat load_row(const char *table, size_t stride, const uint32_t *index) {
    __m512 row = _mm512_castps128_ps512(_mm_loadu_ps((const float *)(table + stride * index[0])));
    row = _mm512_insertf32x4(row, _mm_loadu_ps((const float *)(table + stride * index[4])), 1);
    row = _mm512_insertf32x4(row, _mm_loadu_ps((const float *)(table + stride * index[8])), 2);
    return _mm512_insertf32x4(row, _mm_loadu_ps((const float *)(table + stride * index[12])), 3);
}

INLINE vrecord vload_records(const void *table, size_t stride, const uint32_t index[LANES]) {
    return transpose_blocks(load_row(table, stride, index), load_row(table, stride, index + 1),
                            load_row(table, stride, index + 2), load_row(table, stride, index + 3));
}

INLINE void store_row(char *to, size_t stride, vfloat row) {
    _mm_storeu_ps((float *)to, _mm512_castps512_ps128(row));
    _mm_storeu_ps((float *)(to + 4 * stride), _mm512_extractf32x4_ps(row, 1));
    _mm_storeu_ps((float *)(to + 8 * stride), _mm512_extractf32x4_ps(row, 2));
    _mm_storeu_ps((float *)(to + 12 * stride), _mm512_extractf32x4_ps(row, 3));
}

INLINE void vstore_records(void *table, size_t stride, vrecord records) {
    vrecord rows = transpose_blocks(records.x, records.y, records.z, records.w);
    store_row(table, stride, rows.x);
    store_row((char *)table + stride, stride, rows.y);
    store_row((char *)table + 2 * stride, stride, rows.z);
    store_row((char *)table + 3 * stride, stride, rows.w);
}
#endif
