/* Steam is a veil, as fog is. A wisp is a soft, flattened ball that noise frays. A ray takes the share of it
 * that lies before its hit, so walls hide it and nothing cuts it with a hard edge. */
#include "render/steam.h"
#include "math/bounding_cylinder.h"
#include "math/noise.h"
#include "sim/fluid/fluid.h"

#define UNSEEN 0.01F /* of a pixel's light */

/* Rays, where wisps are round. */
typedef struct sight {
    v3 origin, direction;
    vfloat from, to, importance;
    vmask lanes;
} sight;

INLINE sight sight_of(const luar_instance *instance, const ray *r, vfloat distance, vmask lanes) {
    const luar_steam *steam = &instance->accel.fluid->steam;
    sight s = {v3_transform_point(instance->to_local, r->origin),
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
INLINE vfloat through_wisp(const luar_steam *steam, int wisp, const sight *s) {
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
    vfloat subsets = vmax(1 - 2.5F * vabs(lobes + 0.15F * slope.axis[0]), 0);
    vfloat fraying = vmax(1.9F * lobes + 0.45F * subsets * subsets - 0.15F, -1);
    return 1 - vmin(stopped * (1 + grain * fraying), 1);
}

/* Tries wisps a vector at a time against a tube around all the rays, and only then against each ray. */
static vfloat through_steam(const luar_steam *steam, const sight *s) {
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
            clear *= through_wisp(steam, first + (int)i, s);
        }
    }
    return vselect(s->lanes, clear, 1);
}

static void veil(luar_worker *w, const luar_instance *instance, int vectors) {
    const luar_fluid *fluid = instance->accel.fluid;
    for (int i = 0; i < vectors; i++) {
        const ray *r = &w->rays[i];
        path_state *path = &w->wave.paths[i];
        vmask in_air = ray_is_active(r) & ~is_diffused(path) & ~medium_absorbs(&path->medium);
        if (!vany(in_air)) continue;
        sight s = sight_of(instance, r, vselect(ray_hit(r), w->hits[i].distance, INFINITY), in_air);
        if (!vany(s.lanes)) continue;
        s.importance = v3_largest(path->throughput);
        vfloat clear = through_steam(&fluid->steam, &s);
        add_radiance(w, path->slot,
                     v3_mul(v3_scale(path->throughput, 1 - clear), v3_of_vec3(fluid->def.steam.color)),
                     vless(clear, 1));
        path->throughput = v3_scale(path->throughput, clear);
    }
}

void apply_steam(luar_worker *w, int vectors) {
    const luar_world *world = w->chunk.world;
    for (size_t i = 0; i < world->water_faces.count; i++) {
        const luar_instance *instance = world->tables.primitives.items[world->water_faces.items[i]].instance;
        if (instance->accel.fluid && instance->accel.fluid->steam.count > 0) veil(w, instance, vectors);
    }
}
