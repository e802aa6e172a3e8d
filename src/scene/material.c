#include "scene/material.h"

/* A material with only a bump, a shader or a volume has a list of its own all the same. */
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

bool luar_material_is_mapped(const luar_material *material) {
    return luar_material_has_programs(material) ||
           (material && luar_may_be_positive(material, LUAR_ANISOTROPY));
}

size_t luar_material_size(const luar_material *material) {
    static const size_t sizes[] = {[LUAR_BASIC_MATERIAL] = sizeof(luar_material),
                                   [LUAR_LAYERED_MATERIAL] = sizeof(luar_layered_material),
                                   [LUAR_MIXED_MATERIAL] = sizeof(luar_mixed_material)};
    return sizes[material->kind];
}

float luar_channel_value(const luar_material *material, luar_channel channel) {
    if (channel < LUAR_FIRST_LAYER_CHANNEL) return material->values[channel];
    if (material->kind != LUAR_LAYERED_MATERIAL) return 0;
    return ((const luar_layered_material *)material)->layers[channel - LUAR_FIRST_LAYER_CHANNEL];
}

luar_program *luar_channel_program(const luar_material *material, luar_channel channel) {
    return (int)channel < luar_channel_count(material) ? material->programs[channel] : NULL;
}

luar_channel_range luar_range_of_channel(luar_channel channel) {
    switch (channel) {
    case LUAR_COLOR:
    case LUAR_EMISSION:
    case LUAR_SUBSURFACE_RADIUS:
    case LUAR_ABSORPTION: return (luar_channel_range){3, 0, 1e30F};
    case LUAR_COAT_COLOR:
    case LUAR_SHEEN: return (luar_channel_range){3, 0, 1};
    case LUAR_IOR:
    case LUAR_COAT_IOR:
    case LUAR_FILM_IOR: return (luar_channel_range){1, 0.01F, 1e30F};
    case LUAR_SHININESS:
    case LUAR_DISPERSION:
    case LUAR_FILM: return (luar_channel_range){1, 0, 1e30F};
    case LUAR_ANISOTROPY_ANGLE: return (luar_channel_range){1, -1e30F, 1e30F};
    default: return (luar_channel_range){1, 0, 1};
    }
}

/* Each mix has a list of programs of its own, so equal ones have the same parts. */
bool luar_materials_are_equal(const luar_material *a, const luar_material *b) {
    for (int channel = 0; channel < luar_channel_count(a); channel++)
        if (luar_channel_value(a, channel) != luar_channel_value(b, channel)) return false;
    return a->kind == b->kind && a->is_principled == b->is_principled && a->is_untinted == b->is_untinted &&
           a->lobes == b->lobes && a->has_constant_fresnel == b->has_constant_fresnel &&
           a->uses_shininess == b->uses_shininess && a->takes_shape_colors == b->takes_shape_colors &&
           a->catches_shadows == b->catches_shadows && a->is_thin == b->is_thin &&
           a->only_glows == b->only_glows && a->is_single_sided == b->is_single_sided &&
           a->emits_from_front == b->emits_from_front && a->programs == b->programs;
}
