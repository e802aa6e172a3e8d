/* Where a line crosses a torus. The quartic's closed form loses every digit in floats, so the quartic only
 * says where the ray turns towards or away from the tube. Between two turns there is at most one crossing,
 * which is found on the true distance to the tube. */
#ifndef LUAR_SHAPES_TORUS_CROSSINGS_H
#define LUAR_SHAPES_TORUS_CROSSINGS_H
#include "math/v3.h"
#include "scene/primitive.h"

enum { MOST_STEPS = 24, SPANS = 4 };

/* A ray in the torus's own coordinates, from its closest approach to the centre. */
typedef struct torus_line {
    v3 middle, direction;
    vfloat minor;
    vfloat from, to; /* only between these can it be in the tube */
} torus_line;

/* A point near the surface, measured in doubles. A line that has one is measured from its closest approach to
 * that, and its rounding errors shrink with the distance from there: see LUAR_ANCHOR_SHARE. */
typedef struct anchor {
    v3 point;
    vfloat radius, out, excess; /* its distance from the axis, and as in tube_point */
    v3 to_line;
    vfloat reach; /* the size of the ray's origin, from it */
} anchor;

/* From a torus's centre line, of radius 1, to q. */
INLINE v3 from_ring(v3 q) {
    q.x += vcopysign(wide(1e-10F), q.x); /* on the axis, any point of the ring will do */
    vfloat outwards = 1 - 1 / vsqrt(q.x * q.x + q.z * q.z);
    return v3_of(q.x * outwards, q.y, q.z * outwards);
}

INLINE vfloat axis_distance_squared(const torus_line *l, vfloat s) {
    v3 q = v3_along(l->middle, l->direction, s);
    return q.x * q.x + q.z * q.z;
}

/* Cuts the line down to the annulus that holds the tube, and returns the lanes that meet it before `end`. */
INLINE vmask meets_annulus(torus_line *l, vfloat start, vfloat end) {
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

INLINE v3 turns_of(const torus_line *l, vmask live) {
    vfloat p = v3_dot(l->middle, l->middle) - 1 - l->minor * l->minor + 2 * l->direction.y * l->direction.y;
    return turning_points(p, 2 * l->middle.y * l->direction.y, live);
}

typedef struct tube_point {
    v3 q;
    vfloat nearness, out; /* 1 over its distance from the axis, and that distance less 1 */
    vfloat excess;        /* of its squared distance from the centre line over the tube's */
    vfloat tolerance;     /* of that */
} tube_point;

/* Here and below, `by` may be NULL. */
INLINE tube_point point_at(const torus_line *l, const anchor *by, vfloat s) {
    v3 step = v3_along(by ? by->to_line : l->middle, l->direction, s),
       q = by ? v3_add(by->point, step) : step;
    vfloat nearness = 1 / vsqrt(vmax(q.x * q.x + q.z * q.z, 1e-20F)),
           radius = (q.x * q.x + q.z * q.z) * nearness;
    if (!by) {
        vfloat out = radius - 1;
        return (tube_point){q, nearness, out, out * out + q.y * q.y - l->minor * l->minor,
                            0.5F * LUAR_ROUNDING * (1 + l->minor) * l->minor};
    }
    /* Each difference of squares is factored, so that nothing large cancels. */
    v3 sum = v3_add(by->point, q);
    vfloat moved = (step.x * sum.x + step.z * sum.z) / (radius + by->radius), out = by->out + moved;
    return (tube_point){q, nearness, out, by->excess + moved * (by->out + out) + step.y * sum.y,
                        0.5F * LUAR_ROUNDING * (by->reach + v3_magnitude(step)) * l->minor};
}

/* From the centre line to the line's point at s. */
INLINE v3 offset_at(const torus_line *l, const anchor *by, vfloat s) {
    if (!by) return from_ring(v3_along(l->middle, l->direction, s));
    tube_point at = point_at(l, by, s);
    return v3_of(at.q.x * at.nearness * at.out, at.q.y, at.q.z * at.nearness * at.out);
}

INLINE vmask in_tube(const torus_line *l, const anchor *by, vfloat s) {
    if (by) return vless(point_at(l, by, s).excess, 0);
    v3 offset = offset_at(l, NULL, s);
    return vless(v3_dot(offset, offset), l->minor * l->minor);
}

/* Each step solves the parabola that fits the squared distance to the centre line, so that even a grazing ray
 * takes only two or three. */
INLINE vfloat crossing(const torus_line *l, const anchor *by, vfloat outside, vfloat inside, vmask live) {
    vfloat s = inside, outwards = outside - inside;
    vfloat moment = l->middle.x * l->direction.z - l->middle.z * l->direction.x;
    for (int i = 0; i < MOST_STEPS; i++) {
        tube_point at = point_at(l, by, s);
        v3 q = at.q;
        vfloat nearness = at.nearness, excess = at.excess;
        live &= vgreater(vabs(excess), at.tolerance);
        if (!vany(live)) break;
        outside = vselect(vgreater(excess, 0), s, outside);
        inside = vselect(vgreater(excess, 0), inside, s);
        vfloat slope =
            at.out * nearness * (q.x * l->direction.x + q.z * l->direction.z) + q.y * l->direction.y;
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

INLINE vmask cut_at_turns(const torus_line *l, const anchor *by, v3 turns, vmask live, spans *cut) {
    vmask any = no_lanes();
    cut->ends[0] = l->from;
    cut->inside[0] = in_tube(l, by, l->from);
#pragma GCC unroll 4
    for (int i = 0; i < SPANS; i++) {
        cut->ends[i + 1] = i < 3 ? vclamp(turns.axis[i], l->from, l->to) : l->to;
        cut->inside[i + 1] = i < 3 ? in_tube(l, by, cut->ends[i + 1]) : no_lanes();
        cut->crossed[i] = live & (cut->inside[i] ^ cut->inside[i + 1]);
        any |= cut->crossed[i];
    }
    return any;
}

/* Takes each lane's first crossing that is left, or NaN. Returns the lanes that have yet another. */
INLINE vmask next_crossing(const torus_line *l, const anchor *by, spans *cut, vfloat *s) {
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
    *s = vselect(taken, crossing(l, by, outside, inside, taken), NAN);
    return more;
}
#endif
