/* The leaves of single-ray traversal. A body intersects them in its own way. Among primitives, a quick test
 * culls most misses, and the rays that are left visit each primitive together. */
#include "trace/traversal/single_rays.h"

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
