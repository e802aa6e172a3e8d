/* Moving values between lanes, and in and out of queues. */
#ifndef LUAR_LANES_H
#define LUAR_LANES_H
#include "math/simd.h"

INLINE int vectors_for(int count) { return (count + LANES - 1) / LANES; }
INLINE int first_lane(vmask mask) { return __builtin_ctz(vbits(mask)); }
INLINE vmask no_lanes(void) { return vmask_of(0); }
INLINE vmask vflagged(vint flags, int flag) { return ~vint_equal(flags & flag, 0); }
INLINE vint vint_min(vint a, vint b) { return vint_select(vint_less(a, b), a, b); }
INLINE vint vint_max(vint a, vint b) { return vint_select(vint_less(a, b), b, a); }
INLINE vint vint_gather(const void *table, vint index) { return (vint)vgather(table, index); }

/* a b - c d without catastrophic cancellation, by Kahan's method: a fused multiply-add recovers the rounding
 * error of the second product. */
INLINE vfloat vdifference_of_products(vfloat a, vfloat b, vfloat c, vfloat d) {
#if LANES == 4 && !defined(__aarch64__)

    return __builtin_convertvector(vto_double(a) * vto_double(b) - vto_double(c) * vto_double(d), vfloat);
#else
    vfloat product = c * d;
    return vfma(a, b, -product) + vfma(-c, d, product);
#endif
}

/* One of eight floats for each lane. */
INLINE vfloat vpick_of_eight(const float *eight, vint places) {
    return LANES >= 8 ? vpermute(vload_eight(eight), places) : vgather(eight, places);
}

INLINE vrecord vrecord_from(const void *record) {
    const float *fields = record;
    return (vrecord){wide(fields[0]), wide(fields[1]), wide(fields[2]), wide(fields[3])};
}

/* Both halves of the records of eight floats at each lane's index. */
INLINE void vload_record_pairs(const float (*table)[8], const uint32_t index[LANES], vrecord *low,
                               vrecord *high) {
#if LANES == 16 /* with half as many loads */
    vrecord halves[2];
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++, index += 8)
        halves[i] = transpose_blocks(
            vload_eights(table[index[0]], table[index[4]]), vload_eights(table[index[1]], table[index[5]]),
            vload_eights(table[index[2]], table[index[6]]), vload_eights(table[index[3]], table[index[7]]));
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        vfloat a = ((vfloat *)&halves[0])[i], b = ((vfloat *)&halves[1])[i];
        ((vfloat *)low)[i] = _mm512_shuffle_f32x4(a, b, 0x88);
        ((vfloat *)high)[i] = _mm512_shuffle_f32x4(a, b, 0xDD);
    }
#else
    *low = vload_records(*table, sizeof *table, index);
    *high = vload_records(*table + 4, sizeof *table, index);
#endif
}

/* The record at each lane's index. */
INLINE vrecord vfetch(const void *table, size_t stride, vint index) {
    uint32_t indices[LANES];
    vint_store(indices, index);
    return vload_records(table, stride, indices);
}

/* The first records of a row of a table, for each live lane. If all want the same row, it is broadcast. */
INLINE void fetch_rows(vfloat *to, size_t records, const void *table, size_t stride, vint numbers,
                       vmask live) {
    int32_t first = numbers[first_lane(live)];
    if (vall(vint_equal(numbers, first) | ~live)) {
        const float *row = (const float *)((const char *)table + (size_t)first * stride);
#pragma GCC unroll 20
        for (size_t i = 0; i < 4 * records; i++) to[i] = (vfloat)wide_int(((const int32_t *)row)[i]);
        return;
    }
    uint32_t indices[LANES];
    vint_store(indices, vint_select(live, numbers, first));
    for (size_t i = 0; i < records; i++, to += 4) {
        vrecord record = vload_records((const float *)table + 4 * i, stride, indices);
        to[0] = record.x;
        to[1] = record.y;
        to[2] = record.z;
        to[3] = record.w;
    }
}

/* Takes from *rest the lanes that have the same key as its first. Loop while vany(*rest). */
INLINE vmask take_matching_lanes(vmask *rest, vint keys, int32_t *key) {
    *key = keys[first_lane(*rest)];
    vmask matching = *rest & vint_equal(keys, *key);
    *rest &= ~matching;
    return matching;
}

/* Undoes vpack: the front lanes spread out to the true ones. */
INLINE vfloat vunpack(vfloat packed, vmask mask) {
#if LANES == 16
    return _mm512_maskz_expand_ps(mask, packed);
#else
    vint below = ((wide_int(1) << vlane_numbers()) - 1) & (int32_t)vbits(mask); /* then count those bits */
    below -= below >> 1 & 0x55;
    below = (below & 0x33) + (below >> 2 & 0x33);
    return vpermute(packed, (below + (below >> 4)) & 0x0F);
#endif
}

INLINE float vlowest(vfloat x) {
#pragma GCC unroll 4
    for (int step = LANES / 2; step > 0; step /= 2) x = vmin(x, vpermute(x, vlane_numbers() ^ step));
    return x[0];
}

/* The sums of neighbouring lanes, of one vector and then of another. */
INLINE vfloat pair_sums(vfloat a, vfloat b) { return vevens(a, b) + vodds(a, b); }

INLINE float vsum(vfloat x) {
#pragma GCC unroll 4
    for (int step = LANES / 2; step > 0; step /= 2) x += vpermute(x, vlane_numbers() ^ step);
    return x[0];
}

/* Lane i of the result is the lowest in rows[i]. The rows are overwritten. */
INLINE vfloat vlowest_of_each(vfloat rows[LANES]) {
#pragma GCC unroll 4
    for (int left = LANES / 2; left > 0; left /= 2)
#pragma GCC unroll 8
        for (ptrdiff_t i = 0; i < left; i++)
            rows[i] = vmin(vevens(rows[2 * i], rows[2 * i + 1]), vodds(rows[2 * i], rows[2 * i + 1]));
    return rows[0];
}

/* A queue is an array of structs made of nothing but vectors, filled lane by lane. It needs room for
 * one more lane even when none is chosen. */
typedef struct lane_move {
    vint source;
    vmask kept; /* the lanes of the queue's last element that were already in use */
    int element;
    bool spills; /* into the next element */
} lane_move;

/* Works out the permutation that appends the chosen lanes to a queue of *count, and adds them to *count. */
INLINE lane_move plan_append(int *count, vmask chosen) {
    int used = *count % LANES;
    lane_move move = {(vint)vpermute(vpack((vfloat)vlane_numbers(), chosen), vlane_numbers() - used),
                      vfirst(used), *count / LANES, used + vcount(chosen) > LANES};
    *count += vcount(chosen);
    return move;
}

/* The item may lie in the queue's own array, at or past its last element. */
INLINE void append_lanes(const lane_move *move, void *queue, size_t stride, const void *item, size_t size) {
    size_t fields = size / sizeof(vfloat), step = stride / sizeof(vfloat);
    vfloat *last = (vfloat *)queue + (size_t)move->element * step, *next = last + move->spills * step;
#pragma GCC unroll 32
    for (size_t field = 0; field < fields; field++) {
        vfloat moved = vpermute(((const vfloat *)item)[field], move->source);
        vfloat merged = vselect(move->kept, last[field], moved);
        next[field] = moved; /* without a spill this is overwritten, which costs less than a branch */
        last[field] = merged;
    }
}
#define APPEND_LANES(move, queue, item) append_lanes(move, queue, sizeof *(queue), item, sizeof *(queue))

/* For structs made of nothing but vectors. memcpy would not know how they are aligned, and may copy bytes. */
INLINE void copy_vectors(void *to, const void *from, size_t size) {
#pragma GCC unroll 32
    for (size_t field = 0; field < size / sizeof(vint); field++)
        ((vint *)to)[field] = ((const vint *)from)[field];
}

/* Copies one lane of every vector in a struct. */
INLINE void copy_lane(void *to, unsigned to_lane, const void *from, unsigned from_lane, size_t size) {
#pragma GCC unroll 16
    for (size_t field = 0; field < size / sizeof(vint); field++)
        ((vint *)to)[field][to_lane] = ((const vint *)from)[field][from_lane];
}
#endif
