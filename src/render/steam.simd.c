/* Steam is a veil, as fog is. A wisp is a soft, flattened ball that noise frays. A ray takes the share of it
 * that lies before its hit, so walls hide it and nothing cuts it with a hard edge. */
#include "math/noise.h"
#include "render/worker.h"
#include "sim/fluid.h"

/* Rays, where wisps are round. */
typedef struct sight {
    v3 origin, direction;
    vfloat from, to;
    vmask lanes;
} sight;

INLINE sight sight_of(const luar_instance *instance, const ray *r, vfloat distance, vmask lanes) {
    const luar_steam *steam = &instance->tree.fluid->steam;
    sight s = {v3_move(instance->to_local, r->origin), v3_turn(instance->to_local, r->direction),
               .from = wide(0)};
    s.origin.y *= LUAR_WISP_FLATNESS;
    s.direction.y *= LUAR_WISP_FLATNESS;
    vfloat stretch = v3_length(s.direction);
    s.direction = v3_scale(s.direction, 1 / stretch);
    s.to = distance * stretch;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        vfloat slowness = 1 / s.direction.axis[i];
        vfloat a = (steam->least[i] - s.origin.axis[i]) * slowness,
               b = (steam->most[i] - s.origin.axis[i]) * slowness;
        s.from = vmax(vmin(a, b), s.from);
        s.to = vmin(vmax(a, b), s.to);
    }
    s.lanes = lanes & vless(s.from, s.to);
    return s;
}

INLINE v3 one_lane(v3 v, int lane) { return v3_of(v.x[lane], v.y[lane], v.z[lane]); }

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
    if (!vany(s->lanes & vgreater(stopped, 0.001F))) return wide(1);
    noise_point place = {{1.7F * nearest.x, 1.7F * nearest.y + steam->grain[wisp], 1.7F * nearest.z}}, slope;
    vfloat lobes = noise_perlin(place, &slope);
    vfloat strands = vmax(1 - 3 * vabs(lobes + 0.15F * slope.axis[0]), 0);
    return 1 - vmin(stopped * vmax(0.6F + 1.5F * lobes + 0.7F * strands * strands, 0), 1);
}

/* Tries wisps a vector at a time against a tube around all the rays, and only then against each ray. */
static vfloat through_steam(const luar_steam *steam, const sight *s) {
    int lane = first_lane(s->lanes);
    float from = vlowest(vselect(s->lanes, s->from, INFINITY)),
          to = -vlowest(vselect(s->lanes, -s->to, INFINITY));
    v3 origin = one_lane(s->origin, lane), direction = one_lane(s->direction, lane);
    v3 apart = v3_sub(s->origin, origin), parting = v3_sub(s->direction, direction);
    v3 at_first = v3_along(apart, parting, from), at_last = v3_along(apart, parting, to);
    vfloat spread = vmax(v3_dot(at_first, at_first), v3_dot(at_last, at_last));
    float width = sqrtf(-vlowest(vselect(s->lanes, -spread, 0)));
    vfloat clear = wide(1);
    for (int first = 0; first < steam->count; first += LANES) {
        v3 to_center = v3_sub(v3_of(vload(steam->center[0] + first), vload(steam->center[1] + first),
                                    vload(steam->center[2] + first)),
                              origin);
        v3 off = v3_along(to_center, direction, -vclamp(v3_dot(to_center, direction), from, to));
        vfloat reach = vload(steam->radius + first) + width;
        FOR_EACH_BIT (i, vbits(vless(v3_dot(off, off), reach * reach) & vfirst(steam->count - first))) {
            clear *= through_wisp(steam, first + (int)i, s);
        }
    }
    return vselect(s->lanes, clear, 1);
}

static void veil(luar_worker *w, const luar_instance *instance, int vectors) {
    const luar_fluid *fluid = instance->tree.fluid;
    for (int i = 0; i < vectors; i++) {
        const ray *r = &w->rays[i];
        trail *t = &w->trails[i];
        vmask in_air =
            ray_lives(r) & ~vflagged(t->state, TRAIL_BLURRED) & vequal(v3_largest(t->absorption), 0);
        if (!vany(in_air)) continue;
        sight s = sight_of(instance, r, vselect(ray_hit(r), w->contacts[i].distance, INFINITY), in_air);
        if (!vany(s.lanes)) continue;
        vfloat clear = through_steam(&fluid->steam, &s);
        add_light(w, t->slot, v3_mul(v3_scale(t->weight, 1 - clear), v3_of_vec3(fluid->def.steam.color)),
                  vless(clear, 1));
        t->weight = v3_scale(t->weight, clear);
    }
}

void veil_with_steam(luar_worker *w, int vectors) {
    const luar_world *world = w->chunk.world;
    for (size_t i = 0; i < world->water_faces.count; i++) {
        const luar_instance *instance = world->tables.primitives.items[world->water_faces.items[i]].instance;
        if (instance->tree.fluid && instance->tree.fluid->steam.count > 0) veil(w, instance, vectors);
    }
}
