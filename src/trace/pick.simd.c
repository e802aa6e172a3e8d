#include "trace/pick.h"

#include "trace/pick_lanes.h"

_Static_assert((int)LUAR_MAX_PICKS <= (int)WAVE, "the picks of one call are one wave");

/* How far a vector's first and last rays may differ and still run side by side: in direction, and in origin
 * as a share of the spread of the wave's origins. */
#define COHERENT_TURN 0.35F
#define COHERENT_SHIFT 0.25F

typedef struct pick_scratch {
    tracer tracer;
    ray rays[WAVE_VECTORS];
    hit_record hits[WAVE_VECTORS];
} pick_scratch;

static float separation(const float a[3], const float b[3]) {
    return fmaxf(fabsf(a[0] - b[0]), fmaxf(fabsf(a[1] - b[1]), fabsf(a[2] - b[2])));
}

/* Judged by a few runs of neighbouring rays. */
static coherence coherence_of(const luar_pick *picks, int count) {
    enum { RUN = 8, RUNS = 8 };
    if (count < RUN * RUNS) return count == 1 ? COHERENT : INCOHERENT;
    ptrdiff_t stride = count / RUNS - 1;
    float spread = 0;
    for (int run = 1; run < RUNS; run++)
        spread = fmaxf(spread, separation(picks->origin, picks[run * stride].origin));
    int coherent = 0;
    for (int run = 0; run < RUNS; run++) {
        const luar_pick *first = &picks[run * stride], *last = first + RUN - 1;
        coherent += separation(first->direction, last->direction) < COHERENT_TURN &&
                    separation(first->origin, last->origin) <= COHERENT_SHIFT * spread;
    }
    return coherent > RUNS / 2 ? COHERENT : INCOHERENT;
}

INLINE vmask hits_volume_boundary(const luar_world *world, const ray *r) {
    vmask boundaries = no_lanes();
    if (world->tables.solids.count == 0) return boundaries;
    for (vmask rest = ray_hit(r); vany(rest);) {
        int32_t primitive = 0;
        vmask alike = take_matching_lanes(&rest, r->primitive, &primitive);
        if (world->tables.primitives.items[primitive].flags & LUAR_VOLUME_BOUNDARY) boundaries |= alike;
    }
    return boundaries;
}

/* A volume's boundary is no surface, so those lanes go on from just past it. */
static void pass_volumes(tracer *t, const luar_pick *picks, int count, ray *r, hit_record *hit,
                         vfloat *margin) {
    for (vmask going; vany(going = hits_volume_boundary(t->world, r));) {
        vfloat passed = (hit->distance + *margin) * (1 + LUAR_ROUNDING);
        ray further = load_picks(picks, count);
        further.origin = v3_along(further.origin, further.direction, vselect(going, passed, 0));
        further.t_max = vselect(going & vgreater(further.t_max, passed), further.t_max - passed, INACTIVE);
        hit_record next = {0};
        trace_nearest(t, &further, &next, 1, COHERENT);
        *margin = vselect(going, hit_margin(&further, next.distance, next.reach), *margin);
        r->primitive = vint_select(going, further.primitive, r->primitive);
        hit->distance = vselect(going, passed + next.distance, hit->distance);
        hit->normal = v3_select(going, next.normal, hit->normal);
        hit->element = vint_select(going, next.element, hit->element);
    }
}

pick_function pick_rays KERNEL(pick_rays);
bool pick_rays(const luar_world *world, luar_machine *machine, void **scratch, luar_pick *picks, int count) {
    if (!*scratch) {
        if (!(*scratch = luar_allocate_sparse(sizeof(pick_scratch)))) return false;
        tracer_init(&((pick_scratch *)*scratch)->tracer, world, machine);
    }
    pick_scratch *s = *scratch;
    s->tracer.machine = machine;
    int vectors = (count + LANES - 1) / LANES;
    for (int i = 0; i < vectors; i++) {
        s->rays[i] = load_picks(&picks[(size_t)i * LANES], count - i * LANES);
        s->hits[i] = (hit_record){0};
    }
    trace_nearest(&s->tracer, s->rays, s->hits, vectors, coherence_of(picks, count));
    for (int i = 0; i < vectors; i++) {
        luar_pick *first = &picks[(size_t)i * LANES];
        ray *r = &s->rays[i];
        hit_record *hit = &s->hits[i];
        vfloat margin = hit_margin(r, hit->distance, hit->reach);
        pass_volumes(&s->tracer, first, count - i * LANES, r, hit, &margin);
        store_picks(first, r, hit, margin);
    }
    return true;
}
