/* Intersects the isosurface of particle water's density. A ray skips from tile to tile while it is above or
 * below the surface there. Otherwise it marches in small steps, and ends with Newton's method. */
#include "shapes/fluid/fluid.h"
#include "math/bounding_cylinder.h"
#include "shapes/fluid/steam.h"
#include "shapes/water/underwater.h"
#include "sim/fluid/density.h"
#include "trace/accept.h"

enum { MOST_STEPS = 3000 };
/* In spacings. */
#define SPRAY_STRIDE 0.6F
#define WAVE_STRIDE 1.5F
#define CLOSE 0.03F /* a Newton step this short is the last */
#define NUDGE 0.002F

typedef struct marcher {
    v3 origin, direction, inverse_direction;
    vfloat t, end;
    vfloat woken_from, woken_to; /* where it is over tiles that may be awake */
    vfloat before, beyond;       /* the surface lies between them, once `beyond` is finite */
    vfloat side;                 /* 1 in water, -1 in air, and 0 until that is known */
    vmask going;
} marcher;

INLINE void keep_within(const marcher *s, int axis, float low, float high, vfloat *from, vfloat *to) {
    clip_to_slab(s->origin.axis[axis], s->inverse_direction.axis[axis], wide(low), wide(high), from, to);
}

INLINE void include_spray(const luar_fluid_surface *surface, int spray, const marcher *s, vfloat *from,
                          vfloat *to) {
    vfloat enters = s->t, leaves = s->end;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        keep_within(s, i, surface->spray_least[i][spray], surface->spray_most[i][spray], &enters, &leaves);
    vmask meets = vless_equal(enters, leaves);
    *from = vselect(meets, vmin(*from, enters), *from);
    *to = vselect(meets, vmax(*to, leaves), *to);
}

/* Above the waves, a ray need only be marched where it meets a box of spray. */
INLINE void skip_clear_air(const luar_fluid_surface *surface, marcher *s) {
    vfloat from = s->t, to = s->end;
    keep_within(s, 1, surface->low - CLOSE, surface->wave_top + CLOSE, &from, &to);
    vmask aloft = s->going & (vgreater(from, s->t) | vless(to, s->end)), misses = vgreater(from, to);
    if (!vany(aloft)) return;
    from = vselect(misses, INFINITY, from);
    to = vselect(misses, -1, to);
    bounding_cylinder around = cylinder_around(s->origin, s->direction, s->t, s->end, aloft);
    v3 inverse_direction = v3_lane(s->inverse_direction, first_lane(aloft));
    for (int first = 0; first < surface->sprays; first += LANES) {
        vfloat enters = wide(around.from), leaves = wide(around.to);
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++)
            clip_to_slab(around.origin.axis[i], inverse_direction.axis[i],
                         vload(surface->spray_least[i] + first) - around.radius,
                         vload(surface->spray_most[i] + first) + around.radius, &enters, &leaves);
        FOR_EACH_BIT (i, vbits(vless_equal(enters, leaves) & vfirst(surface->sprays - first))) {
            include_spray(surface, first + (int)i, s, &from, &to);
        }
    }
    s->going &= vless_equal(from, to);
    s->t = vselect(s->going, from, 0);
    s->end = to;
}

INLINE marcher start_marching(const luar_fluid *fluid, const ray *r) {
    marcher s = {into_fluid(fluid, r->origin), r->direction, inverse_direction_of(r->direction),
                 .end = r->t_max * (float)(1 / fluid->def.spacing), .beyond = wide(INFINITY)};
    keep_within(&s, 0, -1, fluid->size[0] + 1, &s.t, &s.end);
    keep_within(&s, 1, fluid->surface.low - CLOSE, fluid->surface.high + CLOSE, &s.t, &s.end);
    keep_within(&s, 2, -1, fluid->size[2] + 1, &s.t, &s.end);
    s.going = ray_is_active(r) & vless_equal(s.t, s.end);
    if (!vany(s.going)) return s;
    if (fluid->surface.wave_top < fluid->surface.high) skip_clear_air(&fluid->surface, &s);
    s.woken_from = s.t;
    s.woken_to = fluid->awake.count > 0 ? s.end : wide(-1);
    keep_within(&s, 0, fluid->least[0] - 1, fluid->most[0] + 1, &s.woken_from, &s.woken_to);
    keep_within(&s, 2, fluid->least[2] - 1, fluid->most[2] + 1, &s.woken_from, &s.woken_to);
    s.woken_from = vselect(vless_equal(s.woken_from, s.woken_to), s.woken_from, INFINITY);
    return s;
}

/* Ends the rays that pass over no tile that is awake. Returns those that meet the level. */
INLINE vmask cross_still_water(const luar_fluid *fluid, marcher *s) {
    vmask still = s->going & vequal(s->woken_from, INFINITY);
    vfloat t = (fluid->level - s->origin.y) * s->inverse_direction.y;
    vmask arrived = still & vgreater_equal(t, s->t) & vless_equal(t, s->end);
    s->t = vselect(arrived, t, s->t);
    s->going &= ~still;
    return arrived;
}

/* Where a ray that is clear of the surface may next meet it. */
INLINE vfloat skip_empty_space(const marcher *s, const tile_lookup *at, v3 p) {
    vfloat to_surface = (vclamp(p.y, at->low, at->high) - p.y) * s->inverse_direction.y;
    vfloat side_x = (at->column + vselect(vgreater(s->inverse_direction.x, 0), 1, 0)) * LUAR_FLUID_TILE,
           side_z = (at->row + vselect(vgreater(s->inverse_direction.z, 0), 1, 0)) * LUAR_FLUID_TILE;
    vfloat to_x = (side_x - p.x) * s->inverse_direction.x, to_z = (side_z - p.z) * s->inverse_direction.z;
    /* Just outside the trough, the side of the last tile is behind the ray. */
    vfloat to_side =
        vmin(vselect(vless(to_x, -CLOSE), INFINITY, to_x), vselect(vless(to_z, -CLOSE), INFINITY, to_z));
    to_side = vselect(vless(s->t, s->woken_from), s->woken_from - s->t,
                      vselect(vgreater(s->t, s->woken_to), INFINITY, to_side));
    vfloat way = vmin(vselect(vgreater(to_surface, 0), to_surface, INFINITY), vmax(to_side, 0));
    return s->t + way +
           vselect(at->awake | vless(to_side, to_surface) | vless_equal(to_surface, 0),
                   NUDGE + LUAR_ROUNDING * s->t, 0);
}

/* Returns the lanes that have reached the surface, where t is now the crossing. */
INLINE vmask advance(const luar_fluid *fluid, marcher *s, v3 *gradient) {
    v3 p = v3_along(s->origin, s->direction, s->t);
    tile_lookup at = look_up_tile(fluid, p, s->going);
    vmask clear = ~in_brick(&at, p);
    density_sample density = density_at(fluid, &at, p, s->going);
    s->side = vselect(vequal(s->side, 0), vcopysign(wide(1), density.value), s->side);
    vfloat ahead = density.value * s->side, closing = -s->side * v3_dot(density.gradient, s->direction);
    vmask overshot = vless(ahead, 0), nearing = vgreater(closing, 0) & ~(clear & at.awake);
    s->beyond = vselect(overshot, s->t, s->beyond);
    s->before = vselect(overshot, s->before, s->t);

    vfloat newton = ahead / closing, guess = s->t + newton, close = CLOSE + 2 * LUAR_ROUNDING * s->t;
    vmask converged = nearing & vless(vabs(newton), close), bracketed = vless(s->beyond, INFINITY);
    vmask arrived = s->going & (converged | vless(s->beyond - s->before, 0.05F * close));
    vfloat stride = vselect(vgreater(p.y, fluid->level + LUAR_WAVE_HEIGHT), SPRAY_STRIDE, WAVE_STRIDE);
    vfloat next = s->t + vselect(nearing, vmin(newton, stride), stride);
    if (vany(s->going & clear)) next = vselect(clear, skip_empty_space(s, &at, p), next);
    vmask trusted = nearing & vgreater(guess, s->before) & vless(guess, s->beyond);
    next = vselect(bracketed, vselect(trusted, guess, 0.5F * (s->before + s->beyond)), vmin(next, s->end));
    s->going &= arrived | bracketed | vless(s->t, s->end);
    s->t = vselect(arrived, vselect(converged, guess, s->t), vselect(s->going, next, s->t));
    *gradient = density.gradient;
    return arrived;
}

/* Rays that were clipped away or only attenuated go on. */
INLINE void offer_hits(const trace_context *ctx, ray *r, hit_record *hit, marcher *s, vmask lanes,
                       v3 gradient) {
    const luar_fluid *fluid = fluid_of(ctx->accel->body);
    float spacing = (float)fluid->def.spacing;
    float reach = spacing * (4 * NUDGE / LUAR_ROUNDING + fluid->size[0] + fluid->size[2]);
    vfloat t = s->t * spacing;
    vmask accepted = accept(ctx, r, lanes & in_ray_range(r, t), t, 0);
    if (!ctx->shadows) {
        gradient.y -= 1e-9F;
        record(hit, accepted, t, v3_negate(gradient), wide(reach));
        record_uv(hit, accepted, wide(0), wide(0));
    }
    s->going &= ~accepted & ray_is_active(r);
    s->t = vselect(lanes, s->t + 2 * CLOSE + 4 * LUAR_ROUNDING * s->t, s->t);
    s->side = vselect(lanes, 0, s->side);
    s->beyond = vselect(lanes, INFINITY, s->beyond);
}

INLINE void intersect_vector(const trace_context *ctx, const luar_fluid *fluid, ray *r, hit_record *hit) {
    marcher s = start_marching(fluid, r);
    v3 gradient = v3_of(0, -1, 0);
    vmask arrived = cross_still_water(fluid, &s);
    for (int step = 0; step < MOST_STEPS; step++) {
        if (vany(arrived)) offer_hits(ctx, r, hit, &s, arrived, gradient);
        if (!vany(s.going)) return;
        arrived = advance(fluid, &s, &gradient);
    }
}

static void intersect(const trace_context *ctx, ray *rays, hit_record *hits, int vectors) {
    for (int i = 0; i < vectors; i++) intersect_vector(ctx, fluid_of(ctx->accel->body), &rays[i], &hits[i]);
}

static vmask in_fluid(const luar_fluid *fluid, v3 q, vmask live) {
    q = into_fluid(fluid, q);
    live &= vless_equal(q.y, fluid->surface.high);
    if (!vany(live & vgreater(q.y, fluid->surface.low))) return live;
    tile_lookup at = look_up_tile(fluid, q, live);
    return live & vgreater_equal(density_at(fluid, &at, q, live).value, 0);
}

static unsigned contains(const luar_body *body, const probe *p, unsigned lanes) {
    return vbits(
        in_fluid(fluid_of(body->shape), v3_transform_point(body->to_local, p->point), vmask_of(lanes)));
}

static const luar_vec3 *haze_color(const luar_shape *body) {
    const luar_fluid *fluid = fluid_of(body);
    return fluid->steam.count > 0 ? &fluid->def.steam.color : NULL;
}

const shape_kernels fluid_kernels = {
    .contains = contains,
    .intersect = intersect,
    .filter_shadows = filter_fluid_shadows,
    .haze_color = haze_color,
    .cross_haze = cross_steam,
};
