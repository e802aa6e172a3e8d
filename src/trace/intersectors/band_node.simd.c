/* Finds which bands under a band node each vector of rays may hit, and intersects those. `urn` in
 * scripts/bench/scaling is 1.3 to 2 times as fast for it with 200 points, and 3 to 9 times with 2,000. */
#include "trace/context.h"

/* A ray in the chart's coordinates, in steps from where it is nearest to the node's centre. */
typedef struct line {
    vfloat from, to;
    vfloat inverse_direction, at_low,
        at_high;                   /* it is at height y after y * inverse_direction less one of the others */
    vfloat closest, least, growth; /* its distance from the axis, squared, is a parabola */
    vfloat slack;                  /* in that distance */
} line;

INLINE line line_of(const luar_primitive *primitive, const ray *r) {
    const luar_band_node *band_node = primitive->band_node;
    v3 center = v3_from(primitive->center);
    vfloat middle = v3_dot(v3_sub(center, r->origin), r->direction);
    v3 q = v3_transform_point(band_node->to_chart, v3_along(r->origin, r->direction, middle));
    v3 d = v3_transform_vector(band_node->to_chart, r->direction);
    vfloat slack = 2 * hit_margin(r, vabs(middle), v3_magnitude(center) + primitive->radius);
    vfloat slack_up = slack * band_node->stretch_up + LUAR_ROUNDING;
    line l = {-middle - slack, r->t_max - middle + slack, 1 / (d.y + vcopysign(wide(1e-20F), d.y)),
              .growth = d.x * d.x + d.z * d.z, .slack = slack * band_node->stretch_out};
    l.at_low = (q.y + slack_up) * l.inverse_direction;
    l.at_high = (q.y - slack_up) * l.inverse_direction;
    l.closest = -(q.x * d.x + q.z * d.z) / vmax(l.growth, 1e-30F);
    q = v3_along(q, d, l.closest);
    l.least = q.x * q.x + q.z * q.z;
    return l;
}

INLINE vmask crosses_annulus(const line *l, const luar_annulus *annulus) {
    vfloat a = annulus->low * l->inverse_direction - l->at_low,
           b = annulus->high * l->inverse_direction - l->at_high;
    vfloat from = vmax(vmin(a, b), l->from), to = vmin(vmax(a, b), l->to);
    vfloat before = l->closest - from, after = to - l->closest;
    vfloat near = vmin(vmin(before, after), 0), far = vmax(before, after);
    vfloat inner = annulus->inner - l->slack, outer = annulus->outer + l->slack;
    return vless_equal(from, to) & vless_equal(l->least + l->growth * near * near, outer * outer) &
           ~vless(l->least + l->growth * far * far, inner * vabs(inner));
}

unsigned intersect_band_node(const trace_context *ctx, int32_t link, ray *rays, hit_record *hits,
                             unsigned vectors) {
    const luar_primitive *primitive = &ctx->primitives[target_of(link)];
    const luar_band_node *band_node = primitive->band_node;
    unsigned wanting[LUAR_BAND_NODE_SIZE] = {0}, wanted = 0, changed = 0;
    FOR_EACH_BIT (i, vectors) {
        line l = line_of(primitive, &rays[i]);
        vmask live = ray_is_active(&rays[i]);
#pragma GCC unroll 8
        for (int k = 0; k < LUAR_BAND_NODE_SIZE; k++)
            wanting[k] |= (unsigned)vany(live & crosses_annulus(&l, &band_node->annuli[k])) << i;
    }
    for (int k = 0; k < band_node->count; k++) wanted |= (unsigned)(wanting[k] != 0) << k;
    FOR_EACH_BIT (k, wanted)
        changed |= intersect_leaf(ctx, link_to(band_node->members[k]), rays, hits, wanting[k]);
    return changed;
}
