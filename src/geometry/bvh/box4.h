/* Boxes in vectors of four floats. These round alike everywhere, so a BVH that is built or refitted with them
 * is the same on every instruction set. */
#ifndef LUAR_BVH_BOX4_H
#define LUAR_BVH_BOX4_H
#include <math.h>
#include <stdint.h>

typedef float luar_float4 __attribute__((vector_size(16), may_alias));
typedef int32_t int4 __attribute__((vector_size(16), may_alias));

#ifdef __aarch64__
#include <arm_neon.h>
#define min4 vminq_f32
#define max4 vmaxq_f32
#else
#include <xmmintrin.h>
#define min4 _mm_min_ps
#define max4 _mm_max_ps
#endif

#ifdef __clang__
#define SHUFFLE __builtin_shufflevector
#else /* gcc has that only from version 12 */
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (int4){__VA_ARGS__})
#endif

/* The fourth lanes are unused. */
typedef struct luar_box4 {
    luar_float4 min, max;
} luar_box4;

static const luar_box4 EMPTY_BOX = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static inline luar_box4 box4_union(luar_box4 a, luar_box4 b) {
    return (luar_box4){min4(a.min, b.min), max4(a.max, b.max)};
}

/* The largest of the first three lanes, in each of them. */
static inline luar_float4 largest_of_three(luar_float4 v) {
    return max4(max4(v, SHUFFLE(v, v, 1, 2, 0, 0)), SHUFFLE(v, v, 2, 0, 1, 1));
}

static inline float box4_half_area(luar_box4 box) {
    luar_float4 size = box.max - box.min;
    return size[0] * (size[1] + size[2]) + size[1] * size[2];
}
#endif
