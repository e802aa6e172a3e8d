/* Rays march through a cell by sphere tracing, but with a least step, so that they cross the surface and do
 * not creep up to it. The crossing is then found by false position. So a hit is as accurate as those on the
 * parts' own faces, which it must meet without a crack. */
#include "shapes/fillet/fillet.h"
#include "tape/distance/sampling.h"
#include "trace/accept.h"

enum { MOST_STEPS = 4096, MOST_REFINEMENTS = 24 };
#define RELAXATION 0.8F         /* the share that a ray takes of a step that it predicts will be safe */
#define OVERSHOOT (1.0F / 16)   /* of the least step */
#define SHIFT_SHARE (1.0F / 32) /* of the radius, for weighing materials */

/* A ray in the field's coordinates, from where it enters the cell. */
typedef struct line {
    v3 start, direction;
    vfloat length, error; /* the error of a distance */
    vfloat least_step;
    const luar_fillet_cell *cell;
} line;

typedef struct sample {
    vfloat s, distance;
    vfloat gap; /* no fillet is nearer than this. It is negative in a joint */
} sample;

INLINE sample sample_at(const line *l, vfloat s, vmask lanes) {
    v3 p = v3_along(l->start, l->direction, s);
    vfloat results[2];
    sample_distance(l->cell->root, p.axis, vbits(lanes), (luar_distance_shift){0}, results);
    return (sample){s, results[0], results[1] - (float)l->cell->radius};
}

INLINE sample select_sample(vmask mask, sample a, sample b) {
    return (sample){vselect(mask, a.s, b.s), vselect(mask, a.distance, b.distance),
                    vselect(mask, a.gap, b.gap)};
}

INLINE vmask differ_in_sign(sample a, sample b) { return vless(a.distance, 0) ^ vless(b.distance, 0); }
INLINE vfloat clearance_of(sample at) { return vmax(vabs(at.distance), at.gap); }

/* With few rays, the spare lanes sample each at several places at once. Sets `first` to each ray's last
 * sample that only clear space lies before, and returns the lanes that are not clear to their end. */
INLINE vmask skip_clear_space(const line *l, vmask live, sample *first) {
    int count = vcount(live), each = LANES / count;
    if (each < 3) {
        *first = sample_at(l, wide(0), live);
        return live;
    }
    vint owner = vtruncate((vto_float(vlane_numbers()) + 0.5F) / (float)each);
    vfloat place = vto_float(vlane_numbers() - owner * each);
    line spread = {.cell = l->cell, .length = vpermute(vpack(l->length, live), owner)};
    for (int i = 0; i < 3; i++) {
        spread.start.axis[i] = vpermute(vpack(l->start.axis[i], live), owner);
        spread.direction.axis[i] = vpermute(vpack(l->direction.axis[i], live), owner);
    }
    vfloat stride = spread.length / (float)(each - 1);
    sample at = sample_at(&spread, place * stride, vfirst(count * each));
    vfloat clear = clearance_of(at);
    /* Across the surface, the two clearances could just cover the stride. */
    unsigned doubtful = vbits(vless(clear + vpermute(clear, vlane_numbers() + 1), 1.02F * stride)), left = 0;
    vint chosen = {0};
    int start = 0;
    FOR_EACH_BIT (lane, vbits(live)) {
        unsigned own = doubtful >> start & ((1U << (each - 1)) - 1);
        if (own) chosen[lane] = start + __builtin_ctz(own);
        left |= (unsigned)(own != 0) << lane;
        start += each;
    }
    *first = (sample){vpermute(at.s, chosen), vpermute(at.distance, chosen), vpermute(at.gap, chosen)};
    return vmask_of(left);
}

/* Goes on from `before` until the sign changes where there may be a fillet, and returns those lanes. Steps
 * are over-relaxed, and taken again where two clear spheres leave more than the least step between them. A
 * ray that closes in goes only just past where its slope says the surface is, so that it does not miss a
 * sharp edge. */
INLINE vmask find_bracket(const line *l, sample *before, sample *after, vmask live) {
    vfloat least = vmax(l->least_step, 64 * l->error), gain = wide(RELAXATION / 2), slope = wide(0);
    vmask bracketed = no_lanes();
    for (int i = 0; i < MOST_STEPS && vany(live); i++) {
        vfloat clear = clearance_of(*before), step = clear * (1 + gain) + (i == 0 ? least / 4 : least);
        live &= vless(before->s + clear, l->length);
        if (!vany(live)) break;
        step = vselect(vless(slope, 0), vmin(OVERSHOOT * least - clear / slope, step), step);
        sample next = sample_at(l, vmin(before->s + step, l->length), live);
        vfloat stride = next.s - before->s, further = clearance_of(next);
        vmask crosses = live & differ_in_sign(*before, next) & vless(before->gap + next.gap, stride);
        vmask skips = ~crosses & vgreater(gain, 0) & vless(clear + further + least, stride);
        *after = select_sample(crosses, next, *after);
        bracketed |= crosses;
        live &= ~crosses;
        *before = select_sample(live & ~skips, next, *before);
        slope = vclamp((further - clear) / stride, -1, 0.6F);
        gain = vselect(skips, 0, RELAXATION * (1 + slope) / (1 - slope));
    }
    return bracketed;
}

/* The Anderson-Björck variant, which scales down the end that stays. */
INLINE sample find_crossing(const line *l, sample kept, sample last, vmask live) {
    for (int i = 0; i < MOST_REFINEMENTS && vany(live); i++) {
        sample next =
            sample_at(l, last.s + (kept.s - last.s) * last.distance / (last.distance - kept.distance), live);
        vfloat shrink = 1 - next.distance / last.distance;
        kept.distance *= vselect(vgreater(shrink, 0), shrink, 0.5F);
        kept = select_sample(differ_in_sign(next, last), last, kept);
        last = select_sample(live, next, last);
        live &= vgreater(vabs(last.distance), l->error) & vgreater(vabs(last.s - kept.s), l->error);
    }
    return last;
}

/* Returns the lanes that meet the box, which is padded so that neighbouring cells overlap. */
INLINE vmask enter_cell(line *l, v3 origin, const float corners[6], vfloat end, vfloat *entry) {
    vfloat near = wide(0), far = end,
           padding = LUAR_ROUNDING * (v3_magnitude(origin) + magnitude_of(corners));
    for (int i = 0; i < 3; i++) {
        vfloat inverse = 1 / (l->direction.axis[i] + vcopysign(wide(1e-20F), l->direction.axis[i]));
        vfloat a = (corners[i] - padding - origin.axis[i]) * inverse,
               b = (corners[3 + i] + padding - origin.axis[i]) * inverse;
        near = vmax(near, vmin(a, b));
        far = vmin(far, vmax(a, b));
    }
    *entry = near;
    l->start = v3_along(origin, l->direction, near);
    l->length = far - near;
    return vless(near, far);
}

static bool intersect_vector(const trace_context *ctx, ray *r, hit_record *hit, int32_t item) {
    const luar_primitive *primitive = &ctx->primitives[item];
    const luar_patch *patch = primitive->patch;
    const float *corners = patch->analytic.parameters;
    v3 direction = v3_transform_vector(patch->analytic.to_local, r->direction);
    vfloat speed = v3_length(direction), unit_time = 1 / speed, entry;
    line l = {.direction = v3_scale(direction, unit_time),
              .cell = (const luar_fillet_cell *)patch->exact.body.shape};
    vmask live = ray_is_active(r) & enter_cell(&l, v3_transform_point(patch->analytic.to_local, r->origin),
                                               corners, r->t_max * speed, &entry);
    if (!vany(live)) return false;

    float radius = (float)l.cell->radius, reach = magnitude_of(primitive->center) + primitive->radius;
    vfloat size = v3_magnitude(l.start) + (float)l.cell->reach + radius;
    l.least_step = vmin(ctx->tracer->min_feature * speed, (float)l.cell->least_step);
    l.error = LUAR_ROUNDING / 8 * size;
    bool changed = false;
    sample before;
    live = skip_clear_space(&l, live, &before);
    for (sample after = before; vany(live); before = after) {
        live = find_bracket(&l, &before, &after, live);
        if (!vany(live)) break;
        sample crossing = find_crossing(&l, before, after, live);
        vfloat t = (entry + crossing.s) * unit_time;
        vmask offered = on_face(ctx, patch, r, t, reach, live & vless(crossing.gap, 0) & in_ray_range(r, t));
        vmask taken = accept(ctx, r, offered, t, item);
        changed |= vany(offered);
        live &= ~taken & ray_is_active(r);
        if (!vany(taken)) continue;
        v3 p = v3_along(l.start, l.direction, crossing.s), gradient;
        sample_distance_gradient(l.cell->root, p.axis, vbits(taken), radius, gradient.axis);
        /* Where the field understates the distance, its error counts for more. */
        vfloat stretch = unit_time / vmax(v3_length(gradient), 0.05F);
        record(
            hit, taken, t,
            v3_transform_normal(patch->analytic.to_local, v3_scale(gradient, patch->analytic.sign * stretch)),
            reach + size * stretch);
    }
    return changed;
}

static unsigned intersect_cell(const trace_context *ctx, int32_t link, ray *rays, hit_record *hits,
                               unsigned vectors) {
    unsigned changed = 0;
    FOR_EACH_BIT (i, vectors)
        changed |= (unsigned)intersect_vector(ctx, &rays[i], &hits[i], (int32_t)target_of(link)) << i;
    return changed;
}

static unsigned contains_below(const luar_fillet_node *node, const v3 *p, const vfloat *depth,
                               unsigned lanes) {
    while (!node->cell) {
        unsigned below = lanes & vbits(vless(p->axis[node->axis], (float)node->position));
        if (below && below != lanes)
            return contains_below(node->below, p, depth, below) |
                   contains_below(node->above, p, depth, lanes & ~below);
        node = below ? node->below : node->above;
    }
    for (int i = 0; i < 3; i++)
        lanes &= vbits(vgreater_equal(p->axis[i], (float)node->box.min.axis[i]) &
                       vless_equal(p->axis[i], (float)node->box.max.axis[i]));
    if (!lanes) return 0;
    vfloat results[2];
    sample_distance(node->cell->root, p->axis, lanes, (luar_distance_shift){0}, results);
    return lanes & vbits(vless(results[0], -*depth) &
                         vless(results[1], (float)((1 - LUAR_FILLET_OVERLAP) * node->cell->radius)));
}

/* It hides a part's face only where that is surely beneath it. */
static unsigned contains(const luar_body *body, const probe *p, unsigned lanes) {
    const luar_fillet_node *tree = fillet_of(body->shape)->tree;
    v3 point = v3_transform_point(body->to_local, p->point);
    vfloat depth = 0.25F * p->slack * magnitude_of(body->to_local[0]);
    return tree && lanes ? contains_below(tree, &point, &depth, lanes) : 0;
}

/* A material weighs the square of the rate at which its leaves move the surface. */
static void mix_amount(const luar_primitive *face, int part, const v3 *position, unsigned lanes,
                       vfloat *amount) {
    const luar_fillet_cell *cell = (const luar_fillet_cell *)face->patch->exact.body.shape;
    v3 p = v3_transform_point(face->patch->analytic.to_local, *position);
    vfloat still[2], moved[2], weight = wide(0), sum = weight;
    sample_distance(cell->root, p.axis, lanes, (luar_distance_shift){0}, still);
    for (int tag = 1; tag <= part; tag++) {
        luar_distance_shift shift = {tag, SHIFT_SHARE * (float)cell->radius};
        sample_distance(cell->root, p.axis, lanes, shift, moved);
        vfloat rate = (moved[0] - still[0]) / shift.amount;
        weight = rate * rate;
        sum += weight;
    }
    *amount = vselect(vgreater(sum, 0), weight / sum, 0);
}

const shape_kernels fillet_kernels = {
    .contains = contains,
    .intersect_leaf = intersect_cell,
    .mix_amount = mix_amount,
};
