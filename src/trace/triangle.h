/* Watertight triangles. Each corner is projected along the ray, to the same place whichever triangle it is
 * part of, and the sign of each edge's area is exact. So no ray slips between neighbours. After Woop, Benthin
 * and Wald, "Watertight Ray/Triangle Intersection" (2013), with two axes in place of their shear. */
#ifndef LUAR_TRIANGLE_H
#define LUAR_TRIANGLE_H
#include "trace/accept.h"

/* Two axes across a ray. */
typedef struct sights {
    v3 origin, x, y;
} sights;

INLINE sights sights_of(v3 origin, v3 d) {
    v3 x = v3_select(vgreater(vabs(d.x), vabs(d.z)), v3_of(-d.y, d.x, 0), v3_of(0, -d.z, d.y));
    return (sights){origin, x, v3_cross(d, x)};
}

/* Keeps a product from being fused into the subtraction that follows, which would favour one side. */
INLINE vfloat rounded(vfloat product) {
#ifdef __x86_64__
    __asm__("" : "+v"(product));
#else
    __asm__("" : "+w"(product));
#endif
    return product;
}

/* Sets the weights of the three corners, not yet divided by their sum. */
INLINE vmask pierces(const sights *s, v3 a, v3 b, v3 c, v3 *weights) {
    a = v3_sub(a, s->origin);
    b = v3_sub(b, s->origin);
    c = v3_sub(c, s->origin);
    vfloat ax = v3_dot(a, s->x), bx = v3_dot(b, s->x), cx = v3_dot(c, s->x);
    vfloat ay = v3_dot(a, s->y), by = v3_dot(b, s->y), cy = v3_dot(c, s->y);
    v3 w = v3_of(rounded(bx * cy) - rounded(by * cx), rounded(cx * ay) - rounded(cy * ax),
                 rounded(ax * by) - rounded(ay * bx));
    *weights = w;
    /* One or the other, not both: all zeros is a triangle seen edge on. */
    return vgreater_equal(vmin(w.x, vmin(w.y, w.z)), 0) ^ vless_equal(v3_largest(w), 0);
}

/* A triangle's nine floats lie `step` apart. */
INLINE v3 corner_of(const float *corners, size_t step, size_t corner) {
    return v3_of(corners[3 * corner * step], corners[(3 * corner + 1) * step],
                 corners[(3 * corner + 2) * step]);
}

/* Finds the distance for lanes that pierce a triangle, and offers the hits. */
INLINE void settle_triangle(const walk *w, ray *r, contact *c, vmask lanes, const float *corners, size_t step,
                            int32_t item, v3 weights) {
    /* In doubles, or a sliver's plane would lean. */
    luar_vec3 p[3];
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++)
        p[i] = vec3(corners[3 * i * step], corners[(3 * i + 1) * step], corners[(3 * i + 2) * step]);
    luar_vec3 n = vec3_cross(vec3_sub(p[1], p[0]), vec3_sub(p[2], p[0]));
    n = vec3_scale(n, 1 / (fabs(n.x) + fabs(n.y) + fabs(n.z)));
    v3 normal = v3_of((float)n.x, (float)n.y, (float)n.z);
    vfloat t = v3_dot(normal, v3_sub(corner_of(corners, step, 0), r->origin)) / v3_dot(normal, r->direction);
    lanes &= within_reach(r, t);
    if (!vany(lanes)) return;
    lanes = accept(w, r, lanes, t, item);
    if (!vany(lanes)) return;
    /* Only error along the normal matters, so a vast level floor is as sharp as a small one. */
    record(c, lanes, t, normal, wide((float)(fabs(n.x * p[0].x) + fabs(n.y * p[0].y) + fabs(n.z * p[0].z))));
    vfloat share = 1 / (weights.x + weights.y + weights.z);
    record_weights(c, lanes, weights.y * share, weights.z * share);
}

/* All the edge tests come first, with no branch between them to guess wrong. */
INLINE void hit_triangles(const walk *w, ray *r, contact *c, vmask live, const float *corners, size_t count,
                          int32_t first) {
    sights s = sights_of(r->origin, r->direction);
    v3 weights[LUAR_BVH_MAX_LEAF];
    vmask lanes[LUAR_BVH_MAX_LEAF];
    unsigned pierced = 0;
    for (size_t i = 0; i < count; i++) {
        lanes[i] = live & pierces(&s, corner_of(corners + i, count, 0), corner_of(corners + i, count, 1),
                                  corner_of(corners + i, count, 2), &weights[i]);
        pierced |= (unsigned)vany(lanes[i]) << i;
    }
    FOR_EACH_BIT (i, pierced)
        settle_triangle(w, r, c, lanes[i], corners + i, count, first + (int32_t)i, weights[i]);
}
#endif
