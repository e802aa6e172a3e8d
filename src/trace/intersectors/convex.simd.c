/* Boxes and closed cones as single primitives, for scenes of many faces. They are convex, so a ray is inside
 * one over a single interval.
 *
 * Against one primitive a face, `bricks` in scripts/bench/scaling renders 1.8 to 2.7 times as fast, in as
 * little as a seventh of the memory. The cones of `hair` gain up to 1.1 times, in as little as half. */
#include "trace/intersectors/leaf.h"

/* A ray in the primitive's unit space, from its closest approach to the centre there. */
typedef struct line {
    v3 middle, direction;
} line;

/* Where the ray enters and leaves, as steps from the middle, with the outward normals in unit space. */
typedef struct span {
    vfloat near, far;
    v3 near_normal, far_normal;
} span;

INLINE vfloat never_zero(vfloat x) { return x + vcopysign(wide(1e-20F), x); }

INLINE span slab(const line *l, int axis) {
    vfloat inverse_direction = 1 / never_zero(l->direction.axis[axis]),
           ahead = vcopysign(wide(1), inverse_direction);
    span between = {(-ahead - l->middle.axis[axis]) * inverse_direction,
                    (ahead - l->middle.axis[axis]) * inverse_direction, v3_all(0), v3_all(0)};
    between.near_normal.axis[axis] = -ahead;
    between.far_normal.axis[axis] = ahead;
    return between;
}

INLINE v3 cone_normal(const line *l, float taper, vfloat step) {
    v3 q = v3_along(l->middle, l->direction, step);
    return v3_of(q.x, -taper * vmax(1 + taper * q.y, LUAR_ROUNDING), q.z); /* even the apex has one */
}

INLINE span cone(const line *l, float taper) {
    v3 q = l->middle, d = l->direction;
    vfloat radius = 1 + taper * q.y, growth = taper * d.y;
    vfloat a = never_zero(d.x * d.x + d.z * d.z - growth * growth);
    vfloat half_b = q.x * d.x + q.z * d.z - radius * growth, value = q.x * q.x + q.z * q.z - radius * radius;
    vfloat discriminant = half_b * half_b - a * value;
    vfloat k = never_zero(-(half_b + vcopysign(vsqrt(vmax(discriminant, 0)), half_b)));
    vfloat low = vmin(k / a, value / k), high = vmax(k / a, value / k);
    /* A ray steeper than the side crosses it once, and is inside from there towards the wide end. */
    vmask steep = vless(a, 0), widens = vgreater(growth, 0);
    vfloat near = vselect(steep, vselect(widens, high, -INFINITY), low);
    vfloat far = vselect(steep, vselect(widens, INFINITY, low), high);
    near = vselect(steep | vgreater(discriminant, 0), near, INFINITY);
    return (span){near, far, cone_normal(l, taper, near), cone_normal(l, taper, far)};
}

INLINE span overlap(span a, span b) {
    return (span){vmax(a.near, b.near), vmin(a.far, b.far),
                  v3_select(vgreater(b.near, a.near), b.near_normal, a.near_normal),
                  v3_select(vless(b.far, a.far), b.far_normal, a.far_normal)};
}

INLINE v3 to_unit(const luar_convex *convex, v3 d) {
    return into_frame(
        &(v3_frame){v3_from(convex->to_unit[0]), v3_from(convex->to_unit[1]), v3_from(convex->to_unit[2])},
        d);
}

INLINE v3 normal_from_unit(const luar_convex *convex, v3 n) {
    return v3_unit(out_of_frame(
        &(v3_frame){v3_from(convex->to_unit[0]), v3_from(convex->to_unit[1]), v3_from(convex->to_unit[2])},
        n));
}

void intersect_convex(const trace_context *ctx, ray *r, hit_record *hit, unsigned live_bits, int32_t item) {
    const luar_primitive *primitive = &ctx->primitives[item];
    const luar_convex *convex = primitive->convex;
    v3 origin = to_unit(convex, v3_sub(r->origin, v3_from(primitive->center)));
    line l = {.direction = to_unit(convex, r->direction)};
    vfloat middle = -v3_dot(origin, l.direction) / v3_dot(l.direction, l.direction);
    l.middle = v3_along(origin, l.direction, middle);
    /* In unit space a bounding sphere is tight even for a hair, and rejects most rays that reach its box. */
    float widest = isnan(convex->taper) ? 1.5F : 1.1F + fabsf(convex->taper);
    if (!vany(vmask_of(live_bits) & vless(v3_dot(l.middle, l.middle), 1 + widest * widest))) return;
    span inside = overlap(slab(&l, 1),
                          isnan(convex->taper) ? overlap(slab(&l, 0), slab(&l, 2)) : cone(&l, convex->taper));

    /* The slack keeps a ray from slipping past the edge where two primitives touch. */
    float reach = magnitude_of(primitive->center) + primitive->radius;
    vfloat slack = 0.5F * hit_margin(r, vabs(middle), wide(reach));
    vmask enters = vgreater(middle + inside.near, 0);
    vfloat t = middle + vselect(enters, inside.near, inside.far);
    vmask lanes = vmask_of(live_bits) & vless_equal(inside.near, inside.far + slack) & in_ray_range(r, t);
    if (!vany(lanes)) return;
    lanes = accept(ctx, r, lanes, t, item);
    if (ctx->shadows) return;
    v3 normal = v3_select(enters, inside.near_normal, inside.far_normal);
    record(hit, lanes, t, normal_from_unit(convex, normal), wide(reach));
}
