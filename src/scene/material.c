#include "scene/material.h"

/* A material with only a bump or a shader has a list of its own all the same. */
static luar_program *const NO_PROGRAMS[LUAR_CHANNEL_COUNT];

luar_material luar_material_defaults(void) {
    return (luar_material){.lobes = 1 << LUAR_LOBE_DIFFUSE,
                           .takes_shape_colors = true,
                           .values = {[LUAR_COLOR] = 0.5F, 0.5F, 0.5F, [LUAR_OPACITY] = 1, [LUAR_IOR] = 1.5F},
                           .programs = NO_PROGRAMS};
}

bool luar_material_has_programs(const luar_material *material) {
    return material && material->programs != NO_PROGRAMS;
}

bool luar_materials_are_equal(const luar_material *a, const luar_material *b) {
    for (int channel = 0; channel < LUAR_CHANNEL_COUNT; channel++)
        if (a->values[channel] != b->values[channel]) return false;
    return a->lobes == b->lobes && a->has_constant_fresnel == b->has_constant_fresnel &&
           a->uses_shininess == b->uses_shininess && a->takes_shape_colors == b->takes_shape_colors &&
           a->catches_shadows == b->catches_shadows && a->is_thin == b->is_thin &&
           a->only_glows == b->only_glows && a->programs == b->programs;
}
