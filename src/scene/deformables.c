#include "scene/deformables.h"

bool luar_prepare_deformables(luar_world *world, luar_effort effort, luar_error *error) {
    const luar_tables *tables = &world->tables;
    world->medium_faces.count = 0;
    for (size_t i = 0; i < tables->deformables.count; i++) {
        luar_deformable use = tables->deformables.items[i];
        if (is_stale(world, LUAR_DEFORMABLES, i, use.object)) continue;
        const luar_shape_ops *ops = shape_ops(use.shape);
        if (!ops->prepare(use.shape, effort, error)) return false;
        if (ops->skips_shadows && use.face != LUAR_NONE && !LUAR_PUSH(world->medium_faces, use.face))
            return luar_out_of_memory(error);
    }
    for (size_t i = 0; i < world->medium_faces.count; i++) {
        luar_primitive *face = &tables->primitives.items[world->medium_faces.items[i]];
        face->flags &= ~LUAR_SKIPS_SHADOWS;
        if (shape_ops(face->instance->accel.body)->skips_shadows(world, face))
            face->flags |= LUAR_SKIPS_SHADOWS;
    }
    return true;
}
