#include "trace/instance.h"

#include "scene/waters.h"

void hit_instance(const walk *w, int32_t primitive, ray *rays, contact *contacts, const uint16_t *listed,
                  int count) {
    const luar_instance *instance = w->primitives[primitive].instance;
    if (instance->tree.fluid && w->shadows && !w->solids_block &&
        is_plain_water(w->tracer->world, &w->primitives[primitive]))
        return; /* see light_through_water */
    ray *local = w->tracer->local;
    contact *found = w->tracer->local_contacts;
    vfloat stretches[WAVE_VECTORS];
    for (int i = 0; i < count; i++) stretches[i] = take_in(w, instance, &rays[listed[i]], &local[i]);
    walk inner = walk_within(w, &w->primitives[primitive]);
    walk_tree(&inner, local, found, count);
    for (int i = 0; i < count; i++) {
        ray *r = &rays[listed[i]];
        if (w->shadows) {
            r->limit = vselect(ray_lives(&local[i]), r->limit, DEAD);
            r->clarity = local[i].clarity;
        } else if (vany(ray_hit(&local[i]))) {
            bring_back(w, primitive, r, &contacts[listed[i]], ray_hit(&local[i]), &local[i], &found[i],
                       stretches[i]);
        }
    }
}
