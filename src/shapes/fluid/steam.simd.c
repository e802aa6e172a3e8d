/* Steam over particle water, which attenuates and emits as fog does. A wisp is a soft, flattened sphere that
 * noise breaks up. A ray takes the share of it that lies before its hit, so walls hide it with no hard
 * edge. */
#include "shapes/fluid/steam.h"
#include "math/bounding_cylinder.h"
#include "math/noise.h"
#include "shapes/fluid/fluid.h"

#define UNSEEN 0.01F /* of a pixel's light */

/* Rays, where wisps are round. */
typedef struct local_rays {
    v3 origin, direction;
    vfloat from, to, importance;
    vmask lanes;
} local_rays;

INLINE local_rays to_wisp_space(const luar_instance *instance, const ray *r, vfloat distance, vmask lanes) {
    const luar_steam *steam = &fluid_of(instance->accel.body)->steam;
    local_rays s = {v3_transform_point(instance->to_local, r->origin),
                    v3_transform_vector(instance->to_local, r->direction), .from = wide(0)};
    s.origin.y *= LUAR_WISP_FLATNESS;
    s.direction.y *= LUAR_WISP_FLATNESS;
    vfloat stretch = v3_length(s.direction);
    s.direction = v3_scale(s.direction, 1 / stretch);
    s.to = distance * stretch;
    v3 inverse_direction = inverse_direction_of(s.direction);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        clip_to_slab(s.origin.axis[i], inverse_direction.axis[i], wide(steam->least[i]), wide(steam->most[i]),
                     &s.from, &s.to);
    s.lanes = lanes & vless(s.from, s.to);
    return s;
}

/* The share of light that gets through. */
INLINE vfloat wisp_transmittance(const luar_steam *steam, int wisp, const local_rays *s) {
    v3 to_center =
        v3_sub(v3_of(steam->center[0][wisp], steam->center[1][wisp], steam->center[2][wisp]), s->origin);
    vfloat along = v3_dot(to_center, s->direction);
    float shrink = 1 / steam->radius[wisp];
    v3 nearest = v3_scale(v3_sub(v3_scale(s->direction, along), to_center), shrink);
    vfloat depth = vmax(1 - v3_dot(nearest, nearest), 0);
    vfloat a = vclamp((s->from - along) * shrink, -1, 1), b = vclamp((s->to - along) * shrink, -1, 1);
    vfloat stopped = steam->thickness[wisp] * depth * depth * 0.25F * (b * (3 - b * b) - a * (3 - a * a));
    /* Its grain fades out where it would not be seen. */
    vfloat grain = vclamp(stopped * s->importance * (1 / UNSEEN) - 1, 0, 1);
    if (!vany(s->lanes & vgreater(grain, 0))) return 1 - stopped;
    noise_point place = {{1.7F * nearest.x, 1.7F * nearest.y + steam->grain[wisp], 1.7F * nearest.z}}, slope;
    vfloat lobes = noise_perlin(place, &slope);
    vfloat folds = vmax(1 - 2.5F * vabs(lobes + 0.15F * slope.axis[0]), 0);
    vfloat fraying = vmax(1.9F * lobes + 0.45F * folds * folds - 0.15F, -1);
    return 1 - vmin(stopped * (1 + grain * fraying), 1);
}

/* Tries wisps a vector at a time against a cylinder around all the rays, and only then against each ray. */
static vfloat steam_transmittance(const luar_steam *steam, const local_rays *s) {
    bounding_cylinder around = cylinder_around(s->origin, s->direction, s->from, s->to, s->lanes);
    vfloat clear = wide(1);
    for (int first = 0; first < steam->count; first += LANES) {
        v3 to_center = v3_sub(v3_of(vload(steam->center[0] + first), vload(steam->center[1] + first),
                                    vload(steam->center[2] + first)),
                              around.origin);
        v3 off = v3_along(to_center, around.direction,
                          -vclamp(v3_dot(to_center, around.direction), around.from, around.to));
        vfloat reach = vload(steam->radius + first) + around.radius;
        FOR_EACH_BIT (i, vbits(vless(v3_dot(off, off), reach * reach) & vfirst(steam->count - first))) {
            clear *= wisp_transmittance(steam, first + (int)i, s);
        }
    }
    return vselect(s->lanes, clear, 1);
}

void cross_steam(const luar_instance *instance, const ray *rays, haze_segment *segments, int vectors) {
    for (int i = 0; i < vectors; i++) {
        haze_segment *segment = &segments[i];
        if (!vany(segment->lanes)) continue;
        local_rays s = to_wisp_space(instance, &rays[i], segment->length, segment->lanes);
        s.importance = segment->importance;
        segment->lanes = s.lanes;
        if (vany(s.lanes))
            segment->transmittance = steam_transmittance(&fluid_of(instance->accel.body)->steam, &s);
    }
}
