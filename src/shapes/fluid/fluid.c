/* Particle water, in doubles. */
#include "shapes/fluid/fluid.h"
#include "geometry/shape_ops.h"
#include "scene/build/builder.h"
#include "scene/deformables.h"

static luar_box box(const luar_shape *shape) { return ((const luar_fluid_shape *)shape)->bounds; }

static bool prepare(const luar_shape *shape, luar_effort effort, luar_error *error) {
    return luar_fluid_prepare(fluid_of(shape), effort, error);
}

static bool contains(const luar_shape *shape, luar_vec3 p, luar_effort effort, bool *inside,
                     luar_error *error) {
    if (!prepare(shape, effort, error)) return false;
    *inside = luar_fluid_holds(fluid_of(shape), p);
    return true;
}

const luar_shape_ops luar_fluid_ops = {
    .box = box,
    .prepare = prepare,
    .contains = contains,
    .add = luar_add_body_instance,
    .is_deformable = true,
    .skips_shadows = is_uniform_medium,
};
