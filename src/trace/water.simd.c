/* Finds where rays cross water. Knowing how sharply the surface can curve, a ray steps as far as it is sure
 * to be clear of it. Near a crossing that becomes Newton's method, so two or three steps are usual. */
#include "sim/water.h"

#include "sim/spline.h"
#include "trace/accept.h"

enum { CAREFUL_STEPS = 6, MOST_STEPS = 160 };
#define CLOSE 0.03F   /* cells, from where the last step is taken on trust */
#define HURRY 0.0006F /* of the way so far: what a grazing ray's least step grows by */

typedef struct wader {
    vfloat t, start, end;
    vfloat side;    /* 1 above the surface at `start`, -1 below, and 0 until that is known */
    vfloat bending; /* the most that the gap to the surface can bend, along the ray */
    vfloat close;
    vmask steep; /* steeper than any wave, so that it crosses the surface just once */
    vmask wading, overshot;
} wader;

INLINE wader enter_waves(const luar_water *water, const ray *r) {
    const luar_water_limits *limits = &water->limits;
    vfloat slowness = 1 / (r->direction.y + vcopysign(wide(1e-12F), r->direction.y));
    vfloat slack = LUAR_ROUNDING * (vabs(r->origin.y) + water_ceiling(water));
    vfloat to_top = (limits->highest + slack - r->origin.y) * slowness,
           to_bottom = (limits->lowest - slack - r->origin.y) * slowness;
    vfloat level_squared = r->direction.x * r->direction.x + r->direction.z * r->direction.z;
    wader w = {.start = vmax(vmin(to_top, to_bottom), 0),
               .end = vmin(vmax(to_top, to_bottom), r->limit),
               .bending = limits->curvature * level_squared,
               .close = CLOSE / water->surface.density / vsqrt(level_squared + 1e-12F),
               .steep =
                   vgreater(r->direction.y * r->direction.y, limits->slope * limits->slope * level_squared)};
    vmask from_outside = vgreater(w.start, 0);
    w.side = vselect(from_outside, vcopysign(wide(1), -slowness), 0);
    w.t = vselect(from_outside & w.steep, vclamp(-r->origin.y * slowness, w.start, w.end), w.start);
    w.wading = vless_equal(w.start, w.end);
    return w;
}

/* Gives the lanes that have reached the surface, where t is now the crossing. */
INLINE vmask wade(wader *w, const ray *r, const spline_point *p, int step) {
    vfloat gap = r->origin.y + w->t * r->direction.y - p->value, sign = vcopysign(wide(1), gap);
    w->side = vselect(vequal(w->side, 0), sign, w->side);
    vfloat way = sign * w->side; /* backwards, once it has gone through */
    vfloat closing = w->side * (p->by_x * r->direction.x + p->by_z * r->direction.z - r->direction.y);
    gap = vabs(gap);
    w->overshot |= vless(way, 0);
    vmask arrived = w->wading & vless(gap, closing * (w->close + 2 * LUAR_ROUNDING * w->t));

    vfloat root = vsqrt(closing * closing + 2 * w->bending * gap);
    vmask nearing = vgreater(closing, 0);
    /* Newton's step is safe at the end, and on a ray that crosses once. */
    vmask bold = arrived | (w->steep & nearing & vfirst(step < 2 ? LANES : 0));
    vfloat stride = vselect(nearing, 2 * gap, root - closing) /
                    vselect(nearing, closing + vselect(bold, closing, root), w->bending);
    if (step > CAREFUL_STEPS)
        stride = vselect(arrived | w->overshot, stride,
                         vmax(stride, (float)(step - CAREFUL_STEPS) * (HURRY * w->t + w->close)));
    vmask leaving = (w->steep & ~nearing) | (vgreater_equal(w->t, w->end) & vgreater(way, 0));
    vfloat next = w->t + way * stride;
    leaving |= vgreater(next, w->end) & ~bold & vfirst(step <= CAREFUL_STEPS ? LANES : 0);
    w->wading &= arrived | ~leaving;
    w->t = vselect(w->wading, vselect(arrived, next, vclamp(next, w->start, w->end)), w->t);
    return arrived;
}

/* Where the surface was clipped away or only dimmed a shadow ray, the search begins again beyond it. */
INLINE void go_on(wader *w, vmask lanes, vfloat margin) {
    w->wading &= ~(lanes & w->steep);
    w->start = vselect(lanes, w->t + 8 * margin, w->start);
    w->t = vselect(lanes, w->start, w->t);
    w->side = vselect(lanes, 0, w->side);
    w->overshot &= ~lanes;
}

INLINE void cross_surface(const walk *w, const luar_water *water, ray *r, contact *c) {
    wader wading = enter_waves(water, r);
    float last_step = CLOSE / water->surface.density;
    float reach = water->limits.curvature * last_step * last_step / LUAR_ROUNDING + (float)water->def.extent;
    for (int step = 0; vany(wading.wading) && step <= MOST_STEPS; step++) {
        spline_point p = spline_at(&water->surface, r->origin.x + wading.t * r->direction.x,
                                   r->origin.z + wading.t * r->direction.z);
        vmask arrived = wade(&wading, r, &p, step);
        if (step == MOST_STEPS) arrived |= wading.wading & wading.overshot;
        if (!vany(arrived)) continue;
        vmask landed = accept(w, r, arrived & within_reach(r, wading.t), wading.t, 0);
        if (!w->shadows) {
            record(c, landed, wading.t, v3_of(-p.by_x, 1, -p.by_z), wide(reach));
            record_weights(c, landed, wide(0), wide(0));
        }
        wading.wading &= ~landed & ray_lives(r);
        if (vany(arrived & wading.wading)) go_on(&wading, arrived, hit_margin(r, wading.t, wide(reach)));
    }
}

void cross_water(const walk *w, ray *rays, contact *contacts, int vectors) {
    for (int i = 0; i < vectors; i++) cross_surface(w, w->tree->water, &rays[i], &contacts[i]);
}
