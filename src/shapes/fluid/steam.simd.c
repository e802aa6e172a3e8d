/* Steam over particle water. A wisp is a soft, flattened sphere that
 * noise breaks up. A ray takes the share of it that lies before its hit, so walls hide it with no hard
 * edge. */
#include "shapes/fluid/steam.h"
#include "math/bounding_cylinder.h"
#include "math/elementary.h"
#include "math/noise.h"
#include "math/sampler.h"
#include "shapes/fluid/fluid.h"

#define UNSEEN 0.01F /* of a pixel's light */

/* Rays, where wisps are round. */
typedef struct local_rays {
    v3 origin, direction;
    vfloat from, to, importance;
    vfloat stretch; /* of their lengths */
    vmask lanes;
} local_rays;

INLINE local_rays to_wisp_space(const luar_instance *instance, const ray *r, vfloat distance, vmask lanes) {
    const luar_steam *steam = &fluid_of(instance->accel.body)->steam;
    local_rays s = {v3_transform_point(instance->to_local, r->origin),
                    v3_transform_vector(instance->to_local, r->direction), .from = wide(0)};
    s.origin.y *= LUAR_WISP_FLATNESS;
    s.direction.y *= LUAR_WISP_FLATNESS;
    s.stretch = v3_length(s.direction);
    s.direction = v3_scale(s.direction, 1 / s.stretch);
    s.to = distance * s.stretch;
    v3 inverse_direction = inverse_direction_of(s.direction);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        clip_to_slab(s.origin.axis[i], inverse_direction.axis[i], wide(steam->least[i]), wide(steam->most[i]),
                     &s.from, &s.to);
    s.lanes = lanes & vless(s.from, s.to);
    return s;
}

/* The part of a ray that is in a wisp. */
typedef struct chord {
    vfloat middle, radius; /* where the ray passes the centre, and the wisp's */
    vfloat from, to;       /* from there, in radii */
} chord;

/* The density along a chord is in proportion to 1 - x^2. This is its integral, from -1 to 1. */
INLINE vfloat steam_before(vfloat x) { return 0.5F * x * (3 - x * x); }

INLINE vfloat sample_chord(const chord *c, vfloat u) {
    vfloat before = steam_before(c->from), y = before + u * (steam_before(c->to) - before), sine, cosine;
    vsincos(vatan2(y, vsqrt(vmax(1 - y * y, 0))) * (1.0F / 3), &sine, &cosine);
    return c->middle + c->radius * 2 * sine;
}

/* The share of light that it stops. */
INLINE vfloat wisp_opacity(const luar_steam *steam, int wisp, const local_rays *s, chord *c) {
    v3 to_center =
        v3_sub(v3_of(steam->center[0][wisp], steam->center[1][wisp], steam->center[2][wisp]), s->origin);
    vfloat along = v3_dot(to_center, s->direction);
    float shrink = 1 / steam->radius[wisp];
    v3 nearest = v3_scale(v3_sub(v3_scale(s->direction, along), to_center), shrink);
    vfloat depth = vmax(1 - v3_dot(nearest, nearest), 0);
    *c = (chord){along, wide(steam->radius[wisp]), vclamp((s->from - along) * shrink, -1, 1),
                 vclamp((s->to - along) * shrink, -1, 1)};
    vfloat stopped =
        0.5F * steam->thickness[wisp] * depth * depth * (steam_before(c->to) - steam_before(c->from));
    /* Its grain fades out where it would not be seen. */
    vfloat grain = vclamp(stopped * s->importance * (1 / UNSEEN) - 1, 0, 1);
    if (!vany(s->lanes & vgreater(grain, 0))) return stopped;
    noise_point place = {{1.7F * nearest.x, 1.7F * nearest.y + steam->grain[wisp], 1.7F * nearest.z}}, slope;
    vfloat lobes = noise_perlin(place, &slope);
    vfloat folds = vmax(1 - 2.5F * vabs(lobes + 0.15F * slope.axis[0]), 0);
    vfloat fraying = vmax(1.9F * lobes + 0.45F * folds * folds - 0.15F, -1);
    return vmin(stopped * (1 + grain * fraying), 1);
}

/* The wisps that rays have crossed, weighted by their opacities. */
typedef struct crossed_wisps {
    vfloat clear, weight;
    vfloat moment; /* of their distances */
    chord drawn;   /* by reservoir sampling */
    vfloat u;
} crossed_wisps;

INLINE void cross_wisp(const luar_steam *steam, int wisp, const local_rays *s, haze_distance wanted,
                       crossed_wisps *all) {
    chord c;
    vfloat opacity = wisp_opacity(steam, wisp, s, &c);
    all->clear *= 1 - opacity;
    all->weight += opacity;
    if (wanted == HAZE_MEAN_DISTANCE) all->moment += opacity * (c.middle + 0.5F * c.radius * (c.from + c.to));
    if (wanted != HAZE_DRAWN_DISTANCE || !vany(vgreater(opacity, 0))) return;
    vmask taken = choose_and_remap(&all->u, opacity / vmax(all->weight, 1e-30F));
    chord *d = &all->drawn;
    *d = (chord){vselect(taken, c.middle, d->middle), vselect(taken, c.radius, d->radius),
                 vselect(taken, c.from, d->from), vselect(taken, c.to, d->to)};
}

/* Tries wisps a vector at a time against a cylinder around all the rays, and only then against each ray. */
INLINE void cross_wisps(const luar_steam *steam, const local_rays *s, haze_distance wanted,
                        crossed_wisps *all) {
    bounding_cylinder around = cylinder_around(s->origin, s->direction, s->from, s->to, s->lanes);
    for (int first = 0; first < steam->count; first += LANES) {
        v3 to_center = v3_sub(v3_of(vload(steam->center[0] + first), vload(steam->center[1] + first),
                                    vload(steam->center[2] + first)),
                              around.origin);
        v3 off = v3_along(to_center, around.direction,
                          -vclamp(v3_dot(to_center, around.direction), around.from, around.to));
        vfloat reach = vload(steam->radius + first) + around.radius;
        FOR_EACH_BIT (i, vbits(vless(v3_dot(off, off), reach * reach) & vfirst(steam->count - first)))
            cross_wisp(steam, first + (int)i, s, wanted, all);
    }
}

void cross_steam(const luar_instance *instance, const ray *r, haze_segment *segment, haze_distance wanted) {
    local_rays s = to_wisp_space(instance, r, segment->length, segment->lanes);
    segment->lanes = s.lanes;
    if (!vany(s.lanes)) return;
    s.importance = segment->importance;
    crossed_wisps all = {.clear = wide(1), .u = segment->u};
    cross_wisps(&fluid_of(instance->accel.body)->steam, &s, wanted, &all);
    segment->lanes &= vless(all.clear, 1);
    segment->transmittance = vselect(segment->lanes, all.clear, 1);
    if (wanted == HAZE_NO_DISTANCE || !vany(segment->lanes)) return;
    vfloat distance =
        wanted == HAZE_MEAN_DISTANCE ? all.moment / all.weight : sample_chord(&all.drawn, all.u);
    segment->distance = vselect(segment->lanes, vmin(vmax(distance, s.from), s.to) / s.stretch, 0);
}
