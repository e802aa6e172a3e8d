#include "scene/material.h"

/* A material with only a bump or a shader has a list of its own all the same. */
static luar_program *const NO_PROGRAMS[LUAR_CHANNEL_COUNT];

luar_material luar_material_defaults(luar_material_kind kind) {
    luar_material material = {.kind = kind, .programs = NO_PROGRAMS, .takes_shape_colors = true};
    bool diffuse = kind == LUAR_MATTE || kind == LUAR_PLASTIC;
    for (int i = 0; i < 3; i++) material.values[LUAR_COLOR + i] = diffuse ? 0.5F : 1;
    material.values[LUAR_OPACITY] = 1;
    material.values[LUAR_SPECULAR] = kind == LUAR_PLASTIC ? 0.06F : 0;
    material.values[LUAR_SHININESS] = 200;
    material.values[LUAR_IOR] = 1.5F;
    return material;
}

bool luar_material_has_programs(const luar_material *material) {
    return material && material->programs != NO_PROGRAMS;
}

bool luar_materials_are_equal(const luar_material *a, const luar_material *b) {
    for (int channel = 0; channel < LUAR_CHANNEL_COUNT; channel++)
        if (a->values[channel] != b->values[channel]) return false;
    return a->kind == b->kind && a->takes_shape_colors == b->takes_shape_colors &&
           a->catches_shadows == b->catches_shadows && a->is_thin == b->is_thin &&
           a->only_glows == b->only_glows && a->programs == b->programs;
}
