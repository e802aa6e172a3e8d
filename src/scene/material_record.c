#include "scene/material_record.h"

#include <math.h>
#include <string.h>

static bool may_reach(const luar_material *material, luar_channel channel, float least) {
    return material->programs[channel] || material->values[channel] >= least;
}

static bool may_be_positive(const luar_material *material, luar_channel channel) {
    return material->programs[channel] || material->values[channel] > 0;
}

static int32_t lobes_of(const luar_material *material) {
    int32_t lobes = material->lobes;
    if (!may_be_positive(material, LUAR_SPECULAR)) {
        lobes &= ~(1 << LUAR_LOBE_PHONG);
        if (!may_be_positive(material, LUAR_METALLIC)) lobes &= ~(1 << LUAR_LOBE_REFLECTION);
    }
    if (!may_be_positive(material, LUAR_TRANSMISSION)) lobes &= ~(1 << LUAR_LOBE_DIELECTRIC);
    return lobes;
}

static int32_t flags_of(const luar_material *material) {
    int32_t flags = lobes_of(material);
    if (luar_material_has_programs(material)) flags |= LUAR_PROCEDURAL;
    if (material->bump || material->normal) flags |= LUAR_BUMPED;
    for (int i = 0; i < 3; i++)
        if (may_be_positive(material, LUAR_EMISSION + i))
            flags |= material->only_glows ? LUAR_GLOWS : LUAR_EMITS;
    if (material->programs[LUAR_OPACITY] || material->values[LUAR_OPACITY] < 1) flags |= LUAR_PARTLY_OPAQUE;
    if (material->takes_shape_colors) flags |= LUAR_TAKES_COLORS;
    if (material->catches_shadows) flags |= LUAR_CATCHES;
    if (material->has_constant_fresnel) flags |= LUAR_CONSTANT_FRESNEL;
    if (material->uses_shininess && material->programs[LUAR_SHININESS]) flags |= LUAR_USES_SHININESS;
    luar_program *const *programs = material->programs;
    if (programs[LUAR_ABSORPTION] || programs[LUAR_IOR] || programs[LUAR_DISPERSION])
        flags |= LUAR_INTERIOR_VARIES;
    return flags;
}

static bool may_be_strong(const luar_material *material) {
    return may_reach(material, LUAR_METALLIC, LUAR_STRONG_METALLIC) ||
           may_reach(material, LUAR_SPECULAR, LUAR_STRONG_SPECULAR);
}

static bool may_cast_caustics(const luar_material *material, const luar_material_record *record) {
    bool may_be_smooth = material->programs[LUAR_ROUGHNESS] || record->flags & LUAR_USES_SHININESS ||
                         record->values[LUAR_ROUGHNESS] <= LUAR_CAUSTIC_ROUGHNESS;
    return record->flags >> LUAR_LOBE_DIELECTRIC & 1 ||
           (record->flags >> LUAR_LOBE_REFLECTION & 1 && may_be_strong(material) && may_be_smooth);
}

static float transmittance_of(const luar_material *material, int32_t flags) {
    if (flags & LUAR_PARTLY_OPAQUE) return LUAR_NEEDS_SHADING;
    if (!(flags >> LUAR_LOBE_DIELECTRIC & 1)) return 0;
    /* Paths take a constant share to be refracted, so what may go straight on needs shading. */
    bool always_bends =
        !material->programs[LUAR_IOR] && fabsf(material->values[LUAR_IOR] - 1) > 2 * LUAR_MATCHED_IOR;
    bool is_constant =
        material->has_constant_fresnel && !material->programs[LUAR_TRANSMISSION] && always_bends;
    return is_constant ? material->values[LUAR_TRANSMISSION] : LUAR_NEEDS_SHADING;
}

luar_material_record luar_material_record_of(const luar_material *source) {
    luar_material material = source ? *source : luar_material_defaults();
    luar_material_record record = {.source = source};
    memcpy(record.values, material.values, sizeof record.values);
    if (material.uses_shininess)
        record.values[LUAR_ROUGHNESS] = LUAR_ROUGHNESS_OF_SHININESS(material.values[LUAR_SHININESS], sqrtf);
    record.flags = flags_of(&material);
    if (may_cast_caustics(&material, &record)) record.flags |= LUAR_MAY_BE_SPECULAR;
    record.transmittance = transmittance_of(&material, record.flags);
    return record;
}

bool luar_material_is_reflective(const luar_material_record *record) {
    bool is_glass = record->flags >> LUAR_LOBE_DIELECTRIC & 1 && !(record->flags & LUAR_CONSTANT_FRESNEL);
    return is_glass || record->values[LUAR_METALLIC] > 0;
}
