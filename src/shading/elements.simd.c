/* What varies within an instance: the attributes of a body's items, and the materials in a group. */
#include "shading/surface.h"
#include "trace/shape_kernels.h"

void describe_elements(const chunk *c, surface *s) {
    const luar_primitive *primitives = c->world->tables.primitives.items;
    for (vmask rest = s->active & vflagged(s->primitive_flags, LUAR_VARIED); vany(rest);) {
        int32_t number = 0;
        vmask lanes = take_matching_lanes(&rest, s->at.primitive, &number);
        const luar_instance *instance = primitives[number].instance;

        if (instance->accel.body) {
            kernels_of(instance->accel.body)->describe(instance, s, vbits(lanes));
        } else if (!instance->painted) {
            vint elements = vint_select(lanes, s->at.element, 0);
            vint own = (vint)vfetch(&primitives->material, sizeof *primitives, elements).x;
            s->material = vint_select(lanes & ~vint_equal(own, LUAR_NONE), own, s->material);
        }
    }
}
