/* Watertight triangles. Each corner is projected along the ray, to the same place whichever triangle it is
 * part of, and the sign of each edge's area is exact. So no ray slips between neighbours. After Woop, Benthin
 * and Wald, "Watertight Ray/Triangle Intersection" (2013). */
#ifndef LUAR_INTERSECTORS_TRIANGLE_H
#define LUAR_INTERSECTORS_TRIANGLE_H
#include "trace/accept.h"

/* Permutes the axes, so that the ray's dominant one comes last. */
INLINE v3 permuted(v3 p, vint first_axis) {
    vmask once = vint_equal(first_axis, 1), twice = vint_equal(first_axis, 2);
    return v3_select(once, v3_of(p.y, p.z, p.x), v3_select(twice, v3_of(p.z, p.x, p.y), p));
}

/* A shear that makes a ray the z axis. */
typedef struct ray_shear {
    vfloat slope_x, slope_y, x, y;
    vint first_axis;
} ray_shear;

INLINE ray_shear shear_of(v3 origin, v3 direction) {
    v3 size = v3_abs(direction);
    vint first_axis =
        vint_select(vgreater(size.x, vmax(size.y, size.z)), 1, vint_select(vgreater(size.y, size.z), 2, 0));
    v3 o = permuted(origin, first_axis), d = permuted(direction, first_axis);
    vfloat slope_x = -d.x / d.z, slope_y = -d.y / d.z;
    return (ray_shear){slope_x, slope_y, vfma(o.z, slope_x, o.x), vfma(o.z, slope_y, o.y), first_axis};
}

typedef struct triangle {
    v3 corners[3];
} triangle;

INLINE triangle permuted_triangle(const triangle *t, vint first_axis) {
    return (triangle){{permuted(t->corners[0], first_axis), permuted(t->corners[1], first_axis),
                       permuted(t->corners[2], first_axis)}};
}

/* A product that was fused into the subtraction would favour one side of the edge. */
INLINE vfloat edge_function(const vfloat x[3], const vfloat y[3], int from, int to) {
    return unfused_product(x[from], y[to]) - unfused_product(y[from], x[to]);
}

/* The barycentric coordinates of the ray in a permuted triangle, not yet divided by their sum. */
INLINE v3 barycentrics_of(const ray_shear *s, const triangle *t) {
    vfloat x[3], y[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        x[i] = vfma(t->corners[i].z, s->slope_x, t->corners[i].x) - s->x;
        y[i] = vfma(t->corners[i].z, s->slope_y, t->corners[i].y) - s->y;
    }
    return v3_of(edge_function(x, y, 1, 2), edge_function(x, y, 2, 0), edge_function(x, y, 0, 1));
}

INLINE vmask pierces(const ray_shear *s, const triangle *t) {
    v3 b = barycentrics_of(s, t);
    /* They must not differ in sign, nor all be zero, as for a triangle seen edge on. */
    return vless(vmin(b.x, vmin(b.y, b.z)), 0) ^ vgreater(v3_largest(b), 0);
}

/* A leaf has nine rows of `size` floats. Reading them in another order permutes the axes for free. */
typedef struct leaf_rows {
    const float *axes[3];
    size_t corner_step;
} leaf_rows;

INLINE leaf_rows rows_of(const float *corners, size_t size, int first_axis) {
    static const uint8_t cycle[5] = {0, 1, 2, 0, 1};
    const uint8_t *axes = &cycle[first_axis];
    return (leaf_rows){{corners + axes[0] * size, corners + axes[1] * size, corners + axes[2] * size},
                       3 * size};
}

INLINE triangle one_triangle(const leaf_rows *rows, size_t place) {
    triangle t;
#pragma GCC unroll 9
    for (size_t i = 0; i < 9; i++)
        t.corners[i / 3].axis[i % 3] = wide(rows->axes[i % 3][i / 3 * rows->corner_step + place]);
    return t;
}

/* Those of a leaf from `first` on and, where lanes are left, of another. */
INLINE triangle each_triangle(const leaf_rows *a, const leaf_rows *b, size_t first) {
    triangle t;
#pragma GCC unroll 9
    for (size_t i = 0; i < 9; i++)
        t.corners[i / 3].axis[i % 3] = vload_eights(&a->axes[i % 3][i / 3 * a->corner_step + first],
                                                    &b->axes[i % 3][i / 3 * b->corner_step + first]);
    return t;
}

/* Its parts add up to 1. */
INLINE v3 normal_of(const triangle *t) {
    v3 u = v3_sub(t->corners[1], t->corners[0]), v = v3_sub(t->corners[2], t->corners[0]);
    /* An ordinary cross product would give a thin triangle an inaccurate normal. */
    v3 n = v3_of(vdifference_of_products(u.y, v.z, u.z, v.y), vdifference_of_products(u.z, v.x, u.x, v.z),
                 vdifference_of_products(u.x, v.y, u.y, v.x));
    return v3_scale(n, 1 / (vabs(n.x) + vabs(n.y) + vabs(n.z)));
}

/* Finds the distance for lanes that pierce a triangle, and offers the hits. Returns the lanes that took
 * them. */
INLINE vmask offer_triangle_hits(const trace_context *ctx, ray *r, hit_record *hit, vmask lanes, v3 normal,
                                 v3 corner, int32_t first, vint items) {
    vfloat facing = v3_dot(normal, r->direction), t = v3_dot(normal, v3_sub(corner, r->origin)) / facing;
    lanes &= in_ray_range(r, t);
    if (!vany(lanes)) return lanes;
    if (ctx->clip) {
        triangle_hit found = {r->origin, v3_along(r->origin, r->direction, t), normal, corner};
        lanes = vmask_of(clip_triangle_hits(ctx, &found, vbits(lanes)));
    }
    vfloat rank =
        ctx->shadows ? t : ranked_distance(ctx->kernels ? ctx->owner : &ctx->primitives[first], r, t, facing);
    vmask taken = accept_unclipped(ctx, r, lanes & vless(rank, r->t_max), rank, first, items);
    if (ctx->shadows) return lanes;
    /* Only error along the normal matters, so a vast level floor is as sharp as a small one. */
    record(hit, taken, t, normal, v3_dot(v3_abs(normal), v3_abs(corner)));
    return taken;
}

INLINE void record_barycentrics(hit_record *hit, vmask lanes, const ray_shear *s, const triangle *t) {
    triangle seen = permuted_triangle(t, s->first_axis);
    v3 weights = barycentrics_of(s, &seen);
    vfloat share = 1 / (weights.x + weights.y + weights.z);
    record_uv(hit, lanes, weights.y * share, weights.z * share);
}
#endif
