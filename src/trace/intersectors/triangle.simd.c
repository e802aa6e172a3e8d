/* Vectors of rays against a leaf of triangles. Each lane first notes those that it pierces; then all lanes
 * find their distances at once, each to a triangle of its own. */
#include "trace/intersectors/triangle.h"

typedef struct leaf {
    const float *corners;
    size_t size;
    int32_t first;
    alignas(32) float normals[3][LUAR_BVH_MAX_LEAF + LANES];
} leaf;

/* A bit in each lane for each triangle. */
INLINE vint pierced_by(const ray_shear *s, const leaf_rows *rows, size_t size, bool is_permuted) {
    vint pierced = {0};
    for (size_t i = 0; i < size; i++) {
        triangle t = one_triangle(rows, i);
        if (!is_permuted) t = permuted_triangle(&t, s->first_axis);
        pierced = vint_select(pierces(s, &t), pierced | 1 << i, pierced);
    }
    return pierced;
}

INLINE vint pierce_leaf(const leaf *l, const ray_shear *s, vmask live) {
    int first_axis =
        vany(live & vint_equal(s->first_axis, 1)) + 2 * vany(live & vint_equal(s->first_axis, 2));
    bool permute_alike = !vany(live & ~vint_equal(s->first_axis, first_axis));
    leaf_rows rows = rows_of(l->corners, l->size, permute_alike ? first_axis : 0);
    return vint_select(
        live, permute_alike ? pierced_by(s, &rows, l->size, true) : pierced_by(s, &rows, l->size, false), 0);
}

INLINE void find_normals(leaf *l) {
    leaf_rows rows = rows_of(l->corners, l->size, 0);
    for (size_t first = 0; first < l->size; first += LANES) {
        triangle t = each_triangle(&rows, &rows, first);
        v3 normal = normal_of(&t);
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) vstore(&l->normals[i][first], normal.axis[i]);
    }
}

INLINE v3 pick_corners(const float *x, size_t step, vint places) {
    return v3_of(vpick_of_eight(x, places), vpick_of_eight(x + step, places),
                 vpick_of_eight(x + 2 * step, places));
}

/* Offers each lane the last triangle that it pierces. */
INLINE vmask offer_next_hit(const trace_context *ctx, const leaf *l, const ray_shear *s, ray *r,
                            hit_record *hit, vint *pierced) {
    vmask lanes = vint_less(0, *pierced);
    vint highest = (vint)vto_float(*pierced | 1) & 0x7F800000, places = (highest >> 23) - 127;
    *pierced &= ~vtruncate((vfloat)highest);
    v3 normal = pick_corners(l->normals[0], sizeof l->normals[0] / sizeof(float), places);
    lanes = offer_triangle_hits(ctx, r, hit, lanes, normal, pick_corners(l->corners, l->size, places),
                                l->first, l->first + places);
    if (ctx->shadows || !ctx->accel->needs_barycentrics || !vany(lanes)) return lanes;
    triangle t;
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) t.corners[i] = pick_corners(l->corners + 3 * i * l->size, l->size, places);
    record_barycentrics(hit, lanes, s, &t);
    return lanes;
}

unsigned intersect_triangles(const trace_context *ctx, int32_t link, ray *rays, hit_record *hits,
                             unsigned vectors) {
    leaf l;
    l.first = (int32_t)target_of(link);
    l.size = size_of(link);
    l.corners =
        ctx->kernels ? ctx->accel->leaves + 9 * (size_t)l.first : ctx->primitives[l.first].triangle->corners;
    ray_shear each[MAX_LEAF_VECTORS];
    vint pierced[MAX_LEAF_VECTORS];
    unsigned piercing = 0, changed = 0;
    FOR_EACH_BIT (i, vectors) each[i] = shear_of(rays[i].origin, rays[i].direction);
    FOR_EACH_BIT (i, vectors) {
        pierced[i] = pierce_leaf(&l, &each[i], ray_is_active(&rays[i]));
        piercing |= (unsigned)vany(vint_less(0, pierced[i])) << i;
    }
    if (piercing) find_normals(&l);
    while (piercing) {
        FOR_EACH_BIT (i, piercing) {
            changed |= (unsigned)vany(offer_next_hit(ctx, &l, &each[i], &rays[i], &hits[i], &pierced[i]))
                       << i;
            piercing ^= (unsigned)!vany(vint_less(0, pierced[i])) << i;
        }
    }
    return changed;
}
