/* Rippling water, in doubles. */
#include "shapes/water/water.h"
#include "geometry/shape_ops.h"
#include "scene/build/builder.h"
#include "scene/deformables.h"

static luar_box box(const luar_shape *shape) { return ((const luar_water_shape *)shape)->bounds; }

static bool prepare(const luar_shape *shape, luar_effort effort, luar_error *error) {
    return luar_water_prepare(water_of(shape), effort, error);
}

static bool contains(const luar_shape *shape, luar_vec3 p, luar_effort effort, bool *inside,
                     luar_error *error) {
    (void)effort;
    if (!luar_water_is_open(water_of(shape), error)) return false;
    *inside = p.y <= luar_water_at(water_of(shape), p.x, p.z).height;
    return true;
}

static luar_implicit implicit(const luar_shape *shape, size_t item, luar_vec3 p) {
    (void)item;
    luar_water_point surface = luar_water_at(water_of(shape), p.x, p.z);
    return (luar_implicit){p.y - surface.height, vec3(-surface.by_x, 1, -surface.by_z)};
}

/* Only for open water, with no other for a shadow ray to cross. */
static bool skips_shadows(const luar_world *world, const luar_primitive *face) {
    return world->medium_faces.count == 1 && !face->instance->clip && is_uniform_medium(world, face);
}

const luar_shape_ops luar_water_ops = {
    .box = box,
    .prepare = prepare,
    .contains = contains,
    .implicit = implicit,
    .add = luar_add_body_instance,
    .is_deformable = true,
    .skips_shadows = skips_shadows,
    .has_fine_caustics = true,
};
