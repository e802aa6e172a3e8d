/* The uncommon cases of ray-sphere intersection, which read the spheres' doubles. */
#include "geometry/sphere_set.h"
#include "trace/intersectors/leaf.h"

unsigned unhidden_lanes(const trace_context *ctx, const probe *at, const vint *items, unsigned lanes) {
    const luar_sphere_set *sphere_set = ctx->owner->instance->sphere_set;
    unsigned hidden = 0;
    FOR_EACH_BIT (lane, lanes) {
        luar_vec3 p =
            vec3_add(sphere_set->center, vec3(at->point.x[lane], at->point.y[lane], at->point.z[lane]));
        hidden |= (unsigned)luar_sphere_set_hides(ctx->accel->merged, sphere_set->bvh.order[(*items)[lane]],
                                                  p, at->slack[lane])
                  << lane;
    }
    return lanes & ~hidden;
}

/* Measured from the origin of the context's coordinates. */
static luar_sphere_data exact_sphere(const trace_context *ctx, int32_t item) {
    const luar_sphere_set *sphere_set = ctx->owner ? ctx->owner->instance->sphere_set : NULL;
    luar_sphere_data sphere =
        sphere_set ? sphere_set->spheres[sphere_set->bvh.order[item]] : *ctx->primitives[item].sphere;
    sphere.center = vec3_sub(sphere.center, sphere_set ? sphere_set->center : ctx->tracer->world->origin);
    return sphere;
}

/* Solves p . (p - 2 center) + power = 0, from where the ray is nearest to the origin. The large terms have
 * cancelled within `power`, in doubles. */
unsigned intersect_anchored_sphere(const trace_context *ctx, int32_t link, ray *rays, hit_record *hits,
                                   unsigned vectors) {
    int32_t item = (int32_t)target_of(link);
    luar_sphere_data sphere = exact_sphere(ctx, item);
    v3 center = v3_of_vec3(sphere.center);
    float power = (float)(vec3_dot(sphere.center, sphere.center) - sphere.radius * sphere.radius);
    unsigned crossing = 0;
    FOR_EACH_BIT (i, vectors) {
        ray *r = &rays[i];
        vfloat middle = -v3_dot(r->origin, r->direction);
        v3 nearest = v3_along(r->origin, r->direction, middle), outward = v3_sub(nearest, center);
        vfloat half_b = v3_dot(outward, r->direction),
               value = v3_dot(nearest, v3_sub(outward, center)) + power;
        vfloat discriminant = half_b * half_b - value;
        vmask crosses = ray_is_active(r) & vgreater(discriminant, 0);
        if (!vany(crosses)) continue;
        vfloat one = -(half_b + vcopysign(vsqrt(discriminant), half_b)), other = value / one;
        roots left = roots_of(r, crosses, middle, vmin(one, other), vmax(one, other));
        crossing |= (unsigned)vany(left.near | left.far) << i;
        cross_sphere(ctx, r, &hits[i], left, middle, outward, wide(0), item, wide_int(item));
    }
    return crossing;
}
