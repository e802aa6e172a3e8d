/* Surfaces that light crosses without turning: cut-outs, veils, thin panes, and glass hidden in other glass.
 * Crossing one is not a bounce, and a shadow ray crosses it the same way. */
#include "render/worker.h"

#define NOTHING 1e-4F /* a share too small to follow */

/* The share that goes straight on, and what it then travels in. With `unbent`, so does all that glass lets
 * in. */
static v3 straight_share(const chunk *c, surface *s, bool unbent, v3 *beyond) {
    vmask glass = is_kind(s, LUAR_GLASS), phong = is_kind(s, LUAR_PHONG);
    *beyond = s->at.path_state.absorption;
    v3 clear = v3_sub(v3_all(1), v3_keep(~glass, s->absorption));
    s->thin = no_lanes();
    if (!vany(glass | phong)) return v3_scale(clear, 1 - s->opacity);
    settle_glass(c, s);
    *beyond = s->beyond;
    vmask pane = s->thin & ~is_rough(s);
    if (!vany(pane) && !unbent) return v3_scale(clear, 1 - s->opacity);
    /* An unbent ray is not the one that would leave glass here, so it is taken as entering. */
    vfloat eta = vselect(s->thin, s->eta, vmax(s->eta, 1 / s->eta));
    vfloat reflectance = glass_reflectance(vabs(v3_dot(s->shading, s->at.view)), eta, s->thin);
    v3 passed = v3_select(unbent ? glass : pane, v3_scale(s->color, 1 - reflectance),
                          v3_all(vselect(unbent ? phong : no_lanes(), s->transmission, 0)));
    /* What is left of a pane is a mirror. */
    s->kind = vint_select(pane, LUAR_MIRROR, s->kind);
    s->color = v3_select(pane, v3_all(reflectance), s->color);
    return v3_mix(clear, passed, s->opacity);
}

/* How far past a hit a ray starts again. It moves along the ray and not the normal, so that the picture does
 * not shift; but far enough at a graze. */
INLINE vfloat restart_offset(const surface *s) {
    return s->at.margin / vmax(v3_dot(s->at.view, s->at.normal), 1e-3F);
}

static void send_on(luar_worker *w, ray_stack *stack, const surface *s, const path_state *t, vfloat t_max,
                    vmask lanes) {
    v3 direction = v3_negate(s->at.view);
    ray r = ray_along(v3_along(s->at.position, direction, restart_offset(s)), direction, lanes);
    r.t_max = t_max;
    push_rays(w, stack, &r, t, vbits(lanes));
}

void pass_through(luar_worker *w, ray_stack *stack) {
    chunk *c = &w->chunk;
    if (!(c->flags & LUAR_PARTLY_OPAQUE) && !has_kind(c, LUAR_GLASS) && !has_kind(c, LUAR_PHONG)) return;
    if (has_kind(c, LUAR_GLASS)) c->kinds |= 1U << LUAR_MIRROR;
    for (surface *s = c->surfaces; s < c->surfaces + c->vectors; s++) {
        v3 beyond, share = straight_share(c, s, false, &beyond);
        vmask lanes = s->active & vgreater(v3_largest(share), NOTHING);
        if (!vany(lanes)) continue;
        path_state t = s->at.path_state;
        t.weight = v3_mul(t.weight, share);
        t.absorption = beyond;
        t.length += s->at.distance;
        send_on(w, stack, s, &t, wide(INFINITY), lanes & vgreater(v3_largest(t.weight), 0));
        s->at.path_state.weight = v3_scale(s->at.path_state.weight, s->opacity);
        s->active &= vgreater(s->opacity, 0);
    }
}

void shade_crossings(luar_worker *w) {
    chunk *c = &w->chunk;
    bool unbent = w->shared->mode != LUAR_MODE_PATH;
    for (surface *s = c->surfaces; s < c->surfaces + c->vectors; s++) {
        path_state t = s->at.path_state;
        vmask glowing = s->active & vflagged(s->flags, LUAR_EMITS) & ~vint_equal(t.emitter, LUAR_NONE);
        if (vany(glowing)) {
            vint found;
            find_emitters(&w->shared->emitters, c, s, vbits(glowing), &found);
            add_radiance(w, t.slot, v3_mul(t.weight, v3_scale(s->emission, s->opacity)),
                         glowing & vint_equal(found, t.emitter));
        }
        /* For a catcher's unshadowed light, only lamps are there. */
        vmask absent = vflagged(t.slot, CAUGHT_UNSHADOWED) & ~glowing;
        t.weight = v3_select(absent, t.weight, v3_mul(t.weight, straight_share(c, s, unbent, &t.absorption)));
        t.length -= s->at.distance + restart_offset(s);
        send_on(w, &w->crossings, s, &t, vmax(t.length - 2 * s->at.margin, 0),
                s->active & vgreater(v3_largest(t.weight), 0));
    }
}
