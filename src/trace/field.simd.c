/* Sphere tracing of distance fields (Hart, 1996). All the rays still marching go through the tape together.
 * A field that overstates its distance makes a ray overshoot; the sign gives that away, and it
 * bisects back. */
#include "trace/accept.h"

enum { MOST_STEPS = 600 };
#define PRECISION 2e-5F /* of the bounds' size */

typedef struct marcher {
    vfloat t, end;
    vfloat before, beyond; /* the surface lies between these */
    vfloat room;           /* the distance at `before`; 0 until there is one */
    vfloat side;           /* the field's sign where the ray came from; 0 until it is known */
    vfloat daring;         /* how much of a guessed step it takes */
    vmask marching, landed;
} marcher;

/* Runs a tape at t along the chosen lanes. The results lie packed, in order, in the tracer's memory. */
static void evaluate(const walk *w, const luar_program *program, const ray *rays, const marcher *marchers,
                     int vectors, bool landed) {
    march_memory *memory = &w->tracer->march;
    int count = 0;
    for (int i = 0; i < vectors; i++) {
        vmask lanes = landed ? marchers[i].landed : marchers[i].marching;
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
    if (count > 0) tape_run(w->tracer->machine, program->tape, inputs, outputs, count);
}

static marcher start_marching(const ray *r, const luar_box *bounds, float precision) {
    marcher m = {.beyond = wide(INFINITY), .t = wide(0), .end = r->t_max, .daring = wide(0.9F)};
    for (int i = 0; i < 3; i++) {
        vfloat a = ((float)bounds->min.axis[i] - 4 * precision - r->origin.axis[i]) / r->direction.axis[i];
        vfloat b = ((float)bounds->max.axis[i] + 4 * precision - r->origin.axis[i]) / r->direction.axis[i];
        m.t = vmax(vmin(a, b), m.t);
        m.end = vmin(vmax(a, b), m.end);
    }
    m.marching = ray_is_active(r) & vless(m.t, m.end);
    return m;
}

/* If the distance keeps its slope, the next ball of clear space will still touch this one after a longer step
 * (Bálint and Valasek, "Accelerating Sphere Tracing", 2018). */
INLINE vfloat daring_step(const marcher *m, vfloat ahead) {
    vfloat stride = m->t - m->before, gain = vclamp(ahead - m->room, -stride, 0.8F * stride);
    vfloat further = m->daring * (stride + gain) / (stride - gain);
    return ahead * vselect(vgreater(m->room, 0) & vgreater(stride, 0), 1 + further, 1);
}

INLINE void arrive(const walk *w, marcher *m, ray *r, vmask arrived) {
    vmask landed = accept(w, r, arrived & within_reach(r, m->t), m->t, 0);
    m->landed |= landed;
    m->marching &= ~landed & ray_is_active(r);
    /* The others were clipped away, or go on dimmed. */
    m->side = vselect(arrived, 0, m->side);
    m->room = vselect(arrived, 0, m->room);
    m->beyond = vselect(arrived, INFINITY, m->beyond);
}

INLINE void advance(const walk *w, marcher *m, ray *r, vfloat distance, float precision) {
    vfloat close = vmax(precision, LUAR_ROUNDING * m->t);
    /* A ray that begins on the surface is leaving it. */
    vmask unknown = vequal(m->side, 0), leaving = unknown & vless(vabs(distance), close);
    m->side = vselect(unknown & ~leaving, vcopysign(wide(1), distance), m->side);
    vfloat ahead = distance * m->side, sure = m->before + m->room, step = daring_step(m, ahead);
    /* Where the two balls leave a gap, something may lie in it. */
    vmask rash = vgreater(m->room, 0) & vless(sure + vmax(ahead, 0), m->t);
    vmask overshot = vless(ahead, 0) & ~rash;
    m->daring = vselect(rash, 0.7F * m->daring, m->daring);
    m->beyond = vselect(overshot, m->t, m->beyond);
    m->before = vselect(overshot | rash, m->before, m->t);
    vmask bisects = vless(m->beyond, INFINITY);
    m->room = vselect(bisects, 0, vselect(rash, m->room, ahead));

    vmask arrived = m->marching & ~leaving & ~rash &
                    (vless(vabs(distance), close) | vless(m->beyond - m->before, 0.25F * close));
    if (vany(arrived)) arrive(w, m, r, arrived);
    vfloat next = vselect(bisects, 0.5F * (m->before + m->beyond), vmin(m->t + step, m->end));
    next = vselect(rash, sure, vselect(leaving | arrived, m->t + 2 * close, next));
    m->marching &= (vless(m->t, m->end) | overshot | rash) & vequal(distance, distance);
    m->t = vselect(m->marching, next, m->t);
}

void march_field(const walk *w, ray *rays, hit_record *hits, int vectors) {
    const luar_field *field = w->tree->field;
    const march_memory *memory = &w->tracer->march;
    float precision = PRECISION * (float)vec3_magnitude(vec3_sub(field->bounds.max, field->bounds.min));
    marcher marchers[WAVE_VECTORS];
    for (int i = 0; i < vectors; i++) marchers[i] = start_marching(&rays[i], &field->bounds, precision);
    for (int step = 0, taken = 1; step < MOST_STEPS && taken > 0; step++) {
        evaluate(w, field->distance, rays, marchers, vectors, false);
        taken = 0;
        for (int i = 0; i < vectors; i++) {
            vmask lanes = marchers[i].marching;
            if (vany(lanes))
                advance(w, &marchers[i], &rays[i], vunpack(vload(&memory->value[0][taken]), lanes),
                        precision);
            taken += vcount(lanes);
        }
    }
    if (w->shadows) return;
    evaluate(w, field->gradient, rays, marchers, vectors, true);
    for (int i = 0, taken = 0; i < vectors; i++) {
        vmask lanes = marchers[i].landed;
        v3 gradient;
        for (int axis = 0; axis < 3; axis++)
            gradient.axis[axis] = vunpack(vload(&memory->value[axis][taken]), lanes);
        gradient = v3_select(vgreater(v3_magnitude(gradient), 0), gradient,
                             v3_scale(rays[i].direction, -marchers[i].side));
        record(&hits[i], lanes, marchers[i].t, gradient, wide(3 * precision / LUAR_ROUNDING));
        record_weights(&hits[i], lanes, wide(0), wide(0));
        taken += vcount(lanes);
    }
}
