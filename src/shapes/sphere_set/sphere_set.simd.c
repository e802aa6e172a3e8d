/* The kernels of sphere sets. */
#include "shapes/sphere_set/sphere_set.h"
#include "shading/surface.h"
#include "trace/intersectors/sphere.h"
#include "trace/traversal/single_rays.h"

static unsigned unhidden_lanes(const trace_context *ctx, const probe *at, const vint *items, unsigned lanes) {
    const luar_accel *accel = ctx->accel;
    unsigned hidden = 0;
    FOR_EACH_BIT (lane, lanes) {
        luar_vec3 p = vec3_add(accel->center, vec3(at->point.x[lane], at->point.y[lane], at->point.z[lane]));
        hidden |= (unsigned)luar_sphere_set_hides(sphere_set_of(accel->body), accel->order[(*items)[lane]], p,
                                                  at->slack[lane])
                  << lane;
    }
    return lanes & ~hidden;
}

INLINE sphere_filter *filter_of(const trace_context *ctx) {
    return ctx->accel->is_merged ? unhidden_lanes : NULL;
}

static unsigned intersect_items(const trace_context *ctx, int32_t link, ray *rays, hit_record *hits,
                                unsigned vectors) {
    unsigned changed = 0;
    for (size_t item = target_of(link); item < target_of(link) + size_of(link); item++)
        changed |= intersect_spheres(ctx, rays, hits, vectors, vrecord_from(ctx->accel->leaves + 4 * item),
                                     (int32_t)item, filter_of(ctx));
    return changed;
}

static unsigned intersect_anchored(const trace_context *ctx, int32_t link, ray *rays, hit_record *hits,
                                   unsigned vectors) {
    int32_t item = (int32_t)target_of(link);
    luar_sphere_data sphere = sphere_at(sphere_set_of(ctx->accel->body), ctx->accel->order[item]);
    sphere.center = vec3_sub(sphere.center, ctx->accel->center);
    return intersect_anchored_sphere(ctx, rays, hits, vectors, sphere, item, filter_of(ctx));
}

INLINE vrecord spheres_of(const stream *s, vint links) {
    return vfetch(s->ctx->accel->leaves, sizeof(float[4]), (vint)((vuint)links >> SIZE_BITS));
}

/* Keeps a pair for each sphere of the leaf that its ray crosses. */
INLINE void cull_spheres(const stream *s, const pair_vector *m, pairs *kept, int *count) {
    vint links = m->links;
    for (vmask lanes = ray_is_active(&m->ray); vany(lanes);) {
        push_pairs(kept, count, m->numbers, links,
                   approach_sphere(&m->ray, lanes, spheres_of(s, links)).crosses);
        lanes &= vint_less(1, links & SIZE_MASK);
        links = vint_select(lanes, links + (1 << SIZE_BITS) - 1, links); /* the leaf without its first */
    }
}

static void intersect_pairs(const stream *s, pairs *at_leaves, pairs *kept) {
    int count = 0;
    for (int i = 0; i < at_leaves->count; i += LANES) {
        pair_vector m = load_pairs(s, at_leaves, i);
        cull_spheres(s, &m, kept, &count);
    }
    kept->count = count;
    hit_record *hit = s->ctx->tracer->leaf_hits;
    for (int i = 0; i < count; i += LANES) {
        vmask rest = vfirst(count - i);
        while (vany(rest)) {
            pair_vector m = load_pairs(s, kept, i);
            ray r = m.ray;
            intersect_sphere(s->ctx, &r, hit, rest, spheres_of(s, m.links), 0, m.links >> SIZE_BITS,
                             filter_of(s->ctx));
            rest = store_pairs(s, &m, &r, hit);
        }
    }
}

static unsigned contains(const luar_body *body, const probe *p, unsigned lanes) {
    unsigned inside = 0;
    FOR_EACH_BIT (lane, lanes)
        inside |=
            (unsigned)luar_sphere_set_contains(sphere_set_of(body->shape), exact_point_in(body, p, lane))
            << lane;
    return inside;
}

static void describe(const luar_instance *instance, surface *s, unsigned bits) {
    const luar_sphere_set *set = sphere_set_of(instance->accel.body);
    vmask lanes = vmask_of(bits);
    vint items = vint_gather(instance->accel.order, vint_select(lanes, s->at.element, 0));
    s->tint = v3_select(lanes, v3_from_record(vfetch(set->colors, sizeof *set->colors, items)), s->tint);
    s->tinted |= lanes;
}

const shape_kernels sphere_set_kernels = {
    .contains = contains,
    .intersect_leaf = intersect_items,
    .intersect_pairs = intersect_pairs,
    .has_sparse_leaves = true,
    .intersect_unbounded = intersect_anchored,
    .describe = describe,
};
