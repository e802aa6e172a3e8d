/* Bodies that change in place, such as water. They stay within their boxes, so no layer is rebuilt for
 * them. */
#ifndef LUAR_SCENE_DEFORMABLES_H
#define LUAR_SCENE_DEFORMABLES_H
#include "scene/layout.h"

/* Whether shadow rays can account for the medium behind an instance's face without finding the face. A tint
 * that varies then colours only the view. */
static inline bool is_uniform_medium(const luar_world *world, const luar_primitive *face) {
    const luar_material_record *entry = &world->tables.materials.items[face->material];
    if (face->solid == LUAR_NONE || face->instance->sign < 0) return false;
    luar_program *const *programs = entry->source->programs;
    return !(entry->flags & (LUAR_PARTLY_OPAQUE | LUAR_MIXED)) && !programs[LUAR_ABSORPTION] &&
           !programs[LUAR_IOR];
}

/* Brings each up to date, and sets the world's medium_faces and their LUAR_SKIPS_SHADOWS. */
bool luar_prepare_deformables(luar_world *world, luar_effort effort, luar_error *error);
#endif
