/* Keeps the pools of a world ready for rays. They change in place, so no BVH is built again for them. */
#include "scene/waters.h"

#include "sim/fluid/fluid.h"
#include "sim/water/water.h"

static bool is_open_water(const luar_world *world, const luar_primitive *face) {
    return face->instance->accel.water && !face->instance->clip && is_uniform_water(world, face);
}

bool luar_prepare_waters(luar_world *world, luar_effort effort, luar_error *error) {
    const luar_tables *tables = &world->tables;
    world->water_faces.count = 0;
    for (size_t i = 0; i < tables->waters.count; i++) {
        luar_water_use use = tables->waters.items[i];
        if (is_stale(world, LUAR_WATERS, i, use.object)) continue;
        if (use.pool->fluid ? !luar_fluid_prepare(use.pool->fluid, effort, error)
                            : !luar_water_prepare(use.pool->water, effort, error))
            return false;
        if (use.face != LUAR_NONE && !LUAR_PUSH(world->water_faces, use.face))
            return luar_out_of_memory(error);
    }
    const int32_t *faces = world->water_faces.items;
    bool is_open = world->water_faces.count == 1 && is_open_water(world, &tables->primitives.items[faces[0]]);
    world->open_water = is_open ? faces[0] : LUAR_NONE;
    return true;
}
