/* Takes rays into an instance's own coordinates, and brings back what they hit. */
#include "scene/waters.h"
#include "trace/accept.h"

static void bring_back(const walk *w, int32_t number, ray *r, contact *c, const ray *local,
                       const contact *found, vfloat stretch) {
    const luar_primitive *primitive = &w->primitives[number];
    vmask lanes = ray_hit(local);
    if (!vany(lanes)) return;
    vfloat t = found->distance / stretch;
    lanes = accept(w, r, lanes & within_reach(r, t), t, number);
    v3 normal = v3_pull_back(primitive->instance->to_local, found->normal);
    vfloat shrink = v3_magnitude(found->normal) / v3_magnitude(normal);
    record(c, lanes, t, v3_scale(normal, primitive->instance->sign * shrink),
           found->reach * shrink + magnitude_of(primitive->center));
    record_weights(c, lanes, found->u, found->v);
    c->element = vint_select(lanes, local->primitive, c->element);
}

void hit_instance(const walk *w, int32_t primitive, ray *rays, contact *contacts, const uint16_t *listed,
                  int count) {
    const luar_instance *instance = w->primitives[primitive].instance;
    if (instance->tree.fluid && w->shadows && !w->solids_block &&
        is_plain_water(w->tracer->world, &w->primitives[primitive]))
        return; /* see light_through_water */
    ray *local = w->tracer->local;
    vfloat stretches[WAVE_VECTORS];
    for (int i = 0; i < count; i++) {
        const ray *r = &rays[listed[i]];
        ray *in = &local[i];
        in->primitive = w->shadows ? r->primitive : wide_int(LUAR_NONE);
        if (instance->only_shifts) {
            in->origin = v3_add(r->origin, v3_of(instance->to_local[0][3], instance->to_local[1][3],
                                                 instance->to_local[2][3]));
            in->direction = r->direction;
            stretches[i] = wide(1);
        } else {
            v3 direction = v3_turn(instance->to_local, r->direction);
            stretches[i] = v3_length(direction);
            in->origin = v3_move(instance->to_local, r->origin);
            in->direction = v3_scale(direction, 1 / stretches[i]);
        }
        in->limit = vselect(ray_lives(r), r->limit * stretches[i], DEAD);
    }
    walk inner = *w;
    inner.tree = &instance->tree;
    inner.owner = &w->primitives[primitive];
    inner.clip = instance->clip;
    walk_tree(&inner, local, w->tracer->local_contacts, count);
    for (int i = 0; i < count; i++) {
        ray *r = &rays[listed[i]];
        if (w->shadows) {
            r->limit = vselect(ray_lives(&local[i]), r->limit, DEAD);
            r->clarity = local[i].clarity;
        } else {
            bring_back(w, primitive, r, &contacts[listed[i]], &local[i], &w->tracer->local_contacts[i],
                       stretches[i]);
        }
    }
}
