#include "trace/instance.h"

#include "scene/waters.h"

void hit_instance(const walk *w, int32_t primitive, ray *rays, hit_record *hits, const uint16_t *listed,
                  int count) {
    const luar_instance *instance = w->primitives[primitive].instance;
    if (instance->tree.fluid && w->shadows && !w->solids_block &&
        is_plain_water(w->tracer->world, &w->primitives[primitive]))
        return; /* see light_through_water */
    ray *local = w->tracer->local;
    hit_record *found = w->tracer->local_hits;
    vfloat stretches[WAVE_VECTORS];
    for (int i = 0; i < count; i++) stretches[i] = take_in(w, instance, &rays[listed[i]], &local[i]);
    walk inner = walk_within(w, &w->primitives[primitive]);
    walk_tree(&inner, local, found, count);
    for (int i = 0; i < count; i++) {
        ray *r = &rays[listed[i]];
        if (w->shadows) {
            r->t_max = vselect(ray_is_active(&local[i]), r->t_max, INACTIVE);
            r->transmittance = local[i].transmittance;
        } else if (vany(ray_hit(&local[i]))) {
            bring_back(w, primitive, r, &hits[listed[i]], ray_hit(&local[i]), &local[i], &found[i],
                       stretches[i]);
        }
    }
}
