/* Finds which bands of a stack each vector of rays may hit, and takes it to those. */
#include "trace/walk.h"

/* A ray in the chart's coordinates, in steps from where it is nearest to the stack's centre. */
typedef struct line {
    vfloat from, to;
    vfloat inverse_direction, at_low,
        at_high;                   /* it is at height y after y * inverse_direction less one of the others */
    vfloat closest, least, growth; /* its distance from the axis, squared, is a parabola */
    vfloat slack;                  /* in that distance */
} line;

INLINE line line_of(const luar_primitive *primitive, const ray *r) {
    const luar_stack *stack = primitive->stack;
    v3 center = v3_from(primitive->center);
    vfloat middle = v3_dot(v3_sub(center, r->origin), r->direction);
    v3 q = v3_transform_point(stack->to_chart, v3_along(r->origin, r->direction, middle));
    v3 d = v3_transform_vector(stack->to_chart, r->direction);
    vfloat slack = 2 * hit_margin(r, vabs(middle), v3_magnitude(center) + primitive->radius);
    vfloat slack_up = slack * stack->stretch_up + LUAR_ROUNDING;
    line l = {-middle - slack, r->t_max - middle + slack, 1 / (d.y + vcopysign(wide(1e-20F), d.y)),
              .growth = d.x * d.x + d.z * d.z, .slack = slack * stack->stretch_out};
    l.at_low = (q.y + slack_up) * l.inverse_direction;
    l.at_high = (q.y - slack_up) * l.inverse_direction;
    l.closest = -(q.x * d.x + q.z * d.z) / vmax(l.growth, 1e-30F);
    q = v3_along(q, d, l.closest);
    l.least = q.x * q.x + q.z * q.z;
    return l;
}

INLINE vmask crosses_washer(const line *l, const luar_annulus *washer) {
    vfloat a = washer->low * l->inverse_direction - l->at_low,
           b = washer->high * l->inverse_direction - l->at_high;
    vfloat from = vmax(vmin(a, b), l->from), to = vmin(vmax(a, b), l->to);
    vfloat before = l->closest - from, after = to - l->closest;
    vfloat near = vmin(vmin(before, after), 0), far = vmax(before, after);
    vfloat inner = washer->inner - l->slack, outer = washer->outer + l->slack;
    return vless_equal(from, to) & vless_equal(l->least + l->growth * near * near, outer * outer) &
           ~vless(l->least + l->growth * far * far, inner * vabs(inner));
}

unsigned hit_stack(const walk *w, int32_t link, ray *rays, hit_record *hits, unsigned vectors) {
    const luar_primitive *primitive = &w->primitives[target_of(link)];
    const luar_stack *stack = primitive->stack;
    unsigned wanting[LUAR_STACK_SIZE] = {0}, wanted = 0, changed = 0;
    FOR_EACH_BIT (i, vectors) {
        line l = line_of(primitive, &rays[i]);
        vmask live = ray_is_active(&rays[i]);
#pragma GCC unroll 8
        for (int k = 0; k < LUAR_STACK_SIZE; k++)
            wanting[k] |= (unsigned)vany(live & crosses_washer(&l, &stack->washers[k])) << i;
    }
    for (int k = 0; k < stack->count; k++) wanted |= (unsigned)(wanting[k] != 0) << k;
    FOR_EACH_BIT (k, wanted) changed |= hit_leaf(w, link_to(stack->members[k]), rays, hits, wanting[k]);
    return changed;
}
