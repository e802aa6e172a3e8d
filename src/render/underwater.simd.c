/* Lamplight under water, in Whitted's model. Shadow rays do not bend, so they look up how the surface would
 * have focused their light where they cross its mean level. */
#include "render/underwater.h"
#include "scene/waters.h"
#include "shading/bsdf/fresnel.h"
#include "sim/fluid/fluid.h"
#include "sim/water/spline.h"
#include "sim/water/water.h"
#include "trace/region.h"

/* A shadow ray, in the water's coordinates but for its distances. */
typedef struct passage {
    v3 origin, direction;
    vfloat distance; /* to the mean level, or else to the nearer end */
    vmask rises, sinks;
} passage;

INLINE passage passage_through(const luar_instance *instance, const ray *r) {
    const luar_water *water = instance->accel.water;
    passage p = {.origin = v3_transform_point(instance->to_local, r->origin),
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
INLINE vfloat focus_of(const luar_water *water, const passage *p, vmask lanes, float ior) {
    v3 entry = v3_along(p->origin, p->direction, p->distance);
    vfloat share = -p->origin.y * ((1 - 1 / ior) / (LUAR_WATER_BENDING * (float)water->def.depth));
    vfloat focus = blend_at(&water->caustics, entry.x, entry.z);
    return vselect(lanes, 1 + vclamp(share, 0, 1) * (focus - 1), 1);
}

/* Does to the light what following the ray through the surface would. */
INLINE void let_through(const float *values, const ray *r, const passage *p, shadow_state *e) {
    vmask lanes = (p->rises | p->sinks) & vgreater_equal(r->transmittance, 0); /* the rest will be followed */
    if (!vany(lanes)) return;
    vfloat reflectance =
        fresnel_dielectric(vabs(p->direction.y) / v3_length(p->direction), wide(values[LUAR_IOR]));
    v3 light = v3_mul(attenuate(e->radiance, &e->medium, p->distance),
                      v3_scale(v3_from(&values[LUAR_COLOR]), 1 - reflectance));
    light = attenuate(light, &(medium){v3_keep(p->sinks, v3_from(&values[LUAR_ABSORPTION]))},
                      r->t_max - p->distance);
    e->radiance = v3_select(lanes, light, e->radiance);
    e->medium.absorption = v3_keep(~lanes, e->medium.absorption);
}

/* Shadow rays pass particle water by. Of those that met no other glass, any that absorbs began in it. */
static void light_through_fluid(const luar_worker *w, const luar_primitive *face, const ray *r,
                                shadow_state *e) {
    const luar_instance *instance = face->instance;
    passage p = {.origin = v3_transform_point(instance->to_local, r->origin),
                 .direction = v3_transform_vector(instance->to_local, r->direction)};
    p.origin.y -= (float)instance->accel.fluid->def.trough.max.y;
    vmask begins_under = vless(p.origin.y, 0) | medium_absorbs(&e->medium);
    vmask ends_under = vless(p.origin.y + p.direction.y * vmin(r->t_max, 1e30F), 0);
    vmask lanes = ray_is_active(r) & vgreater_equal(r->transmittance, 0) & (begins_under ^ ends_under);
    if (!vany(lanes) || !is_uniform_water(w->chunk.world, face)) return;
    p.distance = vclamp(-p.origin.y / p.direction.y, 0, r->t_max);
    probe entry = {v3_along(r->origin, r->direction, p.distance), wide(0), w->chunk.machine};
    if (instance->clip) lanes = in_region(instance->clip, &entry, lanes);
    p.rises = lanes & begins_under;
    p.sinks = lanes & ends_under;
    let_through(w->chunk.world->tables.materials.items[face->material].values, r, &p, e);
}

/* Each stage takes several vectors in turn, so that the processor need not wait for any one of them. */
static void pass_face(const luar_worker *w, int32_t number, const ray *rays, shadow_state *shadow_states,
                      int vectors) {
    const luar_world *world = w->chunk.world;
    const luar_primitive *face = &world->tables.primitives.items[number];
    const luar_instance *instance = face->instance;
    if (instance->accel.fluid) {
        for (int i = 0; i < vectors; i++) light_through_fluid(w, face, &rays[i], &shadow_states[i]);
        return;
    }
    const float *values = world->tables.materials.items[face->material].values;
    passage passages[CHUNK_VECTORS];
    for (int i = 0; i < vectors; i++) passages[i] = passage_through(instance, &rays[i]);
    for (int i = 0; instance->accel.water->caustics.values && i < vectors; i++) {
        const passage *p = &passages[i];
        vmask lanes = p->rises;
        if (instance->clip) {
            probe entry = {v3_along(rays[i].origin, rays[i].direction, p->distance), wide(0),
                           w->chunk.machine};
            lanes = in_region(instance->clip, &entry, lanes);
        }
        if (vany(lanes))
            shadow_states[i].radiance = v3_scale(shadow_states[i].radiance,
                                                 focus_of(instance->accel.water, p, lanes, values[LUAR_IOR]));
    }
    for (int i = 0; number == world->open_water && i < vectors; i++)
        let_through(values, &rays[i], &passages[i], &shadow_states[i]);
}

void light_through_water(const luar_worker *w, const ray *rays, shadow_state *shadow_states, int vectors) {
    const luar_world *world = w->chunk.world;
    for (size_t face = 0; face < world->water_faces.count; face++)
        for (int i = 0; i < vectors; i += CHUNK_VECTORS)
            pass_face(w, world->water_faces.items[face], rays + i, shadow_states + i,
                      vectors - i < CHUNK_VECTORS ? vectors - i : CHUNK_VECTORS);
}
