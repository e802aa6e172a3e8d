#ifndef LUAR_WATERS_H
#define LUAR_WATERS_H
#include "scene/layout.h"

/* Whether shadow rays can allow for it without finding it. A tint that varies then colours only the view. */
static inline bool is_uniform_water(const luar_world *world, const luar_primitive *face) {
    const luar_material_record *entry = &world->tables.materials.items[face->material];
    if (face->solid == LUAR_NONE || face->instance->sign < 0) return false;
    luar_program *const *programs = entry->source->programs;
    return !(entry->flags & LUAR_PARTLY_OPAQUE) && !programs[LUAR_ABSORPTION] && !programs[LUAR_IOR];
}

/* Brings every pool up to date, and sets the world's water_faces and open_water. */
bool luar_prepare_waters(luar_world *world, luar_effort effort, luar_error *error);
#endif
