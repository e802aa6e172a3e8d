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

static unsigned intersect_spheres(const trace_context *ctx, ray *rays, hit_record *hits, unsigned vectors,
                                  int32_t item) {
    vrecord sphere = sphere_of(ctx, item);
    unsigned crossing = 0;
    FOR_EACH_BIT (i, vectors)
        crossing |= (unsigned)vany(approach_sphere(&rays[i], ray_is_active(&rays[i]), sphere).crosses) << i;
    FOR_EACH_BIT (i, crossing)
        intersect_sphere(ctx, &rays[i], &hits[i], ray_is_active(&rays[i]), sphere, item, wide_int(item));
    return crossing;
}

unsigned intersect_leaf(const trace_context *ctx, int32_t link, ray *rays, hit_record *hits,
                        unsigned vectors) {
    int32_t item = (int32_t)target_of(link);
    luar_primitive_kind kind = leaf_kind(ctx, item);
    if (kind == LUAR_TRIANGLE) return intersect_triangles(ctx, link, rays, hits, vectors);
    if (kind == LUAR_SPHERE && !ctx->owner && ctx->primitives[item].flags & LUAR_ANCHORED)
        return intersect_anchored_sphere(ctx, link, rays, hits, vectors);
    if (kind == LUAR_SPHERE) return intersect_spheres(ctx, rays, hits, vectors, item);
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
