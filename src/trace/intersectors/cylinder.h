/* Intersects a vector of rays with an open circular cylinder, reading only the primitive's own cache line. It
 * gains under 5% on scripts/bench/scaling, but 8 to 11% on the NFF scene `rings`, which has the smallest
 * margin of the Whitted benchmark. */
#ifndef LUAR_INTERSECTORS_CYLINDER_H
#define LUAR_INTERSECTORS_CYLINDER_H
#include "trace/intersectors/roots.h"

/* A ray's squared distance from a cylinder's axis, less the radius squared, in steps from where it is nearest
 * the centre. */
typedef struct cylinder_approach {
    v3 nearest;
    vfloat middle, a, half_b, discriminant;
    vmask crosses;
} cylinder_approach;

INLINE cylinder_approach approach_cylinder(const ray *r, vmask live, const luar_primitive *cylinder) {
    v3 to_center = v3_sub(v3_from(cylinder->center), r->origin), axis = v3_from(cylinder->axis);
    vfloat middle = v3_dot(to_center, r->direction);
    v3 nearest = v3_sub(v3_scale(r->direction, middle), to_center), across = v3_cross(r->direction, axis);
    vfloat a = v3_dot(across, across), half_b = v3_dot(v3_cross(nearest, axis), across),
           aside = v3_dot(nearest, across);
    vfloat discriminant = cylinder->cylinder_radius * cylinder->cylinder_radius * a - aside * aside,
           slope = half_b - a * middle;
    return (cylinder_approach){
        nearest, middle,       a,
        half_b,  discriminant, live & vgreater(discriminant, vmax(slope * vabs(slope), 0))};
}

INLINE void cross_cylinder(const trace_context *ctx, ray *r, hit_record *hit, const cylinder_approach *by,
                           const luar_primitive *cylinder, int32_t item) {
    v3 axis = v3_from(cylinder->axis);
    vfloat root = vsqrt(by->discriminant), scale = 1 / by->a,
           reach = wide(magnitude_of(cylinder->center) + cylinder->radius);
    vfloat height = v3_dot(by->nearest, axis), climb = v3_dot(r->direction, axis);
    vfloat half_length =
        sqrtf(cylinder->radius * cylinder->radius - cylinder->cylinder_radius * cylinder->cylinder_radius) +
        0.5F * hit_margin(r, vabs(by->middle), reach);
    roots left =
        roots_of(r, by->crosses, by->middle, (-by->half_b - root) * scale, (root - by->half_b) * scale);
    left.near &= vless_equal(vabs(height + climb * left.near_step), half_length);
    left.far &= vless_equal(vabs(height + climb * left.far_step), half_length);
    while (vany(left.near | left.far)) {
        vfloat step = next_root(&left), t = by->middle + step;
        vmask lanes = accept(ctx, r, left.near | left.far, t, item);
        if (!ctx->shadows)
            record(hit, lanes, t,
                   v3_along(v3_along(by->nearest, r->direction, step), axis, -(height + climb * step)),
                   reach);
        left = roots_after(r, &left, lanes);
    }
}
#endif
