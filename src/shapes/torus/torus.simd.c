/* The torus. Its quartic's closed form loses every digit in floats, so the quartic only says where the ray
 * turns towards or away from the tube. Between two turns there is at most one crossing, which is found on the
 * true distance to the tube. */
#include "trace/accept.h"

enum { MOST_STEPS = 24, SPANS = 4 };

/* A ray in the torus's own coordinates, from its closest approach to the centre. */
typedef struct line {
    v3 middle, direction;
    vfloat minor;
    vfloat from, to; /* only between these can it be in the tube */
} line;

/* From a torus's centre line, of radius 1, to q. */
INLINE v3 from_ring(v3 q) {
    q.x += vcopysign(wide(1e-10F), q.x); /* on the axis, any point of the ring will do */
    vfloat outwards = 1 - 1 / vsqrt(q.x * q.x + q.z * q.z);
    return v3_of(q.x * outwards, q.y, q.z * outwards);
}

INLINE vfloat axis_distance_squared(const line *l, vfloat s) {
    v3 q = v3_along(l->middle, l->direction, s);
    return q.x * q.x + q.z * q.z;
}

/* Cuts the line down to the annulus that holds the tube, and returns the lanes that meet it before `end`. */
INLINE vmask meets_annulus(line *l, vfloat start, vfloat end) {
    vfloat thickness = 1.01F * l->minor + 8 * LUAR_ROUNDING, outer = 1 + thickness, inner = 1 - thickness;
    vfloat half_chord = vsqrt(outer * outer - v3_dot(l->middle, l->middle)); /* NaN for a miss */
    vfloat inverse_direction = 1 / (l->direction.y + vcopysign(wide(1e-20F), l->direction.y));
    vfloat edge = vcopysign(thickness, inverse_direction);
    l->from = vmax(vmax((-edge - l->middle.y) * inverse_direction, start), -half_chord);
    l->to = vmin((edge - l->middle.y) * inverse_direction, half_chord);
    vfloat farthest = vmax(axis_distance_squared(l, l->from), axis_distance_squared(l, l->to));
    return vless(l->from, vmin(end, l->to)) & vgreater(farthest, inner * vabs(inner));
}

/* The roots of s^3 + p s + q, in order. Where only one is real, it stands for all three. */
INLINE v3 turning_points(vfloat p, vfloat q, vmask live) {
    /* From beyond the root of greatest size, Newton's method cannot miss it. */
    vfloat beyond = vsqrt(vmax(-p, 0)) + vmin(vabs(q) / vmax(p, -2 * p), 1 + vabs(q));
    vfloat s = vcopysign(beyond, -q);
    for (int i = 0; i < MOST_STEPS && vany(live); i++) {
        vfloat step = ((s * s + p) * s + q) / (3 * s * s + p);
        s = vselect(live & vequal(step, step), s - step, s);
        live &= vgreater(vabs(step), 1e-3F * vabs(s) + 1e-5F);
    }
    vfloat discriminant = -0.75F * s * s - p, spread = vsqrt(vmax(discriminant, 0));
    vmask three = vgreater(discriminant, 0);
    vfloat low = vselect(three, -0.5F * s - spread, s), high = vselect(three, -0.5F * s + spread, s);
    return v3_of(vmin(low, s), vclamp(s, low, high), vmax(high, s));
}

INLINE vmask in_tube(const line *l, vfloat s) {
    v3 offset = from_ring(v3_along(l->middle, l->direction, s));
    return vless(v3_dot(offset, offset), l->minor * l->minor);
}

/* Each step solves the parabola that fits the squared distance to the centre line, so that even a grazing ray
 * takes only two or three. */
INLINE vfloat crossing(const line *l, vfloat outside, vfloat inside, vmask live) {
    vfloat s = inside, outwards = outside - inside;
    vfloat moment = l->middle.x * l->direction.z - l->middle.z * l->direction.x;
    for (int i = 0; i < MOST_STEPS; i++) {
        v3 q = v3_along(l->middle, l->direction, s);
        vfloat nearness = 1 / vsqrt(vmax(q.x * q.x + q.z * q.z, 1e-20F));
        vfloat out = (q.x * q.x + q.z * q.z) * nearness - 1;
        vfloat excess = out * out + q.y * q.y - l->minor * l->minor;
        live &= vgreater(vabs(excess), 0.5F * LUAR_ROUNDING * (1 + l->minor) * l->minor);
        if (!vany(live)) break;
        outside = vselect(vgreater(excess, 0), s, outside);
        inside = vselect(vgreater(excess, 0), inside, s);
        vfloat slope = out * nearness * (q.x * l->direction.x + q.z * l->direction.z) + q.y * l->direction.y;
        vfloat bend = 1 - (moment * nearness) * (moment * nearness) * nearness;
        vfloat next = s - excess / (slope + vcopysign(vsqrt(slope * slope - bend * excess), outwards));
        vmask bracketed = vless((next - outside) * (next - inside), 0);
        s = vselect(live, vselect(bracketed, next, 0.5F * (outside + inside)), s);
    }
    return s;
}

/* The line, cut at its turns. */
typedef struct spans {
    vfloat ends[SPANS + 1];
    vmask inside[SPANS + 1], crossed[SPANS];
} spans;

INLINE vmask cut_at_turns(const line *l, vmask live, spans *cut) {
    vfloat p = v3_dot(l->middle, l->middle) - 1 - l->minor * l->minor + 2 * l->direction.y * l->direction.y;
    v3 turns = turning_points(p, 2 * l->middle.y * l->direction.y, live);
    vmask any = no_lanes();
    cut->ends[0] = l->from;
    cut->inside[0] = in_tube(l, l->from);
#pragma GCC unroll 4
    for (int i = 0; i < SPANS; i++) {
        cut->ends[i + 1] = i < 3 ? vclamp(turns.axis[i], l->from, l->to) : l->to;
        cut->inside[i + 1] = i < 3 ? in_tube(l, cut->ends[i + 1]) : no_lanes();
        cut->crossed[i] = live & (cut->inside[i] ^ cut->inside[i + 1]);
        any |= cut->crossed[i];
    }
    return any;
}

/* Takes each lane's first crossing that is left, or NaN. Returns the lanes that have yet another. */
INLINE vmask next_crossing(const line *l, spans *cut, vfloat *s) {
    vfloat outside = l->from, inside = l->to;
    vmask taken = no_lanes(), more = no_lanes();
#pragma GCC unroll 4
    for (int i = 0; i < SPANS; i++) {
        vmask here = cut->crossed[i] & ~taken, leaves = cut->inside[i];
        outside = vselect(here, vselect(leaves, cut->ends[i + 1], cut->ends[i]), outside);
        inside = vselect(here, vselect(leaves, cut->ends[i], cut->ends[i + 1]), inside);
        taken |= here;
        more |= cut->crossed[i] &= ~here;
    }
    *s = vselect(taken, crossing(l, outside, inside, taken), NAN);
    return more;
}

/* A vector of rays, and where its lines lie among the packed ones. */
typedef struct approach {
    line line;
    vfloat middle, unit_time; /* the line's distance s is at (middle + s) * unit_time along the ray */
    vmask packed, live;
    int first;
} approach;

INLINE void approach_torus(approach *a, const ray *r, const luar_patch *patch) {
    v3 origin = v3_transform_point(patch->analytic.to_local, r->origin),
       direction = v3_transform_vector(patch->analytic.to_local, r->direction);
    vfloat speed = v3_length(direction);
    line *l = &a->line;
    a->unit_time = 1 / speed;
    l->direction = v3_scale(direction, a->unit_time);
    l->minor = wide(patch->analytic.parameters[0]);
    a->middle = -v3_dot(origin, l->direction);
    l->middle = v3_along(origin, l->direction, a->middle);
    a->packed = a->live = ray_is_active(r) & meets_annulus(l, -a->middle, r->t_max * speed - a->middle);
}

/* Offers the crossings at s. Leaves live the lanes that may want a later one. */
INLINE void offer_crossings(const trace_context *ctx, ray *r, hit_record *hit, approach *a, vfloat s,
                            int32_t item) {
    const luar_primitive *primitive = &ctx->primitives[item];
    const luar_patch *patch = primitive->patch;
    const line *l = &a->line;
    float reach = magnitude_of(primitive->center) + primitive->radius;
    vfloat t = (a->middle + s) * a->unit_time;
    vmask taken = accept(ctx, r, on_face(ctx, patch, r, t, reach, a->live & in_ray_range(r, t)), t, item);
    a->live &= ~taken & ray_is_active(r) & vless(t, r->t_max);
    if (!vany(taken)) return;
    v3 outwards =
        v3_scale(from_ring(v3_along(l->middle, l->direction, s)), patch->analytic.sign * a->unit_time);
    record(hit, taken, t, v3_transform_normal(patch->analytic.to_local, outwards),
           reach + (1 + l->minor) * a->unit_time);
}

/* Few of the rays in a torus's box come near its tube, so those are packed together before they are solved.
 */
static unsigned intersect_torus(const trace_context *ctx, int32_t link, ray *rays, hit_record *hits,
                                unsigned vectors) {
    int32_t item = (int32_t)target_of(link);
    approach approaches[MAX_LEAF_VECTORS];
    line lines[MAX_LEAF_VECTORS];
    unsigned near = 0;
    FOR_EACH_BIT (i, vectors) {
        approach_torus(&approaches[i], &rays[i], ctx->primitives[item].patch);
        near |= (unsigned)vany(approaches[i].live) << i;
    }
    int count = 0;
    FOR_EACH_BIT (i, near) {
        approaches[i].first = count;
        lane_move move = plan_append(&count, approaches[i].packed);
        APPEND_LANES(&move, lines, &approaches[i].line);
    }
    spans cuts[MAX_LEAF_VECTORS];
    vmask crossed = no_lanes();
    for (int i = 0; i < vectors_for(count); i++)
        crossed |= cut_at_turns(&lines[i], vfirst(count - i * LANES), &cuts[i]);
    if (!vany(crossed)) return 0;
    for (unsigned live = near; live && vany(crossed);) {
        vfloat found[MAX_LEAF_VECTORS + 1];
        crossed = no_lanes();
        for (int i = 0; i < vectors_for(count); i++) crossed |= next_crossing(&lines[i], &cuts[i], &found[i]);
        FOR_EACH_BIT (i, live) {
            approach *a = &approaches[i];
            offer_crossings(ctx, &rays[i], &hits[i], a, vunpack(vload((float *)found + a->first), a->packed),
                            item);
            live ^= (unsigned)!vany(a->live) << i;
        }
    }
    return near;
}

static unsigned contains(const luar_body *body, const probe *p, unsigned lanes) {
    return lanes & vbits(vless_equal(v3_length(from_ring(v3_transform_point(body->to_local, p->point))),
                                     body->parameters[0]));
}

const shape_kernels torus_kernels = {
    .contains = contains,
    .intersect_leaf = intersect_torus,
};
