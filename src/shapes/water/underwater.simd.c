/* Shadow rays do not bend, so the water's effect on their light is worked out where they cross its mean
 * level. Rippling water focuses it by its caustic map. Rays that skipped the surface are attenuated here. */
#include "shapes/water/underwater.h"
#include "shading/bsdf/fresnel.h"
#include "shading/shadow_state.h"
#include "shading/surface.h"
#include "shapes/fluid/fluid.h"
#include "shapes/water/water.h"
#include "sim/water/spline.h"

/* A shadow ray, in the water's coordinates but for its distances. */
typedef struct crossing {
    v3 origin, direction;
    vfloat distance; /* to the mean level, or else to the nearer end */
    vmask rises, sinks;
} crossing;

INLINE crossing crossing_of(const luar_instance *instance, const ray *r) {
    const luar_water *water = water_of(instance->accel.body);
    crossing p = {.origin = v3_transform_point(instance->to_local, r->origin),
                  .direction = v3_transform_vector(instance->to_local, r->direction)};
    vmask begins_under = vless(p.origin.y, water->limits.lowest);
    if (vany(ray_is_active(r) & ~begins_under & vless(p.origin.y, water->limits.highest)))
        begins_under = vless(p.origin.y, spline_at(&water->surface, p.origin.x, p.origin.z).value);
    vmask ends_under = vless(p.origin.y + p.direction.y * vmin(r->t_max, 1e30F), 0);
    p.rises = ray_is_active(r) & begins_under & ~ends_under;
    p.sinks = ray_is_active(r) & ends_under & ~begins_under;
    p.distance = vclamp(-p.origin.y / p.direction.y, 0, r->t_max);
    return p;
}

/* The pattern sharpens from nothing at the surface down to the depth that it was made for. */
INLINE vfloat focus_of(const luar_water *water, const crossing *p, vmask lanes, float ior) {
    v3 entry = v3_along(p->origin, p->direction, p->distance);
    vfloat share = -p->origin.y * ((1 - 1 / ior) / (LUAR_WATER_BENDING * (float)water->def.depth));
    vfloat focus = blend_at(&water->caustics, entry.x, entry.z);
    return vselect(lanes, 1 + vclamp(share, 0, 1) * (focus - 1), 1);
}

/* Does to the light what following the ray through the surface would. */
INLINE void apply_surface(const float *values, const ray *r, const crossing *p, shadow_state *state) {
    vmask lanes = (p->rises | p->sinks) & vgreater_equal(r->transmittance, 0); /* the rest will be followed */
    if (!vany(lanes)) return;
    vfloat reflectance =
        fresnel_dielectric(vabs(p->direction.y) / v3_length(p->direction), wide(values[LUAR_IOR]));
    v3 light = v3_mul(attenuate(state->radiance, &state->medium, p->distance),
                      v3_scale(v3_from(&values[LUAR_COLOR]), 1 - reflectance));
    light = attenuate(light, &(medium){.absorption = v3_keep(p->sinks, v3_from(&values[LUAR_ABSORPTION]))},
                      r->t_max - p->distance);
    state->radiance = v3_select(lanes, light, state->radiance);
    state->medium.absorption = v3_keep(~lanes, state->medium.absorption);
}

/* Each stage takes all the vectors in turn, to hide its latency. */
void filter_water_shadows(const chunk *c, const luar_primitive *face, const ray *rays, shadow_state *states,
                          int vectors) {
    const luar_instance *instance = face->instance;
    const luar_water *water = water_of(instance->accel.body);
    const float *values = c->world->tables.materials.items[face->material].values;
    crossing crossings[CHUNK_VECTORS];
    for (int i = 0; i < vectors; i++) crossings[i] = crossing_of(instance, &rays[i]);
    for (int i = 0; water->caustics.values && i < vectors; i++) {
        const crossing *p = &crossings[i];
        vmask lanes = p->rises;
        if (instance->clip) {
            probe entry = {v3_along(rays[i].origin, rays[i].direction, p->distance), wide(0), c->machine,
                           NULL};
            lanes = in_region(instance->clip, &entry, lanes);
        }
        if (vany(lanes))
            states[i].radiance = v3_scale(states[i].radiance, focus_of(water, p, lanes, values[LUAR_IOR]));
    }
    for (int i = 0; face->flags & LUAR_SKIPS_SHADOWS && i < vectors; i++)
        apply_surface(values, &rays[i], &crossings[i], &states[i]);
}

/* Of the shadow rays that met no other glass, any that absorbs began in the water. */
static void cross_fluid(const chunk *c, const luar_primitive *face, const ray *r, shadow_state *state) {
    const luar_instance *instance = face->instance;
    crossing p = {.origin = v3_transform_point(instance->to_local, r->origin),
                  .direction = v3_transform_vector(instance->to_local, r->direction)};
    p.origin.y -= (float)fluid_of(instance->accel.body)->def.trough.max.y;
    vmask begins_under = vless(p.origin.y, 0) | medium_absorbs(&state->medium);
    vmask ends_under = vless(p.origin.y + p.direction.y * vmin(r->t_max, 1e30F), 0);
    vmask lanes = ray_is_active(r) & vgreater_equal(r->transmittance, 0) & (begins_under ^ ends_under);
    if (!vany(lanes)) return;
    p.distance = vclamp(-p.origin.y / p.direction.y, 0, r->t_max);
    probe entry = {v3_along(r->origin, r->direction, p.distance), wide(0), c->machine, NULL};
    if (instance->clip) lanes = in_region(instance->clip, &entry, lanes);
    p.rises = lanes & begins_under;
    p.sinks = lanes & ends_under;
    apply_surface(c->world->tables.materials.items[face->material].values, r, &p, state);
}

void filter_fluid_shadows(const chunk *c, const luar_primitive *face, const ray *rays, shadow_state *states,
                          int vectors) {
    for (int i = 0; face->flags & LUAR_SKIPS_SHADOWS && i < vectors; i++)
        cross_fluid(c, face, &rays[i], &states[i]);
}
