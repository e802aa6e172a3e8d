/* The kernels of the torus. Finding a crossing is a long chain of dependent steps, which costs as much for
 * one lane as for all, so rays are packed together first. That makes `mail` in scripts/bench/scaling 1.45
 * times as fast. */
#include "shapes/torus/torus.h"
#include "geometry/sphere_set.h"
#include "shapes/torus/crossings.h"
#include "trace/accept.h"
#include "trace/traversal/stream.h"

#include <string.h>

/* A vector of rays, as lines. */
typedef struct approach {
    torus_line line;
    vfloat middle, unit_time; /* the line's distance s is at (middle + s) * unit_time along the ray */
    vmask live;
} approach;

/* `origin` and `direction` are the ray's in the torus's coordinates. The line is `slack` longer at each end.
 */
INLINE void approach_from(approach *a, const ray *r, v3 origin, v3 direction, vfloat minor, float slack) {
    vfloat speed = v3_length(direction);
    torus_line *l = &a->line;
    a->unit_time = 1 / speed;
    l->direction = v3_scale(direction, a->unit_time);
    l->minor = minor;
    a->middle = -v3_dot(origin, l->direction);
    l->middle = v3_along(origin, l->direction, a->middle);
    a->live = ray_is_active(r) & meets_annulus(l, -a->middle - slack, r->t_max * speed - a->middle + slack);
}

INLINE void approach_torus(approach *a, const ray *r, const luar_patch *patch, float slack) {
    approach_from(a, r, v3_transform_point(patch->analytic.to_local, r->origin),
                  v3_transform_vector(patch->analytic.to_local, r->direction),
                  wide(patch->analytic.parameters[0]), slack);
}

/* Offers these lanes' crossings at s. Returns those that may want a later one. */
INLINE vmask offer_crossings(const trace_context *ctx, ray *r, hit_record *hit, const approach *a,
                             const anchor *by, vmask lanes, vfloat s, int32_t item) {
    const luar_primitive *primitive = &ctx->primitives[item];
    const luar_patch *patch = primitive->patch;
    float reach = by ? 0 : magnitude_of(primitive->center) + primitive->radius;
    vfloat t = (a->middle + s) * a->unit_time;
    vmask taken = accept(ctx, r, on_face(ctx, patch, r, t, reach, lanes & in_ray_range(r, t)), t, item);
    if (vany(taken)) {
        v3 outwards = v3_scale(offset_at(&a->line, by, s), patch->analytic.sign * a->unit_time);
        record(hit, taken, t, v3_transform_normal(patch->analytic.to_local, outwards),
               by ? wide(0) : reach + (1 + a->line.minor) * a->unit_time);
    }
    return lanes & ~taken & ray_is_active(r) & vless(t, r->t_max);
}

/* Whether the surface passes near the world's origin, as ground does. */
INLINE bool is_anchored(const trace_context *ctx, const luar_patch *patch) {
    const float(*to_local)[4] = patch->analytic.to_local;
    float x = to_local[0][3], y = to_local[1][3], z = to_local[2][3], minor = patch->analytic.parameters[0];
    float out = sqrtf(x * x + z * z) - 1;
    return !ctx->owner && fabsf(sqrtf(out * out + y * y) - minor) < (float)LUAR_ANCHOR_SHARE * (1 + minor);
}

INLINE anchor anchor_at(const luar_term *exact, luar_vec3 origin) {
    const luar_torus *torus = (const luar_torus *)exact->body.shape;
    luar_vec3 p =
        vec3_scale(vec3_sub(affine_point(&exact->body.to_local, origin), torus->center), 1 / torus->major);
    double radius = sqrt(p.x * p.x + p.z * p.z), out = radius - 1, minor = torus->minor / torus->major;
    return (anchor){v3_of_vec3(p), wide((float)radius), wide((float)out),
                    .excess = wide((float)(out * out + p.y * p.y - minor * minor))};
}

/* The turns are found from the centre, since they need not be exact. The crossings are found from the anchor.
 */
OUT_OF_LINE void intersect_anchored(const trace_context *ctx, ray *r, hit_record *hit, int32_t item) {
    const luar_patch *patch = ctx->primitives[item].patch;
    approach a;
    torus_line *l = &a.line;
    approach_torus(&a, r, patch, 8 * LUAR_ROUNDING * (1 + patch->analytic.parameters[0]));
    if (!vany(a.live)) return;
    anchor by = anchor_at(&patch->exact, ctx->tracer->world->origin);
    v3 origin = v3_transform_vector(patch->analytic.to_local, r->origin);
    vfloat shift = -v3_dot(by.point, l->direction);
    a.middle = -v3_dot(origin, l->direction);
    by.to_line = v3_along(origin, l->direction, a.middle);
    by.reach = v3_magnitude(origin);
    l->from = vmax(l->from + shift, -a.middle);
    l->to += shift;
    spans cut;
    vmask live = cut_at_turns(l, &by, v3_add(turns_of(l, a.live), v3_all(shift)),
                              a.live & vless(l->from, l->to), &cut);
    while (vany(live)) {
        vfloat s;
        vmask more = next_crossing(l, &by, &cut, &s);
        live = more & offer_crossings(ctx, r, hit, &a, &by, live, s, item);
    }
}

static unsigned intersect_torus(const trace_context *ctx, int32_t link, ray *rays, hit_record *hits,
                                unsigned vectors) {
    int32_t item = (int32_t)target_of(link);
    const luar_patch *patch = ctx->primitives[item].patch;
    if (is_anchored(ctx, patch)) {
        FOR_EACH_BIT (i, vectors) intersect_anchored(ctx, &rays[i], &hits[i], item);
        return vectors;
    }
    approach approaches[MAX_LEAF_VECTORS];
    unsigned near = 0;
    FOR_EACH_BIT (i, vectors) {
        approach_torus(&approaches[i], &rays[i], patch, 0);
        near |= (unsigned)vany(approaches[i].live) << i;
    }
    torus_line lines[MAX_LEAF_VECTORS];
    vmask wanted[MAX_LEAF_VECTORS];
    int count = 0, firsts[MAX_LEAF_VECTORS];
    FOR_EACH_BIT (i, near) {
        firsts[i] = count;
        wanted[i] = approaches[i].live;
        lane_move move = plan_append(&count, wanted[i]);
        APPEND_LANES(&move, lines, &approaches[i].line);
    }
    spans cuts[MAX_LEAF_VECTORS];
    vmask crossed = no_lanes();
    for (int i = 0; i < vectors_for(count); i++) {
        vmask used = vfirst(count - i * LANES);
        crossed |= cut_at_turns(&lines[i], NULL, turns_of(&lines[i], used), used, &cuts[i]);
    }
    if (!vany(crossed)) return 0;
    for (unsigned left = near; left && vany(crossed);) {
        vfloat found[MAX_LEAF_VECTORS + 1];
        crossed = no_lanes();
        for (int i = 0; i < vectors_for(count); i++)
            crossed |= next_crossing(&lines[i], NULL, &cuts[i], &found[i]);
        FOR_EACH_BIT (i, left) {
            vfloat s = vunpack(vload((float *)found + firsts[i]), approaches[i].live);
            wanted[i] = offer_crossings(ctx, &rays[i], &hits[i], &approaches[i], NULL, wanted[i], s, item);
            left ^= (unsigned)!vany(wanted[i]) << i;
        }
    }
    return near;
}

/* Gives the lanes whose primitives are tori and not anchored, of which it fetches `to_local` and the minor
 * radius. */
INLINE vmask fetch_tori(const trace_context *ctx, vint items, unsigned lanes, vfloat fields[16]) {
    float rows[LANES][16];
    unsigned tori = 0;
    FOR_EACH_BIT (lane, lanes) {
        const luar_primitive *primitive = &ctx->primitives[items[lane]];
        const luar_patch *patch = primitive->patch;
        if (primitive_kind(primitive) != LUAR_ANALYTIC || patch->analytic.kind != LUAR_SHAPE_TORUS ||
            is_anchored(ctx, patch))
            continue;
        memcpy(rows[lane], patch->analytic.to_local, sizeof patch->analytic.to_local);
        memcpy(&rows[lane][12], patch->analytic.parameters, sizeof(float[4]));
        tori |= 1U << lane;
    }
    if (tori) fetch_rows(fields, 4, rows, sizeof *rows, vlane_numbers(), vmask_of(tori));
    return vmask_of(tori);
}

/* Each lane is solved against its own torus. A ray may be in several lanes, so the crossings are offered one
 * torus at a time. */
static unsigned intersect_lanes(const stream *s, const uint32_t *numbers, const vint *items, unsigned lanes) {
    const trace_context *ctx = s->ctx;
    vfloat fields[16];
    vmask tori = fetch_tori(ctx, *items, lanes, fields);
    if (!vany(tori)) return 0;
    ray r = fetch_rays(s, numbers, LANES);
    approach a;
    approach_from(&a, &r, apply_rows(fields, r.origin, 1), apply_rows(fields, r.direction, 0), fields[12], 0);
    spans cut;
    vmask live = cut_at_turns(&a.line, NULL, turns_of(&a.line, a.live & tori), a.live & tori, &cut);
    while (vany(live)) {
        vfloat found;
        vmask rest = live, more = next_crossing(&a.line, NULL, &cut, &found);
        for (live = no_lanes(); vany(rest);) {
            int32_t item = 0;
            vmask alike = take_matching_lanes(&rest, *items, &item);
            ray before = r = fetch_rays(s, numbers, LANES);
            live |= more & offer_crossings(ctx, &r, ctx->tracer->leaf_hits, &a, NULL, alike, found, item);
            FOR_EACH_BIT (lane, vbits(alike & changes(&before, &r)))
                store_lane(s, numbers[lane], &r, ctx->tracer->leaf_hits, lane, false);
        }
    }
    return vbits(tori);
}

static unsigned contains(const luar_body *body, const probe *p, unsigned lanes) {
    return lanes & vbits(vless_equal(v3_length(from_ring(v3_transform_point(body->to_local, p->point))),
                                     body->parameters[0]));
}

const shape_kernels torus_kernels = {
    .contains = contains,
    .intersect_leaf = intersect_torus,
    .intersect_lanes = intersect_lanes,
};
