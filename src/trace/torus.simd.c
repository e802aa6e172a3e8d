/* The torus. Its quartic's closed form loses every digit in floats, so the quartic only says where the ray
 * turns towards or away from the tube. Between two turns there is at most one crossing, which Newton's method
 * finds on the true distance to the tube. */
#include "trace/leaf.h"

enum { MOST_STEPS = 24 };

/* A ray in the torus's own coordinates, from its closest approach to the centre. */
typedef struct line {
    v3 middle, direction;
    float minor;
} line;

/* The roots of s^3 + p s + q, in order. Where only one is real, it stands for all three. */
static v3 turning_points(vfloat p, vfloat q, vfloat bound, vmask live) {
    /* From beyond the root of greatest size, Newton's method cannot miss it. */
    vfloat s = vcopysign(bound, -q);
    for (int i = 0; i < MOST_STEPS && vany(live); i++) {
        vfloat step = ((s * s + p) * s + q) / (3 * s * s + p);
        live &= vgreater(vabs(step), 1e-5F);
        s = vselect(live, s - step, s);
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

static vfloat crossing(const line *l, vfloat outside, vfloat inside, vmask live) {
    vfloat s = 0.5F * (outside + inside);
    for (int i = 0; i < MOST_STEPS && vany(live); i++) {
        v3 offset = from_ring(v3_along(l->middle, l->direction, s));
        vfloat length = v3_length(offset), gap = length - l->minor;
        live &= vgreater(vabs(gap), 0.25F * LUAR_ROUNDING * (1 + l->minor));
        outside = vselect(vgreater(gap, 0), s, outside);
        inside = vselect(vgreater(gap, 0), inside, s);
        vfloat newton = s - gap * length / v3_dot(offset, l->direction);
        vmask bracketed = vless((newton - outside) * (newton - inside), 0);
        s = vselect(live, vselect(bracketed, newton, 0.5F * (outside + inside)), s);
    }
    return s;
}

void hit_torus(const walk *w, ray *r, contact *c, unsigned live_bits, int32_t item) {
    const luar_primitive *primitive = &w->primitives[item];
    const luar_patch *patch = primitive->patch;
    v3 origin = v3_move(patch->torus.to_local, r->origin),
       direction = v3_turn(patch->torus.to_local, r->direction);
    vfloat unit_time = 1 / v3_length(direction);
    line l = {.direction = v3_scale(direction, unit_time), .minor = patch->torus.minor};
    vfloat middle = -v3_dot(origin, l.direction);
    l.middle = v3_along(origin, l.direction, middle);

    vfloat square = v3_dot(l.middle, l.middle), room = 1.01F * (1 + l.minor) * (1 + l.minor) - square;
    vfloat bound = vsqrt(vmax(room, 0));
    vmask live = vmask_of(live_bits) & vgreater(room, 0) &
                 vless(vabs(l.middle.y) - bound * vabs(l.direction.y), l.minor);
    if (!vany(live)) return;
    vfloat p = square + 1 - l.minor * l.minor - 2 * (1 - l.direction.y * l.direction.y);
    v3 turns = turning_points(p, 2 * l.middle.y * l.direction.y, wide(2), live);

    float reach = magnitude_of(primitive->center);
    vfloat from = -bound;
    vmask was_inside = no_lanes();
    for (int span = 0; span < 4; span++) {
        vfloat to = span < 3 ? vclamp(turns.axis[span], -bound, bound) : bound;
        vmask is_inside = span < 3 ? in_tube(&l, to) : no_lanes();
        vmask lanes = live & (was_inside ^ is_inside) & vgreater(middle + to, 0) &
                      vless((middle + from) * unit_time, r->limit);
        if (vany(lanes)) {
            vfloat s = crossing(&l, vselect(is_inside, from, to), vselect(is_inside, to, from), lanes),
                   t = (middle + s) * unit_time;
            lanes =
                accept(w, r, on_face(w, patch, r, t, reach + primitive->radius, lanes & within_reach(r, t)),
                       t, item);
            v3 outwards =
                v3_scale(from_ring(v3_along(l.middle, l.direction, s)), patch->torus.sign * unit_time);
            if (vany(lanes))
                record(c, lanes, t, v3_pull_back(patch->torus.to_local, outwards),
                       reach + primitive->radius + (1 + l.minor) * unit_time);
        }
        from = to;
        was_inside = is_inside;
    }
}
