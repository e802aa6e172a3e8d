/* Intersects the height field of rippling water. A bound on the nearby curvature gives a step that cannot
 * pass the surface. Near a crossing that becomes Newton's method, so two steps are usual. */
#include "shapes/water/water.h"
#include "shapes/water/underwater.h"

#include "sim/water/spline.h"
#include "trace/accept.h"

enum { CAREFUL_STEPS = 6, MOST_STEPS = 160, INTERLEAVED = 8 };
#define CLOSE 0.15F         /* cells: a Newton step this short is the last */
#define STEP_GROWTH 0.0006F /* of the distance so far: the growth of a grazing ray's least step */

typedef struct marcher {
    vfloat t, start, end;
    vfloat side;      /* 1 above the surface at `start`, -1 below, and 0 until that is known */
    vfloat curvature; /* the most that the gap to the surface can bend, along the ray */
    vfloat close;
    vfloat last_t, last_by_x, last_by_z;
    spline_point surface; /* at t */
    vmask steep;          /* steeper than any wave, so that it crosses the surface just once */
    vmask marching, overshot;
} marcher;

/* Narrows the search to where the ray is between two heights. */
INLINE void clip_to_heights(marcher *m, const ray *r, vfloat inverse_direction, vfloat lowest, vfloat highest,
                            float scale) {
    vfloat slack = LUAR_ROUNDING * (vabs(r->origin.y) + scale);
    vfloat to_top = (highest + slack - r->origin.y) * inverse_direction,
           to_bottom = (lowest - slack - r->origin.y) * inverse_direction;
    m->start = vmax(vmin(to_top, to_bottom), 0);
    m->end = vmin(vmax(to_top, to_bottom), r->t_max);
    m->marching = vless_equal(m->start, m->end);
}

/* The limits that hold all along the search: those of a neighbourhood, when it fits in one. */
INLINE vrecord limits_along(const luar_water *water, const marcher *m, const ray *r, vfloat level) {
    float density = LUAR_WATER_BLOCKS / (float)water->def.extent;
    v3 middle = v3_along(r->origin, r->direction, 0.5F * (m->start + m->end));
    vint column = vtruncate(vclamp(middle.x * density + 0.5F * LUAR_WATER_MAP, 0, LUAR_WATER_MAP - 1.0F));
    vint row = vtruncate(vclamp(middle.z * density + 0.5F * LUAR_WATER_MAP, 0, LUAR_WATER_MAP - 1.0F));
    vrecord near = vfetch(water->nearby, sizeof(luar_water_limits), row * LUAR_WATER_MAP + column);
    vmask fits = vless((m->end - m->start) * level * density, 2);
    const luar_water_limits *all = &water->limits;
    return (vrecord){vselect(fits, near.x, all->lowest), vselect(fits, near.y, all->highest),
                     vselect(fits, near.z, all->slope), vselect(fits, near.w, all->curvature)};
}

INLINE void start_marching(marcher *m, const luar_water *water, const ray *r) {
    vfloat inverse_direction = 1 / (r->direction.y + vcopysign(wide(1e-12F), r->direction.y));
    float scale = water_ceiling(water);
    clip_to_heights(m, r, inverse_direction, wide(water->limits.lowest), wide(water->limits.highest), scale);
    if (!vany(m->marching)) return;
    vfloat level = vsqrt(r->direction.x * r->direction.x + r->direction.z * r->direction.z + 1e-24F);
    vrecord limits = limits_along(water, m, r, level);
    clip_to_heights(m, r, inverse_direction, limits.x, limits.y, scale);
    m->steep = vgreater(vabs(r->direction.y), limits.z * level);
    m->curvature = limits.w * level * level;
    m->close = CLOSE / water->surface.density / level;
    vmask from_outside = vgreater(m->start, 0);
    m->side = vselect(from_outside, vcopysign(wide(1), -inverse_direction), 0);
    vfloat guess = vclamp((0.5F * (limits.x + limits.y) - r->origin.y) * inverse_direction, m->start, m->end);
    m->t = vselect(from_outside & m->steep, guess, m->start);
    m->last_t = wide(-INFINITY);
    m->last_by_x = m->last_by_z = wide(0);
    m->overshot = no_lanes();
}

/* The last step is too short to be worth a look-up, so the slopes are extrapolated. */
INLINE vmask offer_hits(const trace_context *ctx, const marcher *m, ray *r, hit_record *hit, vmask lanes,
                        vfloat t, vfloat reach) {
    lanes = accept(ctx, r, lanes & in_ray_range(r, t), t, 0);
    if (ctx->shadows) return lanes;
    vfloat onward = vclamp((t - m->t) / (m->t - m->last_t), -1, 1);
    const spline_point *p = &m->surface;
    record(hit, lanes, t,
           v3_of((m->last_by_x - p->by_x) * onward - p->by_x, 1, (m->last_by_z - p->by_z) * onward - p->by_z),
           reach);
    record_uv(hit, lanes, wide(0), wide(0));
    return lanes;
}

/* Where the surface was clipped away or only attenuated a shadow ray, the search restarts beyond it. */
INLINE void restart(marcher *m, vmask lanes, vfloat start) {
    m->marching |= lanes;
    m->start = vselect(lanes, start, m->start);
    m->t = vselect(lanes, start, m->t);
    m->side = vselect(lanes, 0, m->side);
    m->last_t = vselect(lanes, -INFINITY, m->last_t);
    m->overshot &= ~lanes;
}

/* How far the gap, closing at this rate, is sure to stay open. A ray that grazes many waves is made to take
 * longer steps. */
INLINE vfloat safe_stride(const marcher *m, vfloat gap, vfloat closing, int step) {
    vfloat root = vsqrt(closing * closing + 2 * m->curvature * gap);
    vmask nearing = vgreater(closing, 0);
    vfloat stride =
        vselect(nearing, 2 * gap, root - closing) / vselect(nearing, closing + root, m->curvature);
    if (step <= CAREFUL_STEPS) return stride;
    return vselect(m->overshot, stride,
                   vmax(stride, (float)(step - CAREFUL_STEPS) * (STEP_GROWTH * m->t + m->close / 4)));
}

INLINE void advance(const trace_context *ctx, marcher *m, ray *r, hit_record *hit, int step) {
    const spline_point *p = &m->surface;
    vfloat gap = r->origin.y + m->t * r->direction.y - p->value, sign = vcopysign(wide(1), gap);
    m->side = vselect(vequal(m->side, 0), sign, m->side);
    vfloat closing = m->side * (p->by_x * r->direction.x + p->by_z * r->direction.z - r->direction.y);
    m->marching &= ~m->steep | vgreater(closing, 0) | vless(sign * m->side, 0);
    if (!vany(m->marching)) return;

    vfloat newton = m->side * gap / closing, way = sign * m->side; /* backwards, once it has gone through */
    m->overshot |= vless(way, 0);
    vfloat close = vmin(m->close, 0.25F * vabs(m->t - m->last_t)) * (step == 0 ? 0.1F : 1);
    vmask arrived = m->marching & vgreater(closing, 0) &
                    vless(vabs(newton), vmax(close, m->close * 0.01F) + 2 * LUAR_ROUNDING * m->t);
    if (step == MOST_STEPS) {
        newton = vselect(arrived, newton, 0);
        arrived |= m->marching & m->overshot;
    }
    vfloat reach =
        m->curvature * newton * newton * (1 / LUAR_ROUNDING) + (float)water_of(ctx->accel->body)->def.extent;
    vfloat crossing = m->t + newton;
    vmask passed = vany(arrived) ? arrived & ~offer_hits(ctx, m, r, hit, arrived, crossing, reach) : arrived;
    m->marching &= ~arrived;
    if (vany(m->marching)) {
        vmask takes_newton = m->steep & vgreater(closing, 0) & vfirst(step < 2 ? LANES : 0);
        vfloat next =
            vall(takes_newton | ~m->marching)
                ? crossing
                : vselect(takes_newton, crossing, m->t + way * safe_stride(m, vabs(gap), closing, step));
        /* Only a careful step shows that nothing lies before the end. */
        m->marching &=
            vless(step <= CAREFUL_STEPS ? vselect(takes_newton, m->t, next) : m->t, m->end) | vless(way, 0);
        m->last_t = m->t, m->last_by_x = p->by_x, m->last_by_z = p->by_z;
        m->t = vclamp(next, m->start, m->end);
    }
    passed &= ~m->steep & ray_is_active(r) & vless(crossing, m->end);
    if (vany(passed)) restart(m, passed, crossing + 8 * hit_margin(r, crossing, reach));
}

/* Interleaves several vectors, to hide the latency of each step. */
static void intersect_interleaved(const trace_context *ctx, ray *rays, hit_record *hits, int vectors) {
    const luar_water *water = water_of(ctx->accel->body);
    marcher marchers[INTERLEAVED];
    int listed[INTERLEAVED], count = 0;
    for (int i = 0; i < vectors; i++) {
        start_marching(&marchers[i], water, &rays[i]);
        listed[count] = i;
        count += vany(marchers[i].marching);
    }
    for (int step = 0; count > 0 && step <= MOST_STEPS; step++) {
        for (const int *i = listed; i < listed + count; i++) {
            v3 p = v3_along(rays[*i].origin, rays[*i].direction, marchers[*i].t);
            marchers[*i].surface = spline_at(&water->surface, p.x, p.z);
        }
        int left = 0;
        for (int at = 0; at < count; at++) {
            int i = listed[left] = listed[at];
            advance(ctx, &marchers[i], &rays[i], &hits[i], step);
            left += vany(marchers[i].marching);
        }
        count = left;
    }
}

static void intersect(const trace_context *ctx, ray *rays, hit_record *hits, int vectors) {
    for (int i = 0; i < vectors; i += INTERLEAVED)
        intersect_interleaved(ctx, rays + i, hits + i, vectors - i < INTERLEAVED ? vectors - i : INTERLEAVED);
}

static vmask in_water(const luar_water *water, v3 q, vmask live) {
    live &= vless_equal(q.y, water->limits.highest);
    if (!vany(live & vgreater(q.y, water->limits.lowest))) return live;
    return live & vless_equal(q.y, spline_at(&water->surface, q.x, q.z).value);
}

static unsigned contains(const luar_body *body, const probe *p, unsigned lanes) {
    return vbits(
        in_water(water_of(body->shape), v3_transform_point(body->to_local, p->point), vmask_of(lanes)));
}

const shape_kernels water_kernels = {
    .contains = contains,
    .intersect = intersect,
    .filter_shadows = filter_water_shadows,
};
