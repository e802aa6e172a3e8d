/* The leaves of single-ray traversal. A quick test culls most misses. Each pair that is left is intersected
 * with a triangle or a sphere in its own lane, or with a primitive together with the other rays that reached
 * it. */
#include "trace/intersectors/leaf.h"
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

INLINE vmask may_hit(const trace_context *ctx, const pair_vector *m) {
    vint items = m->links >> SIZE_BITS;
    if (ctx->accel->kind == LUAR_ACCEL_SPHERES)
        return approach_sphere(&m->ray, ray_is_active(&m->ray),
                               vfetch(ctx->accel->leaves, sizeof(float[4]), items))
            .crosses;
    return may_hit_bounds(&m->ray, vfetch(ctx->primitives->center, sizeof *ctx->primitives, items),
                          vfetch(ctx->primitives->axis, sizeof *ctx->primitives, items));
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

/* A ray may be in several lanes. Where another of them has changed it first, a lane must try again. */
static void intersect_elements(const stream *s, const pairs *kept, int first) {
    const trace_context *ctx = s->ctx;
    hit_record *hit = ctx->tracer->leaf_hits;
    vmask rest = vfirst(kept->count - first);
    vint places = vint_select(rest, vint_load(&kept->rays[first]) >> PLACE_SHIFT, 0);
    while (vany(rest)) {
        pair_vector m = load_pairs(s, kept, first);
        ray r = m.ray;
        if (ctx->accel->kind == LUAR_ACCEL_SPHERES)
            intersect_sphere(ctx, &r, hit, rest,
                             vfetch(ctx->accel->leaves, sizeof(float[4]), m.links >> SIZE_BITS), 0,
                             m.links >> SIZE_BITS);
        else
            intersect_lane_triangles(ctx, &r, hit, rest, m.links, places);
        unsigned again = 0;
        FOR_EACH_BIT (lane, vbits(changes(&m.ray, &r))) {
            const ray_record *now = &s->memory->records[m.numbers[lane]];
            if (now->t_max == m.ray.t_max[lane] && now->primitive == m.ray.primitive[lane])
                store_lane(s, (uint32_t)m.numbers[lane], &r, hit, lane, ctx->accel->needs_barycentrics);
            else
                again |= 1U << lane;
        }
        rest = vmask_of(again);
    }
}

static void visit_primitives(const stream *s, const pairs *kept, int first) {
    vint links = vint_load(&kept->links[first]);
    for (vmask rest = vfirst(kept->count - first); vany(rest);) {
        int32_t link = 0;
        vmask alike = take_matching_lanes(&rest, links, &link);
        uint32_t list[LANES];
        vint_store(list, (vint)vpack(vload(&kept->rays[first]), alike) & NUMBER_MASK);
        visit_leaf(s, link, list, vcount(alike));
    }
}

void intersect_single_ray_leaves(const stream *s) {
    const trace_context *ctx = s->ctx;
    pairs *leaves = &s->memory->at_leaves, *kept = &s->memory->kept;
    bool has_primitives = ctx->accel->kind == LUAR_ACCEL_PRIMITIVES;
    if (!has_primitives) prefetch_pairs(ctx, leaves, 0);
    int count = 0;
    for (int i = 0; i < leaves->count; i += LANES) {
        pair_vector m = load_pairs(s, leaves, i);
        if (ctx->accel->kind == LUAR_ACCEL_TRIANGLES)
            cull_triangles(ctx, &m, kept, &count);
        else
            push_pairs(kept, &count, m.numbers, m.links, may_hit(ctx, &m));
    }
    leaves->count = 0;
    kept->count = count;
    for (int i = 0; has_primitives && i < count; i++) prefetch_link(ctx, kept->links[i]);
    for (int i = 0; i < count; i += LANES)
        (has_primitives ? visit_primitives : intersect_elements)(s, kept, i);
}
