#include "trace/pick.h"

#include "trace/context.h"

pick_function pick_one KERNEL(pick_one);
bool pick_one(const luar_world *world, luar_machine *machine, void **scratch, luar_pick *pick) {
    if (!*scratch) *scratch = tracer_create(world, machine);
    if (!*scratch) return false;
    tracer *t = *scratch;
    t->machine = machine;
    v3 direction = v3_from(pick->direction);
    ray r;
    hit_record c = {0};
    float passed = 0; /* up to the last boundary of a volume, which is no surface */
    for (;;) {
        r = ray_along(v3_along(v3_from(pick->origin), direction, wide(passed)), direction, vfirst(1));
        trace_nearest(t, &r, &c, 1, COHERENT); /* packets skip what lies beyond a hit, and streams do not */
        pick->margin = hit_margin(&r, c.distance, c.reach)[0];
        if (r.primitive[0] == LUAR_NONE ||
            !(world->tables.primitives.items[r.primitive[0]].flags & LUAR_VOLUME_BOUNDARY))
            break;
        passed = (passed + c.distance[0] + pick->margin) * (1 + LUAR_ROUNDING);
    }
    pick->primitive = r.primitive[0];
    pick->element = c.element[0];
    pick->distance = passed + c.distance[0];
    for (int i = 0; i < 3; i++) pick->normal[i] = c.normal.axis[i][0];
    return true;
}
