/* Sphere tracing of distance fields (Hart 1996). The rays that are still marching are evaluated together.
 * Where a field overstates its distance a ray overshoots; the sign shows that, and it bisects back. */
#include "shapes/sdf/sdf.h"
#include "trace/accept.h"

enum { MOST_STEPS = 600 };
#define PRECISION 1e-4F      /* of a length: see tolerance_at */
#define LAST_PRECISION 2e-3F /* of the way that a ray has come, when it runs out of steps */

typedef struct marcher {
    vfloat t, end;
    vfloat before, beyond; /* the surface lies between these */
    vfloat clearance;      /* the distance at `before`; 0 until there is one */
    vfloat side;           /* the field's sign where the ray came from; 0 until it is known */
    vfloat relaxation;     /* the share of an over-relaxed step that it takes */
    vfloat skip;           /* the last step, while it is leaving the surface */
    vfloat nearby;         /* at least twice the tolerance anywhere on the ray */
    vfloat residual;       /* the field's value where it landed */
    vmask marching, found;
} marcher;

/* Runs a tape at t along the chosen lanes. The results lie packed, in order, in the tracer's memory. */
static void evaluate(const trace_context *ctx, const luar_program *program, const ray *rays,
                     const marcher *marchers, int vectors, bool found) {
    march_memory *memory = &ctx->tracer->march;
    int count = 0;
    for (int i = 0; i < vectors; i++) {
        vmask lanes = found ? marchers[i].found : marchers[i].marching;
        if (!vany(lanes)) continue;
        v3 p = v3_along(rays[i].origin, rays[i].direction, marchers[i].t);
        for (int axis = 0; axis < 3; axis++) vstore(&memory->point[axis][count], vpack(p.axis[axis], lanes));
        count += vcount(lanes);
    }
    /* A field reads only its point. Clearing the other inputs would cost as much as a short tape does. */
    const float *inputs[LUAR_INPUT_COUNT];
    float *outputs[3];
    for (int axis = 0; axis < 3; axis++)
        inputs[axis] = memory->point[axis], outputs[axis] = memory->value[axis];
    if (count > 0) tape_run(ctx->tracer->machine, program->tape, inputs, outputs, count);
}

/* How near zero the field must be to count as the surface. Bounds may be far larger than the solid, so they
 * only cap it, at `coarsest`. It follows the point's distance from the field's origin, or a few times the way
 * that the ray has come if that is less, and is never finer than floats can resolve. */
INLINE vfloat tolerance_at(const ray *r, vfloat t, float coarsest) {
    vfloat length = vmin(v3_magnitude(v3_along(r->origin, r->direction, t)), 4 * t);
    return vmax(vmin(PRECISION * length, coarsest),
                vmax(LUAR_ROUNDING * vmax(v3_magnitude(r->origin), t), 0x1p-32F * coarsest));
}

/* The bounds are padded, so that a ray does not begin on a surface that is flush with them. */
static void start_marching(marcher *m, const ray *r, const luar_box *bounds, float coarsest) {
    v3 entry, exit, per_length;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        vfloat inverse = 1 / (r->direction.axis[i] + vcopysign(wide(1e-20F), r->direction.axis[i]));
        vfloat a = ((float)bounds->min.axis[i] - r->origin.axis[i]) * inverse;
        vfloat b = ((float)bounds->max.axis[i] - r->origin.axis[i]) * inverse;
        entry.axis[i] = vmin(a, b), exit.axis[i] = vmax(a, b), per_length.axis[i] = vabs(inverse);
    }
    vfloat first = vmax(v3_largest(entry), 0), last = -v3_largest(v3_negate(exit));
    vfloat padding = 8 * tolerance_at(r, vselect(vless(first, last), first, 0), coarsest);
    m->t = vmax(v3_largest(v3_along(entry, per_length, -padding)), 0);
    m->end = vmin(-v3_largest(v3_along(v3_negate(exit), per_length, -padding)), r->t_max);
    m->nearby = 2 * vmax(LUAR_ROUNDING * vmax(v3_magnitude(r->origin), m->end), coarsest);
    m->before = m->clearance = m->side = m->skip = m->residual = wide(0);
    m->beyond = wide(INFINITY);
    m->relaxation = wide(0.9F);
    m->marching = ray_is_active(r) & vless(m->t, m->end);
    m->found = no_lanes();
}

/* Over-relaxation: if the distance keeps its slope, the next unbounding sphere will still touch this one
 * after a longer step (Bálint and Valasek, "Accelerating Sphere Tracing", 2018). */
INLINE vfloat relaxed_step(const marcher *m, vfloat ahead) {
    vfloat stride = m->t - m->before, gain = vclamp(ahead - m->clearance, -stride, 0.8F * stride);
    vfloat further = m->relaxation * (stride + gain) / (stride - gain);
    return ahead * vselect(vgreater(m->clearance, 0) & vgreater(stride, 0), 1 + further, 1);
}

INLINE void offer_hits(const trace_context *ctx, marcher *m, ray *r, vmask arrived, vfloat distance) {
    vmask found = accept(ctx, r, arrived & in_ray_range(r, m->t), m->t, 0);
    m->found |= found;
    m->residual = vselect(found, distance, m->residual);
    m->marching &= ~found & ray_is_active(r);
}

/* Deals with the lanes that are at the surface, and returns those that must now skip clear of it. */
INLINE vmask meet_surface(const trace_context *ctx, marcher *m, ray *r, vfloat distance, vmask unknown,
                          vmask too_far, vfloat close) {
    /* A ray that begins on the surface, or has just crossed it, is leaving it. It must get further away than
     * counts as arriving, or rounding would have it cross twice. */
    vmask leaving = unknown & vless(vabs(distance), 2 * close);
    vmask arrived = m->marching & ~leaving & ~too_far &
                    (vless(vabs(distance), close) | vless(m->beyond - m->before, 0.25F * close));
    if (vany(arrived)) offer_hits(ctx, m, r, arrived, distance);
    /* The others were clipped away, or go on attenuated. */
    vmask skips = leaving | arrived;
    m->side = vselect(skips, 0, m->side);
    m->clearance = vselect(skips, 0, m->clearance);
    m->beyond = vselect(skips, INFINITY, m->beyond);
    m->skip = vselect(leaving, vmax(1.25F * m->skip, 2 * close), 2 * close);
    return skips;
}

INLINE void advance(const trace_context *ctx, marcher *m, ray *r, vfloat distance, float coarsest,
                    bool is_last) {
    vmask unknown = vequal(m->side, 0);
    m->side = vselect(unknown, vcopysign(wide(1), distance), m->side);
    vfloat ahead = distance * m->side, sure = m->before + m->clearance, step = relaxed_step(m, ahead);
    /* A ray that runs out of steps while closing in at a graze, as on a floor near the horizon, would get
     * there. */
    vmask grazes = is_last ? vless(ahead, m->clearance) : no_lanes();
    /* Where the two spheres leave a gap, the step was too long. */
    vmask too_far = vgreater(m->clearance, 0) & vless(sure + vmax(ahead, 0), m->t);
    vmask overshot = vless(ahead, 0) & ~too_far;
    m->relaxation = vselect(too_far, 0.7F * m->relaxation, m->relaxation);
    m->beyond = vselect(overshot, m->t, m->beyond);
    m->before = vselect(overshot | too_far, m->before, m->t);
    vmask bisects = vless(m->beyond, INFINITY);
    m->clearance = vselect(bisects, 0, vselect(too_far, m->clearance, ahead));

    vfloat next = vselect(bisects, 0.5F * (m->before + m->beyond), vmin(m->t + step, m->end));
    next = vselect(too_far, sure, next);
    if (vany(m->marching & (vless(ahead, m->nearby) | bisects | grazes))) {
        vfloat close = tolerance_at(r, m->t, coarsest);
        if (is_last) close = vselect(grazes, vmax(LAST_PRECISION * m->t, close), close);
        vmask skips = meet_surface(ctx, m, r, distance, unknown, too_far, close);
        next = vselect(skips, m->t + m->skip, next);
    }
    m->marching &= (vless(m->t, m->end) | overshot | too_far) & vequal(distance, distance);
    m->t = vselect(m->marching, next, m->t);
}

/* A step of Newton's method takes a hit from near the surface onto it. Its error bound is a length, so it is
 * greater than the tolerance where the field understates its distance. */
INLINE void record_refined_hit(hit_record *hit, const ray *r, const marcher *m, v3 gradient, float coarsest) {
    vfloat slope = v3_length(gradient);
    vfloat error =
        3 * tolerance_at(r, m->t, coarsest) / vselect(vgreater(slope, 0), vclamp(slope, 0.01F, 1), 1);
    vfloat step = -m->residual / v3_dot(gradient, r->direction);
    step = vselect(vless(vabs(step), vmin(16 * error, m->t)), step, 0);
    gradient = v3_select(vgreater(slope, 0), gradient, v3_scale(r->direction, -m->side));
    record(hit, m->found, m->t + step, gradient, error * (1 / LUAR_ROUNDING));
    record_uv(hit, m->found, wide(0), wide(0));
}

static void intersect(const trace_context *ctx, ray *rays, hit_record *hits, int vectors) {
    const luar_sdf *field = (const luar_sdf *)ctx->accel->body;
    const march_memory *memory = &ctx->tracer->march;
    float coarsest = PRECISION / 5 * (float)vec3_magnitude(vec3_sub(field->bounds.max, field->bounds.min));
    marcher marchers[WAVE_VECTORS];
    for (int i = 0; i < vectors; i++) start_marching(&marchers[i], &rays[i], &field->bounds, coarsest);
    for (int step = 0, taken = 1; step < MOST_STEPS && taken > 0; step++) {
        evaluate(ctx, field->distance, rays, marchers, vectors, false);
        taken = 0;
        for (int i = 0; i < vectors; i++) {
            vmask lanes = marchers[i].marching;
            if (vany(lanes))
                advance(ctx, &marchers[i], &rays[i], vunpack(vload(&memory->value[0][taken]), lanes),
                        coarsest, step == MOST_STEPS - 1);
            taken += vcount(lanes);
        }
    }
    if (ctx->shadows) return;
    evaluate(ctx, field->gradient, rays, marchers, vectors, true);
    for (int i = 0, taken = 0; i < vectors; i++) {
        vmask lanes = marchers[i].found;
        if (!vany(lanes)) continue;
        v3 gradient;
        for (int axis = 0; axis < 3; axis++)
            gradient.axis[axis] = vunpack(vload(&memory->value[axis][taken]), lanes);
        record_refined_hit(&hits[i], &rays[i], &marchers[i], gradient, coarsest);
        taken += vcount(lanes);
    }
}

static vmask in_field(const luar_sdf *field, v3 q, luar_machine *machine, vmask live) {
    for (int i = 0; i < 3; i++)
        live &= vgreater_equal(q.axis[i], (float)field->bounds.min.axis[i]) &
                vless_equal(q.axis[i], (float)field->bounds.max.axis[i]);
    if (!vany(live)) return live;
    alignas(64) float point[3][16] = {{0}}, distance[16];
    for (int i = 0; i < 3; i++) vstore(point[i], vpack(q.axis[i], live));
    const float *inputs[LUAR_INPUT_COUNT] = {point[0], point[1], point[2]};
    tape_run(machine, field->distance->tape, inputs, (float *[]){distance}, vcount(live));
    unsigned inside = 0, next = 0;
    FOR_EACH_BIT (lane, vbits(live)) inside |= (unsigned)(distance[next++] <= 0) << lane;
    return vmask_of(inside);
}

static unsigned contains(const luar_body *body, const probe *p, unsigned lanes) {
    return vbits(in_field((const luar_sdf *)body->shape, v3_transform_point(body->to_local, p->point),
                          p->machine, vmask_of(lanes)));
}

const shape_kernels sdf_kernels = {
    .contains = contains,
    .intersect = intersect,
};
