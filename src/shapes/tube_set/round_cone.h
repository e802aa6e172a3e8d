/* A segment of a tube in each lane, and where rays cross it. */
#ifndef LUAR_SHAPES_ROUND_CONE_H
#define LUAR_SHAPES_ROUND_CONE_H
#include "math/v3.h"
#include "shapes/tube_set/tube_set.h"

/* Heights are along the axis, and points are measured from the first sphere's centre. */
typedef struct round_cone {
    v3 axis; /* unit, or zero */
    vfloat length, radii[2];
    vfloat sine, cosine_squared; /* the parts of the cone's normal along its axis and across it */
    /* The heights at which the cone touches the spheres. If one holds the other, both are infinitely far
     * on the smaller one's side. */
    vfloat start, end;
    vmask has_cone;
} round_cone;

INLINE vrecord fetch_points(const luar_tube_set *set, vint numbers) {
    return vfetch(set->points, sizeof *set->points, numbers);
}
INLINE vmask is_end_of_tube(vrecord point) { return vint_less((vint)point.w, 0); }

INLINE round_cone cone_between(vrecord from, vrecord to) {
    v3 span = v3_sub(v3_from_record(to), v3_from_record(from));
    round_cone c = {.length = v3_length(span), .radii = {vabs(from.w), vabs(to.w)}};
    vfloat scale = 1 / vmax(c.length, 1e-30F), fall = c.radii[0] - c.radii[1];
    vfloat nowhere = vselect(vgreater(fall, 0), INFINITY, -INFINITY);
    c.axis = v3_scale(span, scale);
    c.has_cone = vless(vabs(fall), 0.999999F * c.length);
    c.sine = vselect(c.has_cone, fall * scale, 0);
    c.cosine_squared = 1 - c.sine * c.sine;
    c.start = vselect(c.has_cone, c.radii[0] * c.sine, nowhere);
    c.end = vselect(c.has_cone, c.length + c.radii[1] * c.sine, nowhere);
    return c;
}

/* For a point of the surface: how far along the axis the sphere that touches it is, from 0 to 1. */
INLINE vfloat share_at_height(const round_cone *c, vfloat height) {
    vfloat share = vselect(vless(height, c->end), (height - c->start) / (c->end - c->start), 1);
    return vselect(vless_equal(height, c->start), 0, share);
}

INLINE vmask is_deeper_than(const round_cone *c, v3 p, vfloat depth) {
    v3 across = v3_cross(p, c->axis);
    vfloat foot = v3_dot(p, c->axis) - c->sine * vsqrt(v3_dot(across, across) / c->cosine_squared);
    vfloat share = vclamp(vselect(c->has_cone, foot / c->length, -c->start), 0, 1);
    v3 out = v3_along(p, c->axis, -share * c->length);
    vfloat reach = c->radii[0] + share * (c->radii[1] - c->radii[0]) - depth;
    return vless(v3_dot(out, out), reach * vabs(reach));
}

/* Where a line enters and leaves, as steps from a point on it. They are infinite if it misses. */
typedef struct chord {
    vfloat enters, leaves;
} chord;

INLINE void add_sphere_chord(chord *through, v3 from, v3 direction, vfloat radius) {
    vfloat middle = -v3_dot(from, direction);
    v3 nearest = v3_along(from, direction, middle);
    vfloat square = radius * radius - v3_dot(nearest, nearest);
    vfloat half = vselect(vgreater(square, 0), vsqrt(square), -INFINITY);
    *through = (chord){vmin(middle - half, through->enters), vmax(middle + half, through->leaves)};
}

/* `from` should be near the segment. The discriminant is rewritten by Lagrange's identity, since as b^2 - ac
 * it would cancel for a segment that is long and thin. */
INLINE chord chord_through(const round_cone *c, v3 from, v3 direction) {
    v3 offset = v3_cross(from, c->axis), drift = v3_cross(direction, c->axis);
    vfloat height = v3_dot(from, c->axis), climb = v3_dot(direction, c->axis);
    vfloat width = c->radii[0] - c->sine * height, widening = -c->sine * climb, aside = v3_dot(from, drift);
    vfloat a = c->cosine_squared * v3_dot(drift, drift) - widening * widening;
    vfloat half_b = c->cosine_squared * v3_dot(offset, drift) - width * widening;
    vfloat constant = c->cosine_squared * v3_dot(offset, offset) - width * width;
    v3 mixed = v3_sub(v3_scale(drift, width), v3_scale(offset, widening));
    vfloat root = vsqrt(c->cosine_squared * (v3_dot(mixed, mixed) - c->cosine_squared * aside * aside));
    vmask recedes = vgreater(half_b, 0);
    vfloat q = vselect(recedes, -root, root) - half_b, large = q / a, small = constant / q;
    vfloat enters = vselect(recedes, large, small), leaves = vselect(recedes, small, large);
    vfloat first = height + climb * enters, last = height + climb * leaves;
    chord through = {vselect(vless(c->start, first) & vless(first, c->end), enters, INFINITY),
                     vselect(vless(c->start, last) & vless(last, c->end), leaves, -INFINITY)};
    add_sphere_chord(&through, from, direction, c->radii[0]);
    add_sphere_chord(&through, v3_along(from, c->axis, -c->length), direction, c->radii[1]);
    return through;
}

/* Within 0.2% of unit length. */
INLINE v3 unpack_directions(vint packed) {
    v3 direction;
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++)
        direction.axis[k] = vto_float(packed >> LUAR_PACKED_BITS * k & ((1 << LUAR_PACKED_BITS) - 1)) *
                                (1.0F / LUAR_PACKED_ONE) -
                            1;
    return direction;
}
#endif
