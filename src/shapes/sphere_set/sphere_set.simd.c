/* The kernels of sphere sets. A leaf is one sphere. */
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

static unsigned intersect_item(const trace_context *ctx, int32_t link, ray *rays, hit_record *hits,
                               unsigned vectors) {
    int32_t item = (int32_t)target_of(link);
    return intersect_spheres(ctx, rays, hits, vectors, vrecord_from(ctx->accel->leaves + 4 * (size_t)item),
                             item, filter_of(ctx));
}

static unsigned intersect_anchored(const trace_context *ctx, int32_t link, ray *rays, hit_record *hits,
                                   unsigned vectors) {
    int32_t item = (int32_t)target_of(link);
    luar_sphere_data sphere = sphere_set_of(ctx->accel->body)->spheres[ctx->accel->order[item]];
    sphere.center = vec3_sub(sphere.center, ctx->accel->center);
    return intersect_anchored_sphere(ctx, rays, hits, vectors, sphere, item, filter_of(ctx));
}

INLINE vrecord spheres_of(const stream *s, const pair_vector *m) {
    return vfetch(s->ctx->accel->leaves, sizeof(float[4]), m->links >> SIZE_BITS);
}

static void intersect_pairs(const stream *s, pairs *at_leaves, pairs *kept) {
    int count = 0;
    for (int i = 0; i < at_leaves->count; i += LANES) {
        pair_vector m = load_pairs(s, at_leaves, i);
        push_pairs(kept, &count, m.numbers, m.links,
                   approach_sphere(&m.ray, ray_is_active(&m.ray), spheres_of(s, &m)).crosses);
    }
    kept->count = count;
    hit_record *hit = s->ctx->tracer->leaf_hits;
    for (int i = 0; i < count; i += LANES) {
        vmask rest = vfirst(count - i);
        while (vany(rest)) {
            pair_vector m = load_pairs(s, kept, i);
            ray r = m.ray;
            intersect_sphere(s->ctx, &r, hit, rest, spheres_of(s, &m), 0, m.links >> SIZE_BITS,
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
    .intersect_leaf = intersect_item,
    .intersect_pairs = intersect_pairs,
    .intersect_unbounded = intersect_anchored,
    .describe = describe,
};
