/* Intersects a sphere that is so large that it serves as ground. */
#include "trace/intersectors/sphere.h"

/* Solves p . (p - 2 center) + power = 0, from where the ray is nearest to the origin. The large terms have
 * cancelled within `power`, in doubles. */
unsigned intersect_anchored_sphere(const trace_context *ctx, ray *rays, hit_record *hits, unsigned vectors,
                                   luar_sphere_data sphere, int32_t item, sphere_filter *filter) {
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
        cross_sphere(ctx, r, &hits[i], left, middle, outward, wide(0), item, wide_int(item), filter);
    }
    return crossing;
}
