/* Finds where rays cross water. Knowing how sharply the surface near it can curve, a ray steps as far as it
 * is sure to be clear. Near a crossing that becomes Newton's method, so two steps are usual. */
#include "sim/water/water.h"

#include "sim/water/spline.h"
#include "trace/accept.h"

enum { CAREFUL_STEPS = 6, MOST_STEPS = 160, PARTY = 8 };
#define CLOSE 0.15F   /* cells, from where the last step is taken on trust */
#define HURRY 0.0006F /* of the way so far: what a grazing ray's least step grows by */

typedef struct wader {
    vfloat t, start, end;
    vfloat side;    /* 1 above the surface at `start`, -1 below, and 0 until that is known */
    vfloat bending; /* the most that the gap to the surface can bend, along the ray */
    vfloat close;
    vfloat last_t, last_by_x, last_by_z;
    spline_point surface; /* at t */
    vmask steep;          /* steeper than any wave, so that it crosses the surface just once */
    vmask wading, overshot;
} wader;

/* Narrows the search to where the ray is between two heights. */
INLINE void clip_to_slab(wader *w, const ray *r, vfloat inverse_direction, vfloat lowest, vfloat highest,
                         float scale) {
    vfloat slack = LUAR_ROUNDING * (vabs(r->origin.y) + scale);
    vfloat to_top = (highest + slack - r->origin.y) * inverse_direction,
           to_bottom = (lowest - slack - r->origin.y) * inverse_direction;
    w->start = vmax(vmin(to_top, to_bottom), 0);
    w->end = vmin(vmax(to_top, to_bottom), r->t_max);
    w->wading = vless_equal(w->start, w->end);
}

/* The limits that hold all along the search: those of a neighbourhood, when it fits in one. */
INLINE vrecord limits_along(const luar_water *water, const wader *w, const ray *r, vfloat level) {
    float density = LUAR_WATER_BLOCKS / (float)water->def.extent;
    v3 middle = v3_along(r->origin, r->direction, 0.5F * (w->start + w->end));
    vint column = vtruncate(vclamp(middle.x * density + 0.5F * LUAR_WATER_MAP, 0, LUAR_WATER_MAP - 1.0F));
    vint row = vtruncate(vclamp(middle.z * density + 0.5F * LUAR_WATER_MAP, 0, LUAR_WATER_MAP - 1.0F));
    vrecord near = vfetch(water->nearby, sizeof(luar_water_limits), row * LUAR_WATER_MAP + column);
    vmask fits = vless((w->end - w->start) * level * density, 2);
    const luar_water_limits *all = &water->limits;
    return (vrecord){vselect(fits, near.x, all->lowest), vselect(fits, near.y, all->highest),
                     vselect(fits, near.z, all->slope), vselect(fits, near.w, all->curvature)};
}

INLINE void enter_waves(wader *w, const luar_water *water, const ray *r) {
    vfloat inverse_direction = 1 / (r->direction.y + vcopysign(wide(1e-12F), r->direction.y));
    float scale = water_ceiling(water);
    clip_to_slab(w, r, inverse_direction, wide(water->limits.lowest), wide(water->limits.highest), scale);
    if (!vany(w->wading)) return;
    vfloat level = vsqrt(r->direction.x * r->direction.x + r->direction.z * r->direction.z + 1e-24F);
    vrecord limits = limits_along(water, w, r, level);
    clip_to_slab(w, r, inverse_direction, limits.x, limits.y, scale);
    w->steep = vgreater(vabs(r->direction.y), limits.z * level);
    w->bending = limits.w * level * level;
    w->close = CLOSE / water->surface.density / level;
    vmask from_outside = vgreater(w->start, 0);
    w->side = vselect(from_outside, vcopysign(wide(1), -inverse_direction), 0);
    vfloat guess = vclamp((0.5F * (limits.x + limits.y) - r->origin.y) * inverse_direction, w->start, w->end);
    w->t = vselect(from_outside & w->steep, guess, w->start);
    w->last_t = wide(-INFINITY);
    w->last_by_x = w->last_by_z = wide(0);
    w->overshot = no_lanes();
}

/* The last step is too short to be worth a look-up, so the slopes go on changing as they were. */
INLINE vmask arrive_at(const walk *in, const wader *w, ray *r, hit_record *c, vmask lanes, vfloat t,
                       vfloat reach) {
    lanes = accept(in, r, lanes & within_reach(r, t), t, 0);
    if (in->shadows) return lanes;
    vfloat onward = vclamp((t - w->t) / (w->t - w->last_t), -1, 1);
    const spline_point *p = &w->surface;
    record(c, lanes, t,
           v3_of((w->last_by_x - p->by_x) * onward - p->by_x, 1, (w->last_by_z - p->by_z) * onward - p->by_z),
           reach);
    record_weights(c, lanes, wide(0), wide(0));
    return lanes;
}

/* Where the surface was clipped away or only dimmed a shadow ray, the search begins again beyond it. */
INLINE void begin_again(wader *w, vmask lanes, vfloat start) {
    w->wading |= lanes;
    w->start = vselect(lanes, start, w->start);
    w->t = vselect(lanes, start, w->t);
    w->side = vselect(lanes, 0, w->side);
    w->last_t = vselect(lanes, -INFINITY, w->last_t);
    w->overshot &= ~lanes;
}

/* How far the gap, closing at this rate, is sure to stay open. A ray that grazes many waves grows hasty. */
INLINE vfloat safe_stride(const wader *w, vfloat gap, vfloat closing, int step) {
    vfloat root = vsqrt(closing * closing + 2 * w->bending * gap);
    vmask nearing = vgreater(closing, 0);
    vfloat stride = vselect(nearing, 2 * gap, root - closing) / vselect(nearing, closing + root, w->bending);
    if (step <= CAREFUL_STEPS) return stride;
    return vselect(w->overshot, stride,
                   vmax(stride, (float)(step - CAREFUL_STEPS) * (HURRY * w->t + w->close / 4)));
}

INLINE void wade(const walk *in, wader *w, ray *r, hit_record *c, int step) {
    const spline_point *p = &w->surface;
    vfloat gap = r->origin.y + w->t * r->direction.y - p->value, sign = vcopysign(wide(1), gap);
    w->side = vselect(vequal(w->side, 0), sign, w->side);
    vfloat closing = w->side * (p->by_x * r->direction.x + p->by_z * r->direction.z - r->direction.y);
    w->wading &= ~w->steep | vgreater(closing, 0) | vless(sign * w->side, 0);
    if (!vany(w->wading)) return;

    vfloat newton = w->side * gap / closing, way = sign * w->side; /* backwards, once it has gone through */
    w->overshot |= vless(way, 0);
    vfloat close = vmin(w->close, 0.25F * vabs(w->t - w->last_t)) * (step == 0 ? 0.1F : 1);
    vmask arrived = w->wading & vgreater(closing, 0) &
                    vless(vabs(newton), vmax(close, w->close * 0.01F) + 2 * LUAR_ROUNDING * w->t);
    if (step == MOST_STEPS) {
        newton = vselect(arrived, newton, 0);
        arrived |= w->wading & w->overshot;
    }
    vfloat reach = w->bending * newton * newton * (1 / LUAR_ROUNDING) + (float)in->tree->water->def.extent;
    vfloat crossing = w->t + newton;
    vmask passed = vany(arrived) ? arrived & ~arrive_at(in, w, r, c, arrived, crossing, reach) : arrived;
    w->wading &= ~arrived;
    if (vany(w->wading)) {
        vmask bold = w->steep & vgreater(closing, 0) & vfirst(step < 2 ? LANES : 0);
        vfloat next = vall(bold | ~w->wading)
                          ? crossing
                          : vselect(bold, crossing, w->t + way * safe_stride(w, vabs(gap), closing, step));
        /* Only a careful step shows that nothing lies before the end. */
        w->wading &= vless(step <= CAREFUL_STEPS ? vselect(bold, w->t, next) : w->t, w->end) | vless(way, 0);
        w->last_t = w->t, w->last_by_x = p->by_x, w->last_by_z = p->by_z;
        w->t = vclamp(next, w->start, w->end);
    }
    passed &= ~w->steep & ray_is_active(r) & vless(crossing, w->end);
    if (vany(passed)) begin_again(w, passed, crossing + 8 * hit_margin(r, crossing, reach));
}

/* Several vectors take each step together, so that the processor need not wait for any one of them. */
static void cross_together(const walk *w, ray *rays, hit_record *hits, int vectors) {
    const luar_water *water = w->tree->water;
    wader waders[PARTY];
    int listed[PARTY], count = 0;
    for (int i = 0; i < vectors; i++) {
        enter_waves(&waders[i], water, &rays[i]);
        listed[count] = i;
        count += vany(waders[i].wading);
    }
    for (int step = 0; count > 0 && step <= MOST_STEPS; step++) {
        for (const int *i = listed; i < listed + count; i++) {
            v3 p = v3_along(rays[*i].origin, rays[*i].direction, waders[*i].t);
            waders[*i].surface = spline_at(&water->surface, p.x, p.z);
        }
        int left = 0;
        for (int at = 0; at < count; at++) {
            int i = listed[left] = listed[at];
            wade(w, &waders[i], &rays[i], &hits[i], step);
            left += vany(waders[i].wading);
        }
        count = left;
    }
}

void cross_water(const walk *w, ray *rays, hit_record *hits, int vectors) {
    for (int i = 0; i < vectors; i += PARTY)
        cross_together(w, rays + i, hits + i, vectors - i < PARTY ? vectors - i : PARTY);
}
