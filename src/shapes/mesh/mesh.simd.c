/* The kernels of meshes. Packets and streams share the triangle intersector with the world's loose
 * triangles. */
#include "shapes/mesh/mesh.h"
#include "shapes/mesh/attributes.h"
#include "trace/intersectors/triangle.h"
#include "trace/traversal/single_rays.h"

/* Once a triangle is known, its place in the leaf replaces the distance above the ray's number. */
enum { PLACE_SHIFT = __builtin_ctz(WAVE) };

INLINE leaf_rows permuted_rows(const trace_context *ctx, int32_t link, int first_axis) {
    return rows_of(ctx->accel->leaves + 9 * (size_t)target_of(link), size_of(link), first_axis);
}

INLINE void cull_triangles(const trace_context *ctx, const pair_vector *m, pairs *kept, int *count) {
    ray_shear each = shear_of(m->ray.origin, m->ray.direction);
    vint sizes = vint_select(ray_is_active(&m->ray), m->links & SIZE_MASK, 0);
    int32_t links[LANES], axes[LANES];
    vint_store(links, m->links);
    vint_store(axes, each.first_axis);
    for (int slot = 0; slot < SLOTS; slot += LANES) {
        leaf_rows a = permuted_rows(ctx, links[first_pair(slot)], axes[first_pair(slot)]);
        leaf_rows b = permuted_rows(ctx, links[last_pair(slot)], axes[last_pair(slot)]);
        triangle t = each_triangle(&a, &b, (size_t)slot % 8);
        ray_shear across = {.slope_x = spread(each.slope_x, slot),
                            .slope_y = spread(each.slope_y, slot),
                            .x = spread(each.x, slot),
                            .y = spread(each.y, slot)};
        vint places = (vlane_numbers() + slot) & 7;
        push_pairs(kept, count, spread_int(m->numbers, slot) | places << PLACE_SHIFT,
                   spread_int(m->links, slot),
                   vint_less(places, spread_int(sizes, slot)) & pierces(&across, &t));
    }
}

INLINE void intersect_lane_triangles(const trace_context *ctx, ray *r, hit_record *hit, vmask lanes,
                                     vint links, vint places) {
    vint firsts = links >> SIZE_BITS, at = 9 * firsts + places;
    triangle t;
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++, at += links & SIZE_MASK)
        t.corners[i / 3].axis[i % 3] = vgather(ctx->accel->leaves, at);
    vmask taken = offer_triangle_hits(ctx, r, hit, lanes, normal_of(&t), t.corners[0], 0, firsts + places);
    if (ctx->shadows || !ctx->accel->needs_barycentrics) return;
    ray_shear across = shear_of(r->origin, r->direction);
    record_barycentrics(hit, taken, &across, &t);
}

/* Finds the triangles that each ray pierces, and then their distances, with a triangle in each lane. */
static void intersect_pairs(const stream *s, pairs *at_leaves, pairs *kept) {
    int count = 0;
    for (int i = 0; i < at_leaves->count; i += LANES) {
        pair_vector m = load_pairs(s, at_leaves, i);
        cull_triangles(s->ctx, &m, kept, &count);
    }
    kept->count = count;
    hit_record *hit = s->ctx->tracer->leaf_hits;
    for (int i = 0; i < count; i += LANES) {
        vmask rest = vfirst(count - i);
        vint places = vint_select(rest, vint_load(&kept->rays[i]) >> PLACE_SHIFT, 0);
        while (vany(rest)) {
            pair_vector m = load_pairs(s, kept, i);
            ray r = m.ray;
            intersect_lane_triangles(s->ctx, &r, hit, rest, m.links, places);
            rest = store_pairs(s, &m, &r, hit);
        }
    }
}

static unsigned contains(const luar_body *body, const probe *p, unsigned lanes) {
    unsigned inside = 0;
    FOR_EACH_BIT (lane, lanes)
        inside |= (unsigned)luar_mesh_contains(mesh_of(body->shape), exact_point_in(body, p, lane)) << lane;
    return inside;
}

const shape_kernels mesh_kernels = {
    .contains = contains,
    .intersect_leaf = intersect_triangles,
    .intersect_pairs = intersect_pairs,
    .describe = describe_triangles,
};
