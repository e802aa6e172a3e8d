/* Intersects several vectors of rays with one leaf. An intersector is a long chain of dependent steps, so all
 * the vectors go through one stage of it before the next, which lets the processor overlap them. */
#include "trace/intersectors/leaf.h"

static unsigned intersect_quadrics(const trace_context *ctx, ray *rays, hit_record *hits, unsigned vectors,
                                   int32_t item) {
    const luar_primitive *primitive = &ctx->primitives[item];
    quadric_approach approaches[MAX_LEAF_VECTORS];
    unsigned crossing = 0;
    FOR_EACH_BIT (i, vectors) {
        approaches[i] = approach_quadric(&rays[i], ray_is_active(&rays[i]), &primitive->patch->quadric);
        crossing |= (unsigned)vany(approaches[i].crosses) << i;
    }
    FOR_EACH_BIT (i, crossing) cross_quadric(ctx, &rays[i], &hits[i], &approaches[i], primitive, item);
    return crossing;
}

static unsigned intersect_cylinders(const trace_context *ctx, ray *rays, hit_record *hits, unsigned vectors,
                                    int32_t item) {
    const luar_primitive *cylinder = &ctx->primitives[item];
    cylinder_approach approaches[MAX_LEAF_VECTORS];
    unsigned crossing = 0;
    FOR_EACH_BIT (i, vectors) {
        approaches[i] = approach_cylinder(&rays[i], ray_is_active(&rays[i]), cylinder);
        crossing |= (unsigned)vany(approaches[i].crosses) << i;
    }
    FOR_EACH_BIT (i, crossing) cross_cylinder(ctx, &rays[i], &hits[i], &approaches[i], cylinder, item);
    return crossing;
}

unsigned intersect_leaf(const trace_context *ctx, int32_t link, ray *rays, hit_record *hits,
                        unsigned vectors) {
    int32_t item = (int32_t)target_of(link);
    if (ctx->kernels) return ctx->kernels->intersect_leaf(ctx, link, rays, hits, vectors);
    const luar_primitive *primitive = &ctx->primitives[item];
    luar_primitive_kind kind = primitive_kind(primitive);
    if (kind == LUAR_SPHERE && primitive->flags & LUAR_ANCHORED) {
        luar_sphere_data exact = {vec3_sub(primitive->sphere->center, ctx->tracer->world->origin),
                                  primitive->sphere->radius};
        return intersect_anchored_sphere(ctx, rays, hits, vectors, exact, item, NULL);
    }
    if (kind == LUAR_SPHERE)
        return intersect_spheres(ctx, rays, hits, vectors, vrecord_from(primitive->center), item, NULL);
    if (kind == LUAR_TRIANGLE) return intersect_triangles(ctx, link, rays, hits, vectors);
    if (kind == LUAR_ANALYTIC)
        return kernels_by_kind[primitive->patch->analytic.kind]->intersect_leaf(ctx, link, rays, hits,
                                                                                vectors);
    if (kind == LUAR_QUADRIC) return intersect_quadrics(ctx, rays, hits, vectors, item);
    if (kind == LUAR_CYLINDER) return intersect_cylinders(ctx, rays, hits, vectors, item);
    if (kind == LUAR_BAND_NODE) return intersect_band_node(ctx, link, rays, hits, vectors);
    if (kind == LUAR_INSTANCE) {
        uint16_t listed[MAX_LEAF_VECTORS] = {0};
        int count = 0;
        FOR_EACH_BIT (i, vectors) listed[count++] = (uint16_t)i;
        intersect_instance(ctx, item, rays, hits, listed, count);
        return vectors;
    }
    unsigned changed = 0;
    FOR_EACH_BIT (i, vectors) {
        ray before = rays[i];
        intersect_primitive(ctx, &rays[i], &hits[i], ray_is_active(&rays[i]), item);
        changed |= (unsigned)vany(changes(&before, &rays[i])) << i;
    }
    return changed;
}
