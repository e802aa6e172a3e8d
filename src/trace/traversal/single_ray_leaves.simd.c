/* The leaves of single-ray traversal. A body intersects them in its own way. Among primitives, a quick test
 * culls most misses, and the rays that are left visit each primitive together. */
#include "trace/traversal/single_rays.h"

/* If the first lane's primitive is of a kind that can take a different one in each lane, lets it. Returns the
 * lanes that are done. */
INLINE vmask visit_by_lane(const stream *s, const int32_t *rays, vint links, vmask lanes) {
    vint items = links >> SIZE_BITS;
    const luar_primitive *primitive = &s->ctx->primitives[items[first_lane(lanes)]];
    if (primitive_kind(primitive) != LUAR_ANALYTIC) return no_lanes();
    const shape_kernels *kernels = kernels_by_kind[primitive->patch->analytic.kind];
    if (!kernels->intersect_lanes) return no_lanes();
    uint32_t numbers[LANES];
    vint_store(numbers, vint_load(rays) & NUMBER_MASK);
    return vmask_of(kernels->intersect_lanes(s, numbers, &items, vbits(lanes)));
}

static void visit_primitives(const stream *s, const pairs *kept, int first) {
    vint links = vint_load(&kept->links[first]);
    vmask rest = vfirst(kept->count - first);
    for (rest &= ~visit_by_lane(s, &kept->rays[first], links, rest); vany(rest);) {
        int32_t link = 0;
        vmask alike = take_matching_lanes(&rest, links, &link);
        uint32_t list[LANES];
        vint_store(list, (vint)vpack(vload(&kept->rays[first]), alike) & NUMBER_MASK);
        visit_leaf(s, link, list, vcount(alike));
    }
}

static void intersect_primitive_pairs(const stream *s, pairs *at_leaves, pairs *kept) {
    const luar_primitive *primitives = s->ctx->primitives;
    int count = 0;
    for (int i = 0; i < at_leaves->count; i += LANES) {
        pair_vector m = load_pairs(s, at_leaves, i);
        vint items = m.links >> SIZE_BITS;
        push_pairs(kept, &count, m.numbers, m.links,
                   may_hit_bounds(&m.ray, vfetch(primitives->center, sizeof *primitives, items),
                                  vfetch(primitives->axis, sizeof *primitives, items)));
    }
    kept->count = count;
    for (int i = 0; i < count; i++) prefetch_link(s->ctx, kept->links[i]);
    for (int i = 0; i < count; i += LANES) visit_primitives(s, kept, i);
}

void intersect_single_ray_leaves(const stream *s) {
    const shape_kernels *kernels = s->ctx->kernels;
    pairs *at_leaves = &s->memory->at_leaves;
    if (kernels) prefetch_pairs(s->ctx, at_leaves, 0);
    (kernels ? kernels->intersect_pairs : intersect_primitive_pairs)(s, at_leaves, &s->memory->kept);
    at_leaves->count = 0;
}
